package files

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/benchbot/benchbot/internal/subject/workspace"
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
		for path, found := range workspace.TakeSnapshot(root, maxFileBytes) {
			name, _ := filepath.Rel(s.onDisk("."), path)
			d[name] = entry{mode: found.Mode, data: s.Secrets.Hide(found.Content)}
		}
	}
	return d
}

// expectOnlyLooked checks that a call which only reads has worked, and has left the disk as it was before.
func (s *scene) expectOnlyLooked(got answer, before disk) {
	s.expectNoError(got)
	s.expect(nothingElse, before.differences(s.snapshot()))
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
	return describeDifference(e.data, want)
}

// describeDifference shows the first line that is wrong. Line ends are shown only when they are what differs.
func describeDifference(text, want string) problem {
	same := 0
	for same < min(len(text), len(want)) && text[same] == want[same] {
		same++
	}
	const lead, width = 30, 70
	from := max(strings.LastIndexByte(want[:same], '\n')+1, same-lead)
	for from > 0 && from < len(want) && !utf8.RuneStart(want[from]) {
		from--
	}
	rest := func(of string) string {
		line := strings.SplitAfterN(of[from:], "\n", 2)[0]
		end := min(len(line), width)
		for end < len(line) && end < width+utf8.UTFMax && !utf8.RuneStart(line[end]) {
			end++
		}
		return line[:end]
	}
	is, should, number := rest(text), rest(want), 1+strings.Count(want[:same], "\n")
	switch {
	case is == "":
		return fmt.Sprintf("the file ends before line %d, which should be %q", number, should)
	case should == "":
		return fmt.Sprintf("the file should end before line %d, which is %q", number, is)
	case strings.TrimRight(is, "\r\n") != strings.TrimRight(should, "\r\n"):
		is, should = strings.TrimRight(is, "\r\n"), strings.TrimRight(should, "\r\n")
	}
	return fmt.Sprintf("line %d of the file should be %q, and is %q", number, should, is)
}

// changesMode says how a file's permissions differ from those of an earlier one.
func changesMode(before, after entry) problem {
	return unless(before.mode.Perm() == after.mode.Perm(),
		fmt.Sprintf("the mode went from %o to %o", before.mode.Perm(), after.mode.Perm()))
}

// metadata is what a file loses when a new one is renamed over it.
type metadata struct {
	owner     [2]uint32
	attribute int // its size, or -1
}

func (s *scene) metadataOf(name string) metadata {
	var stat unix.Stat_t
	_ = unix.Stat(s.onDisk(name), &stat) // a file that is gone fails another check
	size, _ := unix.Getxattr(s.onDisk(name), "user.note", nil)
	return metadata{owner: [2]uint32{stat.Uid, stat.Gid}, attribute: size}
}
