package contain

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

// folders returns those that the program must find at their own paths.
func (b Box) folders() []string {
	return slices.Concat(b.Writable, b.Readable, slices.Collect(maps.Keys(b.Layers)))
}

// resolved returns the box with absolute paths that hold no symlink, since mounts are ordered by their paths.
func (b Box) resolved() (Box, error) {
	var failures []error
	resolve := func(path string) string {
		target, err := realPath(path)
		failures = append(failures, err)
		return target
	}
	box := Box{Ports: b.Ports, Address: b.Address, Serve: b.Serve, Layers: map[string]string{}, Replaced: map[string]string{}}
	for _, folder := range b.Writable {
		box.Writable = append(box.Writable, resolve(folder))
	}
	for _, folder := range b.Readable {
		box.Readable = append(box.Readable, resolve(folder))
	}
	for folder, scratch := range b.Layers {
		box.Layers[resolve(folder)] = resolve(scratch)
	}
	if b.Tmp != "" {
		box.Tmp = resolve(b.Tmp)
	}
	for _, path := range b.Hidden {
		if target, err := realPath(path); err == nil {
			box.Hidden = append(box.Hidden, target)
		}
	}
	for file, shown := range b.Replaced {
		// Only its folder is resolved, since a link may lead to nothing, or to what the box hides.
		if folder, err := realPath(filepath.Dir(file)); err == nil {
			box.Replaced[filepath.Join(folder, filepath.Base(file))] = resolve(shown)
		}
	}
	return box, errors.Join(failures...)
}

func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("%q is not an absolute path", path)
	}
	return filepath.EvalSymlinks(path)
}
