package conditions

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/secrets"
)

// CheckFiles holds a workspace to what is expected at each path. It follows no link out of the workspace.
// The conditions see the secrets in a file, and the details leave them out. An error is a bad pattern.
func CheckFiles(want map[string]readtoolconfig.FileExpect, workspace string, hidden secrets.Set) (check.List, error) {
	var checks check.List
	for _, path := range slices.Sorted(maps.Keys(want)) {
		ofFile, err := checkFile(want[path], workspace, readtoolconfig.WorkspacePath(path), hidden)
		if err != nil {
			return nil, err
		}
		checks = append(checks, ofFile...)
	}
	return checks, nil
}

func checkFile(want readtoolconfig.FileExpect, workspace, path string, hidden secrets.Set) (check.List, error) {
	text, err := readInside(workspace, path)
	missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if !want.Exists {
		return check.List{outcome("leaves nothing at "+path, missing, path+" is there")}, nil
	}
	var forms []string
	var seen string
	switch {
	case missing:
		seen = path + " is missing"
	case err != nil:
		seen = path + " is no file that can be read"
	default:
		shown := hidden.Hide(text)
		forms, seen = []string{text}, cmp.Or(lateDifference(path, shown, want.Equals), path+" holds "+excerpt(shown))
	}
	ofText := Text{Equals: want.Equals, Contains: want.Contains, Matches: want.Matches, NotMatches: want.NotMatches}
	checks, patternErr := ofText.check(forms, "leaves a file "+path+" that ", seen)
	if err != nil { // with no text, not even "does not match" holds
		for i := range checks {
			checks[i] = outcome(checks[i].Name, false, seen)
		}
	}
	return append(check.List{outcome("leaves something at "+path, !missing, seen)}, checks...), patternErr
}

// maxFileBytes is as much of a file as the conditions see.
const maxFileBytes = 16 << 20

func readInside(dir, path string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe would block
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", errors.New("not a regular file")
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes))
	return string(data), err
}

// lateDifference says where a file departs from the wanted text, if their excerpts would end before that place.
func lateDifference(path, text string, equals *string) string {
	const lead, width = 20, 80
	if equals == nil {
		return ""
	}
	want := *equals
	same := 0
	for same < min(len(text), len(want)) && text[same] == want[same] {
		same++
	}
	if text == want || same < excerptBytes-lead {
		return ""
	}
	around := func(of string) string { return strings.ToValidUTF8(of[same-lead:min(len(of), same+width)], "") }
	line := 1 + strings.Count(text[:same], "\n")
	return fmt.Sprintf("in line %d, %s holds %q in place of %q", line, path, around(text), around(want))
}
