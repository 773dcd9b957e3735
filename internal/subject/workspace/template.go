package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// node is an entry of the template.
type node struct {
	name     string
	source   string
	mode     fs.FileMode
	mtime    time.Time
	children []*node // sorted by name
	left     stamp   // of the copy, as the last Reset left it
}

func scanTemplate(dir string) (*node, error) {
	if dir == "" {
		return &node{mode: fs.ModeDir | 0o755, mtime: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)}, nil
	}
	root, err := scan(dir)
	if err == nil && !root.mode.IsDir() {
		return nil, fmt.Errorf("%s is a file or a link, not a folder", dir)
	}
	return root, err
}

func scan(path string) (*node, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	n := &node{name: info.Name(), source: path, mode: info.Mode(), mtime: info.ModTime()}
	if n.mode&(fs.ModeSocket|fs.ModeDevice|fs.ModeIrregular) != 0 {
		return nil, fmt.Errorf("%s is a socket or a device, which cannot be copied", path)
	}
	if !n.mode.IsDir() {
		return n, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		child, err := scan(filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	return n, nil
}

func (n *node) has(name string) bool {
	_, found := slices.BinarySearchFunc(n.children, name, func(child *node, name string) int {
		return strings.Compare(child.name, name)
	})
	return found
}

// create copies anything but a folder to a path that is free.
func (n *node) create(path string) error {
	switch n.mode.Type() {
	case fs.ModeNamedPipe:
		if err := unix.Mkfifo(path, 0o600); err != nil {
			return &fs.PathError{Op: "mkfifo", Path: path, Err: err}
		}
		return nil
	case fs.ModeSymlink:
		target, err := os.Readlink(n.source)
		if err != nil {
			return err
		}
		return os.Symlink(target, path)
	}
	source, err := os.Open(n.source)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
