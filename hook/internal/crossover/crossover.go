// Package crossover makes two checkouts take turns with the memory that holds their compiled programs.
//
// Where a program's file lies in memory changes how fast it starts, and it stays there for as long as the file
// exists. Two copies of one 10 MB program have differed by 6% in this way, which more pairs only confirm. If each
// side has each place equally often, as in a crossover trial, that cancels out.
package crossover

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// Programs are the compiled programs and libraries that both checkouts have at the same path.
type Programs struct {
	base, head string // the checkouts
	watcher    *watcher
	used       []program
}

type program struct {
	base, head string
	// first is the file that was at base's path when the program was first used.
	first fs.FileInfo
}

// Watch starts to note which of the programs are used, since a build may leave hundreds that are not.
// The files of both checkouts will be rewritten, so they must be the caller's to change. The caller must call Close.
func Watch(base, head string) *Programs {
	p := &Programs{base: base, head: head, watcher: newWatcher()}
	_ = filepath.WalkDir(base, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is passed over
		if err == nil && mayBeProgram(entry) && isCompiled(path) && p.headHas(path) {
			p.watcher.add(path)
		}
		return nil
	})
	return p
}

var libraryName = regexp.MustCompile(`\.(node|so[.\d]*)$`)

func mayBeProgram(entry fs.DirEntry) bool {
	if !entry.Type().IsRegular() {
		return false
	}
	info, err := entry.Info()
	return err == nil && (info.Mode()&0o111 != 0 || libraryName.MatchString(entry.Name()))
}

func isCompiled(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(elf.ELFMAG))
	_, err = file.Read(start)
	return err == nil && bytes.Equal(start, []byte(elf.ELFMAG))
}

func (p *Programs) onHead(onBase string) string { return p.head + onBase[len(p.base):] }

// headHas is false for a path through a link, which may lead out of the checkout.
func (p *Programs) headHas(onBase string) bool {
	path := p.onHead(onBase)
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || resolved != path {
		return false
	}
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && isCompiled(path)
}

// Arrange puts the programs where they belong for a repetition, counted from 1. No process may be using them.
// The places follow the pattern ABBA, so that any even number of repetitions in a row from an odd one is balanced.
func (p *Programs) Arrange(rep int) error {
	for _, path := range p.watcher.opened() {
		if adopted, ok := adopt(path, p.onHead(path)); ok {
			p.used = append(p.used, adopted)
		}
	}
	wantCrossed := rep/2%2 == 1
	for _, each := range p.used {
		now, err := os.Lstat(each.base)
		if err != nil {
			continue // the hook has removed it
		}
		crossed := !os.SameFile(now, each.first)
		if crossed == wantCrossed {
			continue
		}
		if err := exchange(each.base, each.head); err != nil {
			return fmt.Errorf("cannot exchange the two sides' copies of %s: %w", filepath.Base(each.base), err)
		}
	}
	return nil
}

// adopt readies a program for exchanges. It is false if the sides share one file, or if theirs cannot be changed.
func adopt(base, head string) (program, bool) {
	onBase, baseErr := os.Lstat(base)
	onHead, headErr := os.Lstat(head)
	if baseErr != nil || headErr != nil || os.SameFile(onBase, onHead) {
		return program{}, false
	}
	if detach(base, onBase) != nil || detach(head, onHead) != nil {
		return program{}, false
	}
	first, err := os.Lstat(base)
	return program{base: base, head: head, first: first}, err == nil
}

// Close ends the watch. The files stay as they are: each path has its own content at all times between calls.
func (p *Programs) Close() error { return p.watcher.close() }
