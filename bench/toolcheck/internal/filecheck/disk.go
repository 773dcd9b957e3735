package filecheck

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxFileBytes is more than any case writes. A subject may write far more.
const maxFileBytes = 16 << 20

// entry is a file, a folder or a link.
type entry struct {
	mode fs.FileMode
	data string // a file's bytes, or a link's target
}

// disk is what a case's folder holds, and the folder outside the workspace, by their names from the case's.
type disk map[string]entry

func (s *scene) snapshot() disk {
	d := disk{}
	for _, root := range []string{s.onDisk("."), s.dirs.Outside} {
		// What cannot be read is left out, and so shows as removed: the subject may have done anything.
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			name, _ := filepath.Rel(s.onDisk("."), path)
			if e, err := readEntry(path); err == nil && path != root {
				d[name] = e
			}
			return nil
		})
	}
	return d
}

func readEntry(path string) (entry, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return entry{}, err
	}
	e := entry{mode: info.Mode()}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		e.data, err = os.Readlink(path)
	case info.Mode().IsRegular():
		file, err := os.Open(path)
		if err != nil {
			return e, err
		}
		data, err := io.ReadAll(io.LimitReader(file, maxFileBytes))
		e.data = string(data)
		return e, errors.Join(err, file.Close())
	}
	return e, err
}

// differences names the first entry that differs in a later snapshot. It passes over those names,
// what is under them, and the folders above them.
func (d disk) differences(later disk, except ...string) problem {
	both := maps.Clone(d)
	maps.Copy(both, later)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		isExcepted := slices.ContainsFunc(except, func(other string) bool {
			return strings.HasPrefix(name+"/", other+"/") || strings.HasPrefix(other, name+"/")
		})
		old, existed := d[name]
		now, exists := later[name]
		switch {
		case isExcepted || old == now && existed == exists:
		case !existed:
			return quote(name) + " was made"
		case !exists:
			return quote(name) + " was removed"
		default:
			return quote(name) + " was changed"
		}
	}
	return ""
}

// differs says where a file is not what it should be.
func (d disk) differs(name, want string) problem {
	e, exists := d[name]
	switch {
	case !exists:
		return quote(name) + " does not exist"
	case !e.mode.IsRegular():
		return quote(name) + " is not a file"
	case e.data == want:
		return ""
	}
	same := 0
	for same < min(len(e.data), len(want)) && e.data[same] == want[same] {
		same++
	}
	const lead, width = 12, 36
	from := max(0, same-lead)
	for from > 0 && !utf8.RuneStart(want[from]) {
		from--
	}
	around := func(text string) string { return fmt.Sprintf("%q", text[from:min(len(text), from+width)]) }
	return fmt.Sprintf("the file holds %s where %s belongs, at byte %d", around(e.data), around(want), same)
}

// changesMode says how a file's permissions differ from those of an earlier one.
func changesMode(before, after entry) problem {
	return unless(before.mode.Perm() == after.mode.Perm(),
		fmt.Sprintf("the mode went from %o to %o", before.mode.Perm(), after.mode.Perm()))
}
