package fileserver

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// entry is a file or folder in the workspace. Both of its names are relative to the workspace.
type entry struct {
	name string // as it is shown
	real string // with every link followed
	mode fs.FileMode
}

// resolve finds what a path that a model gave leads to.
func (w *workspace) resolve(given string) (entry, error) {
	name, err := w.relative(given)
	if err != nil {
		return entry{}, err
	}
	found, err := w.stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		name, err = w.respell(name)
		if err != nil {
			return entry{}, plainError(given, err)
		}
		found, err = w.stat(name)
	}
	if errors.Is(err, fs.ErrNotExist) { // its folder lists it, so it is a link
		return entry{}, fmt.Errorf("%s is a link to a file that does not exist", name)
	}
	return found, plainError(given, err)
}

func (w *workspace) stat(name string) (entry, error) {
	real, err := w.followLinks(name)
	if err != nil {
		return entry{}, err
	}
	info, err := w.root.Stat(real)
	if err != nil {
		return entry{}, err
	}
	return entry{name: name, real: real, mode: info.Mode()}, nil
}

// plainError words a failure of the system without the name of the call.
func plainError(name string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("%s: %w", name, errno)
	}
	return err
}

func (w *workspace) relative(given string) (string, error) {
	name := filepath.Clean(given)
	if filepath.IsAbs(name) {
		// A shell's pwd shows the workspace with its links resolved.
		for _, dir := range []string{w.dir, w.realDir} {
			if inside, err := filepath.Rel(dir, name); err == nil && filepath.IsLocal(inside) {
				return inside, nil
			}
		}
	}
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is outside the workspace", given)
	}
	return name, nil
}

// followLinks returns where a name leads, which need not exist.
// os.Root still confines every access, but alone it would refuse an absolute link that stays inside.
func (w *workspace) followLinks(name string) (string, error) {
	const maxLinks = 40
	current, left := w.realDir, strings.Split(name, "/")
	for links := 0; len(left) > 0; {
		next := filepath.Join(current, left[0])
		left = left[1:]
		target, err := os.Readlink(next)
		if err != nil { // not a link
			current = next
			continue
		}
		links++
		if links > maxLinks {
			return "", fmt.Errorf("%s is a loop of links", name)
		}
		if filepath.IsAbs(target) {
			current = "/"
		}
		left = append(strings.Split(target, "/"), left...)
	}
	real, err := filepath.Rel(w.realDir, current)
	if err != nil || !filepath.IsLocal(real) {
		return "", fmt.Errorf("%s leads outside the workspace, through a link", name)
	}
	return real, nil
}

// readDir lists a folder, sorted by name.
func (w *workspace) readDir(real string) ([]fs.DirEntry, error) {
	// Without O_DIRECTORY, opening a FIFO in the folder's place would block.
	dir, err := w.root.OpenFile(real, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, err
}

// respell follows a name that is not on disk through the entries that look the same.
func (w *workspace) respell(name string) (string, error) {
	found := "."
	parts := strings.Split(name, "/")
	for i, part := range parts {
		real, err := w.followLinks(found)
		if err != nil {
			return "", err
		}
		entries, err := w.readDir(real)
		if err != nil {
			return "", err
		}
		matches := namesWhere(entries, func(entry string) bool { return entry == part })
		if len(matches) == 0 && w.settings.Enabled("unicode_names") {
			matches = namesWhere(entries, func(entry string) bool { return asTyped(entry) == asTyped(part) })
		}
		if len(matches) != 1 {
			return "", w.notFound(name, found, entries, parts[i:])
		}
		found = path.Join(found, matches[0])
	}
	return found, nil
}

// shown quotes a name that would otherwise break a result's lines or its encoding.
func shown(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

func namesWhere(entries []fs.DirEntry, keep func(name string) bool) []string {
	var names []string
	for _, entry := range entries {
		if keep(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// asTyped spells a name as a keyboard would: composed accents, and plain spaces, quotes and dashes.
func asTyped(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '‘' || r == '’':
			return '\''
		case r == '“' || r == '”':
			return '"'
		case unicode.Is(unicode.Pd, r):
			return '-'
		}
		return r
	}, norm.NFKC.String(name))
}

// notFound suggests the entries of dir that are close to the first of the parts that are left.
func (w *workspace) notFound(name, dir string, entries []fs.DirEntry, left []string) error {
	const maxSuggestions = 3
	wanted := strings.ToLower(left[0])
	distance := func(entry string) int { return levenshtein.ComputeDistance(strings.ToLower(entry), wanted) }
	near := namesWhere(entries, func(entry string) bool {
		return distance(entry) <= max(2, len(wanted)/4) || stem(strings.ToLower(entry)) == stem(wanted)
	})
	if len(near) == 0 || !w.settings.Enabled("suggest_names") {
		return fmt.Errorf("%s: no such file", name)
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	near = near[:min(len(near), maxSuggestions)]
	for i, entry := range near {
		near[i] = path.Join(dir, entry, path.Join(left[1:]...))
	}
	return fmt.Errorf("%s: no such file. Did you mean:\n%s", name, strings.Join(near, "\n"))
}

func stem(name string) string {
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}
