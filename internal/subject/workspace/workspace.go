// Package workspace keeps a folder equal to a template from one trial to the next.
//
// Copying a workspace costs milliseconds and checking it microseconds, so only
// what a subject changed is copied again. Nothing is hard-linked, and no link
// is followed: a subject cannot reach the template, or steer a write elsewhere.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Workspace is a folder that subjects work in. It is for one trial at a time.
type Workspace struct {
	dir      string
	template string
	root     *node
}

// New returns the workspace at dir. The first Reset creates it, and discards whatever is there.
func New(dir string) *Workspace { return &Workspace{dir: dir} }

// Reset makes the folder equal to the template in names, bytes, modes and mtimes.
// A template must not change while it is in use. The template "" is an empty folder.
func (w *Workspace) Reset(templateDir string) error {
	if w.root == nil || w.template != templateDir {
		root, err := scanTemplate(templateDir)
		if err != nil {
			return fmt.Errorf("workspace template: %w", err)
		}
		w.template, w.root = templateDir, root
	}
	if err := w.root.restore(w.dir); err != nil {
		return fmt.Errorf("restore the workspace: %w", err)
	}
	return nil
}

// stamp changes whenever a file, or a folder's list of names, does. A subject
// can set an mtime back, but that moves the ctime.
type stamp struct {
	inode        uint64
	size         int64
	mode         uint32
	mtime, ctime unix.Timespec
}

// stampOf returns the zero stamp for what cannot be seen.
func stampOf(path string) stamp {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return stamp{}
	}
	return stamp{stat.Ino, stat.Size, uint32(stat.Mode), stat.Mtim, stat.Ctim} //nolint:unconvert // 16 bits on macOS
}

func (n *node) intact(path string) bool {
	return n.left != stamp{} && n.left == stampOf(path)
}

func (n *node) restore(path string) error {
	if n.mode.IsDir() {
		return n.restoreDir(path)
	}
	if n.intact(path) {
		return nil
	}
	if err := Remove(path); err != nil {
		return err
	}
	if err := n.create(path); err != nil {
		return err
	}
	return n.seal(path)
}

func (n *node) restoreDir(path string) error {
	// Replacing a child needs a writable folder, and moves the folder's own times.
	sound := n.intact(path) && !slices.ContainsFunc(n.children, func(child *node) bool {
		return !child.intact(filepath.Join(path, child.name))
	})
	if !sound {
		if err := n.openDir(path); err != nil {
			return err
		}
	}
	for _, child := range n.children {
		if sound && !child.mode.IsDir() {
			continue
		}
		if err := child.restore(filepath.Join(path, child.name)); err != nil {
			return err
		}
	}
	if sound {
		return nil
	}
	return n.seal(path)
}

// openDir leaves a writable folder at path that holds no name that the template lacks.
func (n *node) openDir(path string) error {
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

// seal gives path the template's mode and mtime, and remembers how it was left.
func (n *node) seal(path string) error {
	if n.mode.Type() != fs.ModeSymlink {
		if err := os.Chmod(path, n.mode.Perm()); err != nil {
			return err
		}
	}
	mtime := unix.NsecToTimeval(n.mtime.UnixNano())
	if err := unix.Lutimes(path, []unix.Timeval{mtime, mtime}); err != nil {
		return &fs.PathError{Op: "lutimes", Path: path, Err: err}
	}
	n.left = stampOf(path)
	return nil
}

// NewTemp makes a temporary folder whose path holds no symlink.
func NewTemp() (string, error) {
	parent, err := filepath.Abs(os.TempDir()) // subjects run in other folders
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "benchbot-")
}

// Remove is os.RemoveAll for a tree in which a subject may have left folders unwritable or unreadable.
func Remove(path string) error {
	err := os.RemoveAll(path)
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	// WalkDir visits a folder before it reads it. What cannot be unlocked fails again below.
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
