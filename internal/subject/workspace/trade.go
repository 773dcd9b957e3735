package workspace

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
)

// Copy is a folder that a Saved has restored, or will.
type Copy struct {
	Of  *Saved
	Dir string
}

// Trade gives each copy the other's files of at least that size, to be rewritten in place by its next Restore.
// They are paired by size, since a file may be named after the folder that it was made in.
func Trade(one, other Copy, minSize int64) error {
	ofOne, ofOther := one.largestFirst(minSize), other.largestFirst(minSize)
	for i := range min(len(ofOne), len(ofOther)) {
		a, b := ofOne[i], ofOther[i]
		if !a.isInPlace() || !b.isInPlace() {
			continue // Restore will make it anew
		}
		if err := swapNames(a.path, b.path); err != nil {
			return err
		}
	}
	return nil
}

// placed is a saved file's size, and the path of its copy.
type placed struct {
	size int64
	path string
}

func (p placed) isInPlace() bool { return mayRewrite(p.path) && !leadsThroughLink(p.path) }

func (c Copy) largestFirst(minSize int64) []placed {
	files := c.Of.root.filesOfAtLeast(minSize, c.Dir)
	slices.SortFunc(files, func(a, b placed) int { return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.path, b.path)) })
	return files
}

func (n *node) filesOfAtLeast(minSize int64, path string) []placed {
	var files []placed
	if n.mode.IsRegular() && n.size >= minSize {
		files = append(files, placed{n.size, path})
	}
	for _, child := range n.children {
		files = append(files, child.filesOfAtLeast(minSize, filepath.Join(path, child.name))...)
	}
	return files
}

// swapNames gives each of two files the other's path. If a folder does not allow that, it leaves both as they were.
func swapNames(one, other string) error {
	aside := filepath.Join(filepath.Dir(one), rand.Text())
	if os.Rename(one, aside) != nil {
		return nil
	}
	if os.Rename(other, one) != nil {
		return os.Rename(aside, one)
	}
	return os.Rename(aside, other)
}

// leadsThroughLink finds the paths that may end outside the folder that they seem to be in. A missing file counts too.
func leadsThroughLink(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err != nil || resolved != path
}
