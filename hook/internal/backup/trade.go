package backup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Copy is a folder that a backup has restored, or will.
type Copy struct {
	Of  *Backup
	Dir string
}

// Clone returns a backup of the same saved files, for keeping a second copy.
func (s *Backup) Clone() *Backup { return &Backup{Dir: s.Dir, root: s.root.clone()} }

func (e *entry) clone() *entry {
	cloned := &entry{mode: e.mode, size: e.size, modified: e.modified, target: e.target, children: map[string]*entry{}}
	for name, child := range e.children {
		cloned.children[name] = child.clone()
	}
	return cloned
}

// Trade gives each copy the other's files of at least that size, to be rewritten in place by its next Restore.
// They are paired by size, since a file may be named after the folder that it was made in.
func Trade(one, other Copy, minSize int64) error {
	ofOne, ofOther := one.largestFirst(minSize), other.largestFirst(minSize)
	for i := range min(len(ofOne), len(ofOther)) {
		a, b := ofOne[i], ofOther[i]
		if !a.isOurs() || !b.isOurs() {
			continue // Restore will make it anew
		}
		swapped, err := workspace.SwapNames(a.path, b.path)
		if err != nil {
			return err
		}
		if swapped {
			a.restored, b.restored = b.restored, a.restored
			a.trusted, b.trusted = false, false
		}
	}
	return nil
}

// placed is a saved file, and the path of its copy.
type placed struct {
	*entry
	path string
}

func (p placed) isOurs() bool {
	found, err := os.Lstat(p.path)
	return err == nil && p.restored != nil && os.SameFile(found, p.restored) && !workspace.LeadsThroughLink(p.path)
}

func (c Copy) largestFirst(minSize int64) []placed {
	files := c.Of.root.filesOfAtLeast(minSize, c.Dir)
	slices.SortFunc(files, func(a, b placed) int { return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.path, b.path)) })
	return files
}

func (e *entry) filesOfAtLeast(minSize int64, path string) []placed {
	var files []placed
	if e.mode.IsRegular() && e.size >= minSize {
		files = append(files, placed{e, path})
	}
	for name, child := range e.children {
		files = append(files, child.filesOfAtLeast(minSize, filepath.Join(path, name))...)
	}
	return files
}
