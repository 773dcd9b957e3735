package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Saved is a folder as a subject once left it, for trials that are timed.
//
// Its files may be large, so only the pages that changed are rewritten. They are synced, or the next
// program to call fsync would pay for them, and seem to slow down as its files grow.
// It is quickest when it always restores the same copy, which may be renamed.
type Saved struct{ root *node }

// Save copies the files of dir to saveTo, which must not exist, and may then be read but not changed.
// Sockets and FIFOs are left out, since they mean nothing without their process.
func Save(dir, saveTo string) (*Saved, error) {
	root, err := save(dir, saveTo)
	if err != nil {
		return nil, err
	}
	return &Saved{root}, nil
}

// Restore makes dir equal to what was saved, creating it if need be. Nothing may be writing to it.
func (s *Saved) Restore(dir string) error { return s.root.restoreFolder(dir) }

// Clone returns a Saved of the same files, for keeping a second copy.
func (s *Saved) Clone() *Saved { return &Saved{s.root.clone()} }

func (n *node) clone() *node {
	cloned := *n
	cloned.left, cloned.children = stamp{}, nil
	for _, child := range n.children {
		cloned.children = append(cloned.children, child.clone())
	}
	return &cloned
}

func save(from, to string) (*node, error) {
	n, err := newNode(from)
	if err != nil || n.mode.Type() == fs.ModeSymlink {
		return n, err
	}
	if n.mode.IsDir() {
		defer unlock(from, n.mode, 0o500)()
		n.mode |= 0o700 // a trial lays its own files in the copy
		n.children, err = saveChildren(from, to)
		return n, err
	}
	defer unlock(from, n.mode, 0o400)()
	copied, err := copyFile(from, to)
	if err != nil {
		return nil, err
	}
	n.source, n.byPage = to, true
	// Unsynced, it would be written back later, in the middle of someone's trial.
	return n, errors.Join(copied.Sync(), copied.Close())
}

func saveChildren(from, to string) ([]*node, error) {
	entries, err := os.ReadDir(from)
	if err = errors.Join(err, os.Mkdir(to, 0o700)); err != nil {
		return nil, err
	}
	var children []*node
	for _, entry := range entries {
		if entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue
		}
		child, err := save(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		if err != nil {
			return nil, err
		}
		children = append(children, child)
	}
	return children, nil
}

// unlock gives the owner the permissions that reading needs, until the function that it returns is called.
func unlock(path string, mode, needed fs.FileMode) (lock func()) {
	if mode&needed == needed {
		return func() {}
	}
	_ = os.Chmod(path, mode|needed) // if this fails, so does the read
	return func() { _ = os.Chmod(path, mode) }
}
