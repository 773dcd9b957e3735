package backup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

const (
	pageSize = 4096
	// clockTick is the coarsest step of a file system's clock. A write within it may leave a file's time as it was.
	clockTick = 2 * time.Second
)

// Restore makes dir equal to the backup, creating it if need be. Nothing may be writing to it.
// Files get their exact modification times back, since a hook may keep a cache under those.
func (s *Backup) Restore(dir string) error { return s.root.restore(s.Dir, dir) }

func (e *entry) restore(saved, path string) error {
	found, err := os.Lstat(path)
	if err == nil && found.Mode().Type() != e.mode.Type() {
		found, err = nil, workspace.Remove(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch e.mode.Type() {
	case fs.ModeDir:
		return e.restoreFolder(saved, path, found)
	case fs.ModeSymlink:
		if target, _ := os.Readlink(path); target == e.target {
			return nil
		}
		return errors.Join(os.RemoveAll(path), os.Symlink(e.target, path))
	default:
		return e.restoreFile(saved, path, found)
	}
}

func (e *entry) restoreFolder(saved, path string, found fs.FileInfo) error {
	if found == nil || found.Mode() != e.mode {
		if err := errors.Join(os.MkdirAll(path, 0o700), os.Chmod(path, e.mode)); err != nil {
			return err
		}
	}
	listed, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, child := range listed {
		if e.children[child.Name()] == nil {
			if err := workspace.Remove(filepath.Join(path, child.Name())); err != nil {
				return err
			}
		}
	}
	for name, child := range e.children {
		if err := child.restore(filepath.Join(saved, name), filepath.Join(path, name)); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) restoreFile(saved, path string, found fs.FileInfo) error {
	ours := found != nil && e.restored != nil && os.SameFile(found, e.restored) && found.Mode() == e.mode
	if ours && e.trusted && found.Size() == e.size && found.ModTime().Equal(e.restored.ModTime()) {
		return nil
	}
	if !ours || e.mode&0o600 != 0o600 {
		// A file that took its place may be a hard link to something that we must not write to.
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	source, err := os.Open(saved)
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	err = DiffPages(source, file, pageSize, func(offset int64, page, _ []byte) error {
		_, err := file.WriteAt(page, offset)
		return err
	})
	if err == nil && found != nil && found.Size() > e.size {
		err = file.Truncate(e.size)
	}
	if err = errors.Join(err, file.Chmod(e.mode), os.Chtimes(path, e.modified, e.modified), file.Sync()); err != nil {
		return err
	}
	e.trusted = time.Since(e.modified) > clockTick
	e.restored, err = file.Stat()
	return err
}
