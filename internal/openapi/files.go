package openapi

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strconv"
	"strings"
)

// maxBytes limits a description's files together. GitHub's, among the largest, has 13 MB.
const maxBytes = 32 << 20

// maxHops limits a chain of references, which may go round in a circle.
const maxHops = 32

var errTooLarge = fmt.Errorf("the description is larger than the limit of %d MiB", maxBytes>>20)

// files has the decoded files of a description, by their paths from the root.
// Each $ref in them has been rewritten as PATH#POINTER, so it means the same wherever it stands.
type files map[string]any

// readFiles reads a file and those that it refers to. One of the latter that cannot be opened is left out.
func readFiles(root *os.Root, first string) (files, error) {
	all := files{}
	room, aliased := maxBytes, 0
	for queue := []string{first}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		data, err := readFile(root, name, room)
		if err != nil && name != first && !errors.Is(err, errTooLarge) {
			continue
		}
		if err != nil {
			return nil, err
		}
		room -= len(data)
		all[name], err = decode(name, data, &aliased)
		if err != nil && name != first {
			return nil, fmt.Errorf("in %s, which it refers to: %w", name, err)
		}
		if err != nil {
			return nil, err
		}
		anchorReferences(all[name], name, func(other string) {
			if _, known := all[other]; !known {
				all[other] = nil
				queue = append(queue, other)
			}
		})
	}
	return all, nil
}

func readFile(root *os.Root, name string, room int) ([]byte, error) {
	// Look before opening, since opening a FIFO would wait for ever.
	info, err := root.Stat(name)
	if failure, is := errors.AsType[*fs.PathError](err); is {
		return nil, failure.Err
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	if info.Size() > int64(room) {
		return nil, errTooLarge
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(room)))
}

// anchorReferences rewrites the references in a value of the named file, and reports the file that each leads to.
func anchorReferences(value any, name string, leadsTo func(file string)) {
	for _, item := range asList(value) {
		anchorReferences(item, name, leadsTo)
	}
	node := asObject(value)
	for _, member := range node {
		anchorReferences(member, name, leadsTo)
	}
	reference, refers := node["$ref"].(string)
	if !refers || strings.Contains(reference, "://") {
		return
	}
	file, pointer, _ := strings.Cut(reference, "#")
	if file == "" {
		file = name
	} else {
		file = path.Join(path.Dir(name), unescape(file))
		leadsTo(file)
	}
	node["$ref"] = url.PathEscape(file) + "#" + pointer
}

// unescape undoes percent signs. A text that is not properly escaped is taken as it is.
func unescape(text string) string {
	plain, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return plain
}

// lookUp gives what a reference points to, or nil.
func (f files) lookUp(reference string) any {
	file, pointer, _ := strings.Cut(reference, "#")
	value := f[unescape(file)]
	for _, step := range strings.Split(pointer, "/")[1:] {
		step = strings.ReplaceAll(strings.ReplaceAll(unescape(step), "~1", "/"), "~0", "~")
		list := asList(value)
		index, err := strconv.Atoi(step)
		if err == nil && index >= 0 && index < len(list) {
			value = list[index]
		} else {
			value = asObject(value)[step]
		}
	}
	return value
}

// resolve follows references until it comes to an object that is none. It gives nil if they lead nowhere.
func (f files) resolve(value any) object {
	for range maxHops {
		reference, refers := asObject(value)["$ref"].(string)
		if !refers {
			return asObject(value)
		}
		value = f.lookUp(reference)
	}
	return nil
}
