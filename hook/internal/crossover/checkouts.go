package crossover

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Checkouts are two folders whose large files change places, if both have them at the same path.
type Checkouts struct {
	base, head string
	watcher    *watcher
	used       []filePair
}

type filePair struct {
	base, head string
	// first is the file that was at base's path when it was first used.
	first fs.FileInfo
}

// Watch starts to note which of the files are used, since a build may leave gigabytes that are not.
// They will be rewritten, so both folders must be the caller's to change. The caller must call Close.
func Watch(base, head string) *Checkouts {
	c := &Checkouts{base: base, head: head, watcher: newWatcher()}
	_ = filepath.WalkDir(base, func(path string, _ fs.DirEntry, _ error) error { // what cannot be read is passed over
		if isLarge(path) && isLarge(c.onHead(path)) && !leadsThroughLink(c.onHead(path)) {
			c.watcher.add(path)
		}
		return nil
	})
	return c
}

func (c *Checkouts) onHead(onBase string) string { return c.head + onBase[len(c.base):] }

func isLarge(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() >= MinSize
}

// leadsThroughLink finds the paths that may end outside the checkout.
func leadsThroughLink(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err != nil || resolved != path
}

// Arrange gives each side its own places, or the other's. No process may be using the files.
func (c *Checkouts) Arrange(crossed bool) error {
	for _, path := range c.watcher.opened() {
		if pair, ok := newFilePair(path, c.onHead(path)); ok {
			c.used = append(c.used, pair)
		}
	}
	for _, pair := range c.used {
		now, err := os.Lstat(pair.base)
		if err != nil {
			continue // the hook has removed it
		}
		isCrossed := !os.SameFile(now, pair.first)
		if isCrossed == crossed {
			continue
		}
		if err := exchange(pair.base, pair.head); err != nil {
			return fmt.Errorf("cannot exchange the two sides' copies of %s: %w", filepath.Base(pair.base), err)
		}
	}
	return nil
}

// newFilePair readies two files for exchanges. It is false if they are one file, or cannot be changed.
func newFilePair(base, head string) (filePair, bool) {
	onBase, baseErr := os.Lstat(base)
	onHead, headErr := os.Lstat(head)
	if baseErr != nil || headErr != nil || os.SameFile(onBase, onHead) {
		return filePair{}, false
	}
	if detach(base, onBase) != nil || detach(head, onHead) != nil {
		return filePair{}, false
	}
	first, err := os.Lstat(base)
	return filePair{base: base, head: head, first: first}, err == nil
}

// Close ends the watch. The files stay where they are, each path with its own side's content.
func (c *Checkouts) Close() error { return c.watcher.close() }
