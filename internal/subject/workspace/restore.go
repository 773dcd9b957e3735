package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// restoreFolder makes the folder at path equal to the node, creating it if need be.
func (n *node) restoreFolder(path string) error {
	opened := !n.intact(path)
	if opened {
		if err := n.openFolder(path); err != nil {
			return err
		}
	}
	for _, child := range n.children {
		childPath := filepath.Join(path, child.name)
		var err error
		switch {
		case child.mode.IsDir():
			err = child.restoreFolder(childPath)
		case child.intact(childPath):
		case opened:
			err = child.restoreFile(childPath)
		default:
			// Replacing a child needs a writable folder, and moves the folder's own times.
			opened = true
			err = errors.Join(os.Chmod(path, 0o700), child.restoreFile(childPath))
		}
		if err != nil {
			return err
		}
	}
	if !opened {
		return nil
	}
	return n.seal(path)
}

// openFolder leaves a writable folder at path that holds no name that the node lacks.
func (n *node) openFolder(path string) error {
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		if err := Remove(path); err != nil {
			return err
		}
		return os.MkdirAll(path, 0o700)
	}
	if err := os.Chmod(path, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !n.has(entry.Name()) {
			if err := Remove(filepath.Join(path, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreFile puts back anything but a folder.
func (n *node) restoreFile(path string) error {
	if !n.byPage || !mayRewrite(path) {
		if err := Remove(path); err != nil {
			return err
		}
	}
	switch {
	case n.byPage:
		return n.rewritePages(path)
	case n.mode.Type() == fs.ModeSymlink:
		return errors.Join(os.Symlink(n.target, path), n.seal(path))
	case n.mode.Type() == fs.ModeNamedPipe:
		return errors.Join(os.NewSyscallError("mkfifo", unix.Mkfifo(path, 0o600)), n.seal(path))
	}
	copied, err := copyFile(n.source, path)
	if err != nil {
		return err
	}
	return errors.Join(copied.Close(), n.seal(path))
}

// mayRewrite reports whether path is a file that is open to us, and has no second name that a write would reach too.
func mayRewrite(path string) bool {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return false
	}
	return stat.Mode&unix.S_IFMT == unix.S_IFREG && stat.Mode&0o600 == 0o600 && stat.Nlink == 1
}

// rewritePages writes the pages that differ from the source's, creating the file if need be.
func (n *node) rewritePages(path string) error {
	const pageSize = 4096
	source, err := os.Open(n.source)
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
	if err == nil && stampOf(path).size > n.size {
		err = file.Truncate(n.size)
	}
	if err != nil {
		return err
	}
	return errors.Join(n.seal(path), file.Sync())
}

// copyFile copies to a path that is free, and returns the copy for the caller to close.
func copyFile(from, to string) (*os.File, error) {
	source, err := os.Open(from)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(copied, source); err != nil {
		return nil, errors.Join(err, copied.Close())
	}
	return copied, nil
}
