// Package backup saves a folder and puts it back, cheaply and all the way to the disk.
//
// Only the pages that changed are rewritten. They are synced, or the next program
// to call fsync would pay for them, and seem to slow down as its files grow.
// Sockets and FIFOs are not saved: they mean nothing without their process.
package backup

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Backup is a saved folder. It is quickest when it always restores the same copy, which may be renamed.
type Backup struct {
	// Dir holds the saved files, for reading only.
	Dir  string
	root *entry
}

type entry struct {
	mode     fs.FileMode
	size     int64
	modified time.Time
	target   string            // of a symlink
	children map[string]*entry // of a folder
	restored fs.FileInfo       // of a file's copy, when we last left it
	// trusted says that the copy had the saved content then, and that any write since has moved its time.
	trusted bool
}

// Take saves dir as saveTo, which must not exist.
func Take(dir, saveTo string) (*Backup, error) {
	root, err := save(dir, saveTo)
	if err != nil {
		return nil, err
	}
	return &Backup{Dir: saveTo, root: root}, nil
}

func save(from, to string) (*entry, error) {
	info, err := os.Lstat(from)
	if err != nil {
		return nil, err
	}
	e := &entry{mode: info.Mode(), size: info.Size(), modified: info.ModTime()}
	switch e.mode.Type() {
	case fs.ModeSymlink:
		e.target, err = os.Readlink(from)
	case fs.ModeDir:
		e.mode |= 0o700
		defer unlock(from, info.Mode(), 0o500)()
		e.children, err = saveChildren(from, to)
	default:
		defer unlock(from, info.Mode(), 0o400)()
		err = copyFile(from, to)
	}
	return e, err
}

// unlock gives the owner the permissions that reading needs, until the function that it returns is called.
func unlock(path string, mode, needed fs.FileMode) (lock func()) {
	if mode&needed == needed {
		return func() {}
	}
	_ = os.Chmod(path, mode|needed) // if this fails, so does the read
	return func() { _ = os.Chmod(path, mode) }
}

func saveChildren(from, to string) (map[string]*entry, error) {
	listed, err := os.ReadDir(from)
	if err = errors.Join(err, os.Mkdir(to, 0o700)); err != nil {
		return nil, err
	}
	children := map[string]*entry{}
	for _, child := range listed {
		if child.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue
		}
		name := child.Name()
		if children[name], err = save(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return nil, err
		}
	}
	return children, nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	// Unsynced, it would be written back later, in the middle of someone's trial.
	return errors.Join(err, copied.Sync(), copied.Close())
}
