package conditions

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/secrets"
)

func unmet(t *testing.T, checks check.List, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, made := range checks {
		if !made.Passed {
			names = append(names, made.Name)
		}
	}
	return strings.Join(names, "; ")
}

func TestConditionsOnAResultAreExactButReadInsideJSON(t *testing.T) {
	conditions := Text{Contains: []string{"crème"}, Matches: []string{`(?m)^2 left`}, NotMatches: []string{`"sold"`}}
	for text, want := range map[string]string{
		"crème\n2 left":                        "",
		`{"items": ["cr\u00e8me\n2 left"]}`:    "",
		"Crème, 2 left":                        `contains "crème"; matches "(?m)^2 left"`,
		`["crème", "2 left", "was \"sold\"."]`: `does not match "\"sold\""`,
	} {
		checks, err := CheckResult(conditions, "list", text, secrets.Set{})
		if got := unmet(t, checks, err); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	if _, err := CheckResult(Text{Matches: []string{"("}}, "list", "", secrets.Set{}); err == nil {
		t.Error("a bad pattern was taken")
	}
}

func TestConditionsOnAFile(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "outside")
	for _, err := range []error{
		os.WriteFile(filepath.Join(dir, "lf"), []byte("a\n"), 0o644), os.WriteFile(filepath.Join(dir, "crlf"), []byte("a\r\n"), 0o644),
		os.WriteFile(outside, []byte("a\n"), 0o644), os.Symlink(outside, filepath.Join(dir, "link")),
		syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o644),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		path   string
		absent bool
		want   string
	}{
		{path: "lf"},
		{path: "lf/below", absent: true},
		{path: "lf", absent: true, want: "leaves nothing at lf"},
		{path: "crlf", want: `leaves a file crlf that equals "a\n"`},
		{path: "link", want: `leaves a file link that equals "a\n"`},
		{path: "pipe", want: `leaves a file pipe that equals "a\n"`},
		{path: "gone", want: `leaves something at gone; leaves a file gone that equals "a\n"`},
	} {
		files := map[string]readtoolconfig.FileExpect{c.path: {Equals: new("a\n"), Exists: !c.absent}}
		checks, err := CheckFiles(files, dir, secrets.Set{})
		if got := unmet(t, checks, err); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAFileThatDiffersLateIsQuotedAtThatPlace(t *testing.T) {
	dir, start := t.TempDir(), strings.Repeat("a line\n", 100)
	if err := os.WriteFile(filepath.Join(dir, "notes"), []byte(start+"new\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	files := map[string]readtoolconfig.FileExpect{"notes": {Equals: new(start + "old\n"), Exists: true}}
	checks, err := CheckFiles(files, dir, secrets.Set{})
	if err != nil {
		t.Fatal(err)
	}
	const want = `in line 101, notes holds " line\na line\na line\nnew\n" in place of " line\na line\na line\nold\n"`
	if seen := checks[len(checks)-1].Detail; seen != want {
		t.Errorf("got %s", seen)
	}
}
