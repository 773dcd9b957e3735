package fileserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type writeInput struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func (w *workspace) write(_ context.Context, input writeInput) (string, error) {
	if strings.HasSuffix(input.Path, "/") {
		return "", fmt.Errorf("%s names a folder, not a file", input.Path)
	}
	w.changing.Lock()
	defer w.changing.Unlock()
	name, err := w.nameToWrite(input.Path)
	if err != nil {
		return "", err
	}
	real, err := w.followLinks(name)
	if err != nil {
		return "", err
	}
	existing, err := w.statForWriting(name, real)
	if err != nil {
		return "", err
	}
	if err := w.save(real, []byte(input.Content), existing); err != nil {
		return "", plainError(name, err)
	}
	if existing == nil {
		return fmt.Sprintf("Created %s (%d bytes).", name, len(input.Content)), nil
	}
	return fmt.Sprintf("Replaced %s (%d bytes).", name, len(input.Content)), nil
}

// nameToWrite spells a path as it is on disk, as far as it exists, so that no twin is made beside it.
// Only the form of an accent may differ: a name with another dash or quote is another file.
func (w *workspace) nameToWrite(given string) (string, error) {
	name, err := w.relative(given)
	if err != nil {
		return "", err
	}
	if len(name) == utf8.RuneCountInString(name) { // an ASCII name, such as ".", has only one spelling
		return name, nil
	}
	if onDisk, err := w.respell(name); err == nil && norm.NFC.String(onDisk) == norm.NFC.String(name) {
		return onDisk, nil
	}
	dir, err := w.nameToWrite(path.Dir(name))
	return path.Join(dir, path.Base(name)), err
}

// statForWriting refuses what must not be written. It returns nil for a file that does not exist yet.
func (w *workspace) statForWriting(name, real string) (fs.FileInfo, error) {
	info, err := w.root.Stat(real)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, plainError(name, err)
	}
	if err := wantRegular(name, info.Mode()); err != nil {
		return nil, err
	}
	// The system would let root write it, and would let anyone rename another file over it.
	if info.Mode().Perm()&0o222 == 0 {
		return nil, fmt.Errorf("%s is read-only", name)
	}
	file, err := w.root.OpenFile(real, os.O_WRONLY, 0)
	if err != nil {
		return nil, plainError(name, err)
	}
	return info, file.Close()
}

// save gives a file new contents. existing is nil for a new file.
//
// It renames a finished copy over the file, so that a crash or a full disk leaves the old contents whole. It writes
// in place only where a copy cannot stand in: the file has other hard links, or its folder or owner is not ours.
func (w *workspace) save(real string, data []byte, existing fs.FileInfo) error {
	if existing == nil {
		if err := w.root.MkdirAll(path.Dir(real), 0o777); err != nil {
			return err
		}
		return w.replace(real, data, nil)
	}
	if existing.Sys().(*syscall.Stat_t).Nlink == 1 {
		if err := w.replace(real, data, existing); !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return w.root.WriteFile(real, data, existing.Mode().Perm())
}

func (w *workspace) replace(real string, data []byte, existing fs.FileInfo) error {
	perm := fs.FileMode(0o666)
	if existing != nil {
		perm = 0o600 // until it has the file's own mode
	}
	temporary := path.Join(path.Dir(real), ".fileserver-"+rand.Text())
	file, err := w.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	err = errors.Join(fillCopy(file, data, existing), file.Close())
	if err == nil {
		err = w.root.Rename(temporary, real)
	}
	if err != nil {
		_ = w.root.Remove(temporary)
	}
	return err
}

// fillCopy writes the data, and gives the copy the owner and the mode of the file that it will replace.
func fillCopy(file *os.File, data []byte, existing fs.FileInfo) error {
	if _, err := file.Write(data); err != nil || existing == nil {
		return err
	}
	owner := existing.Sys().(*syscall.Stat_t)
	if err := file.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
		return fs.ErrPermission
	}
	return file.Chmod(existing.Mode())
}
