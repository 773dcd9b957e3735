package fileserver

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// resolve returns the name on disk, relative to the workspace, of the path that a model gave.
func (w *workspace) resolve(given string) (string, fs.FileInfo, error) {
	name, err := w.relative(given)
	if err != nil {
		return "", nil, err
	}
	info, err := w.root.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		name, err = w.respell(name)
		if err == nil {
			info, err = w.root.Stat(name)
		}
	}
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = fmt.Errorf("%s: %w", given, pathError.Err) // without the system call's name
	}
	return name, info, err
}

func (w *workspace) relative(given string) (string, error) {
	name := filepath.Clean(given)
	if filepath.IsAbs(name) {
		// A shell's pwd shows the workspace with its links resolved.
		resolved, _ := filepath.EvalSymlinks(w.dir)
		for _, dir := range []string{w.dir, resolved} {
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

// respell follows a name that is not on disk through the entries that look the same.
func (w *workspace) respell(name string) (string, error) {
	found := "."
	parts := strings.Split(name, "/")
	for i, part := range parts {
		entries, err := fs.ReadDir(w.root.FS(), found)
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
