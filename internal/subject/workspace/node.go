package workspace

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// node is a file, a folder or a link, as it should be after a restore.
type node struct {
	name     string
	mode     fs.FileMode
	size     int64
	mtime    time.Time
	source   string  // the path of a file's bytes
	target   string  // of a link
	children []*node // sorted by name
	// byPage marks a file of which only the changed pages are rewritten, and then synced.
	byPage bool
	// left is the copy's stamp after the last restore, or zero if a write might not have moved it.
	left stamp
}

// newNode describes what is at the path, without its children.
func newNode(path string) (*node, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	n := &node{name: info.Name(), mode: info.Mode(), size: info.Size(), mtime: info.ModTime(), source: path}
	if n.mode.Type() == fs.ModeSymlink {
		n.target, err = os.Readlink(path)
	}
	return n, err
}

func (n *node) has(name string) bool {
	_, found := slices.BinarySearchFunc(n.children, name, func(child *node, name string) int {
		return strings.Compare(child.name, name)
	})
	return found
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

// seal gives the copy its mode and its exact mtime, under which a subject may keep a cache, and remembers how it was left.
func (n *node) seal(path string) error {
	if n.mode.Type() != fs.ModeSymlink {
		if err := os.Chmod(path, n.mode); err != nil {
			return err
		}
	}
	mtime := unix.NsecToTimespec(n.mtime.UnixNano())
	if err := unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{mtime, mtime}, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return &fs.PathError{Op: "utimensat", Path: path, Err: err}
	}
	n.left = stampOf(path)
	// The file system's clock has not ticked since the original was written, so a write now would leave both times alone.
	if n.left.mtime == n.left.ctime {
		n.left = stamp{}
	}
	return nil
}
