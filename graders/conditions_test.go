package graders

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func unmet(t *testing.T, findings []Finding, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	var conditions []string
	for _, finding := range findings {
		if !finding.Met {
			conditions = append(conditions, finding.Condition)
		}
	}
	return strings.Join(conditions, "; ")
}

func TestConditionsOnAResultAreExactButReadInsideJSON(t *testing.T) {
	conditions := Conditions{Contains: []string{"crème"}, Matches: []string{`(?m)^2 left`}, NotMatches: []string{`"sold"`}}
	for text, want := range map[string]string{
		"crème\n2 left":                        "",
		`{"items": ["cr\u00e8me\n2 left"]}`:    "",
		"Crème, 2 left":                        `contains "crème"; matches "(?m)^2 left"`,
		`["crème", "2 left", "was \"sold\"."]`: `does not match "\"sold\""`,
	} {
		findings, err := conditions.CheckResult("list", text)
		if got := unmet(t, findings, err); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	if _, err := (Conditions{Matches: []string{"("}}).CheckResult("list", ""); err == nil {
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
		findings, err := Conditions{Equals: new("a\n")}.CheckFile(dir, c.path, !c.absent)
		if got := unmet(t, findings, err); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAFileThatDiffersLateIsQuotedAtThatPlace(t *testing.T) {
	dir, start := t.TempDir(), strings.Repeat("a line\n", 100)
	if err := os.WriteFile(filepath.Join(dir, "notes"), []byte(start+"new\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	findings, err := Conditions{Equals: new(start + "old\n")}.CheckFile(dir, "notes", true)
	if err != nil {
		t.Fatal(err)
	}
	const want = `in line 101, notes holds " line\na line\na line\nnew\n" in place of " line\na line\na line\nold\n"`
	if seen := findings[len(findings)-1].Seen; seen != want {
		t.Errorf("got %s", seen)
	}
}
