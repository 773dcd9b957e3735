package fileserver

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

type moveInput struct {
	Source      string `json:"source"`
	Destination string `json:"destination" jsonschema:"The whole new path"`
	Overwrite   bool   `json:"overwrite,omitempty" jsonschema:"Replace a file at the destination"`
}

func (w *workspace) move(_ context.Context, input moveInput) (string, error) {
	w.changing.Lock()
	defer w.changing.Unlock()
	source, err := w.moveSource(input.Source)
	if err != nil {
		return "", err
	}
	name, err := w.nameToWrite(input.Destination)
	if err != nil {
		return "", err
	}
	if name == source.name { // it may be the same name with its accents in another form
		name, _ = w.relative(input.Destination)
	}
	real, err := w.followFolder(name)
	if err != nil {
		return "", err
	}
	destination := entry{name: name, real: real}
	if strings.HasSuffix(input.Destination, "/") && !source.mode.IsDir() {
		return "", fmt.Errorf("%s names a folder; give the whole new path", input.Destination)
	}
	if err := w.checkMove(source, destination, input.Overwrite); err != nil {
		return "", err
	}
	if err := w.root.MkdirAll(path.Dir(real), 0o777); err != nil {
		return "", plainError(name, err)
	}
	if err := w.root.Rename(source.real, real); err != nil {
		return "", plainError(source.name, err)
	}
	return fmt.Sprintf("Moved %s to %s.", source.name, name), nil
}

// followFolder follows the links in a name's folder but not in its last part, since a link is itself moved.
func (w *workspace) followFolder(name string) (string, error) {
	dir, err := w.followLinks(path.Dir(name))
	return path.Join(dir, path.Base(name)), err
}

func (w *workspace) moveSource(given string) (entry, error) {
	name, err := w.relative(given)
	if err != nil {
		return entry{}, err
	}
	if name == "." {
		return entry{}, errors.New("the workspace itself cannot be moved")
	}
	name, err = w.respell(name)
	if err != nil {
		return entry{}, plainError(given, err)
	}
	real, err := w.followFolder(name)
	if err != nil {
		return entry{}, err
	}
	info, err := w.root.Lstat(real)
	if err != nil {
		return entry{}, plainError(given, err)
	}
	return entry{name: name, real: real, mode: info.Mode()}, nil
}

// checkMove refuses a move that would lose a file, before any folder is made for it.
func (w *workspace) checkMove(source, destination entry, overwrite bool) error {
	if strings.HasPrefix(destination.real+"/", source.real+"/") {
		return fmt.Errorf("%s cannot be moved to itself or into itself", source.name)
	}
	there, err := w.root.Lstat(destination.real)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return plainError(destination.name, err)
	}
	moved, err := w.root.Stat(source.real)
	same := err == nil && os.SameFile(moved, there)
	switch {
	case same && strings.EqualFold(source.real, destination.real):
		return nil // a change of case, on a disk that ignores case
	case same:
		return fmt.Errorf("%s and %s are the same file", source.name, destination.name)
	case there.IsDir():
		return fmt.Errorf("%s is a folder that already exists; give the whole new path", destination.name)
	case !overwrite:
		return fmt.Errorf("%s already exists; set overwrite to replace it", destination.name)
	case there.Mode().Perm()&0o222 == 0:
		return fmt.Errorf("%s is read-only", destination.name)
	}
	return nil
}
