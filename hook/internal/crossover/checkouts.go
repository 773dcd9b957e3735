package crossover

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Checkouts are two folders whose large files change places, if timed trials of both sides open them at the same path.
//
// A file that a side only looks up stays where it is. The side may keep a cache of it under its inode number
// or its time of last status change, and an exchange would make that cache miss on every trial.
type Checkouts struct {
	base, head string
	watcher    *watcher
	used       map[string]bool // by path, on either side
	pairs      []*filePair
}

type filePair struct {
	base, head string
	crossed    bool
}

// Watch starts to follow the large files that both folders have. They may be rewritten, so both folders must be
// the caller's to change. The caller must call Close.
func Watch(base, head string) *Checkouts {
	c := &Checkouts{base: base, head: head, watcher: newWatcher(), used: map[string]bool{}}
	_ = filepath.WalkDir(base, func(path string, _ fs.DirEntry, _ error) error { // what cannot be read is passed over
		if pair := c.pairOf(path); isLarge(pair.base) && isLarge(pair.head) {
			c.watcher.add(pair.base)
			c.watcher.add(pair.head)
		}
		return nil
	})
	return c
}

// pairOf returns both sides' paths for a path on either.
func (c *Checkouts) pairOf(path string) *filePair {
	name, err := filepath.Rel(c.base, path)
	if err != nil || !filepath.IsLocal(name) {
		name, _ = filepath.Rel(c.head, path)
	}
	return &filePair{base: filepath.Join(c.base, name), head: filepath.Join(c.head, name)}
}

func isLarge(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() >= MinSize
}

// BeforePair gives each side its own places, or the other's, for a timed pair. No process may be using the files.
func (c *Checkouts) BeforePair(crossed bool) error {
	for _, pair := range c.pairs {
		if pair.crossed == crossed {
			continue
		}
		exchanged, err := exchange(pair.base, pair.head)
		if err != nil {
			return fmt.Errorf("cannot exchange the two sides' copies of %s: %w", filepath.Base(pair.base), err)
		}
		if exchanged {
			pair.crossed = crossed
		}
	}
	// What was opened since the last timed pair does not count: a scripted case may start with no cache.
	for _, path := range c.watcher.opened() {
		c.watcher.add(path)
	}
	return nil
}

// AfterPair notes which files the timed pair has opened.
func (c *Checkouts) AfterPair() {
	for _, path := range c.watcher.opened() {
		c.used[path] = true
		if pair := c.pairOf(path); c.used[pair.base] && c.used[pair.head] && pair.makeExchangeable() {
			c.pairs = append(c.pairs, pair)
		}
	}
}

// makeExchangeable is false if the two are one file, or cannot be changed.
func (p *filePair) makeExchangeable() bool {
	if workspace.LeadsThroughLink(p.base) || workspace.LeadsThroughLink(p.head) {
		return false
	}
	onBase, baseErr := os.Lstat(p.base)
	onHead, headErr := os.Lstat(p.head)
	if baseErr != nil || headErr != nil || os.SameFile(onBase, onHead) {
		return false
	}
	defer keepFolderTimes(p.base, p.head)()
	return detach(p.base, onBase) == nil && detach(p.head, onHead) == nil
}

// Close ends the watch. The files stay where they are, each path with its own side's content.
func (c *Checkouts) Close() error { return c.watcher.close() }
