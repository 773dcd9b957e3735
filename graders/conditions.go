package graders

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// Conditions say what a tool's result or a file must hold. A program wrote that text, not a model,
// so they are exact: case and spacing count.
type Conditions struct {
	Equals              *string
	Contains            []string
	Matches, NotMatches []string // regular expressions
	// Secrets, if set, are seen by the conditions and left out of what is quoted.
	Secrets Secrets
}

// Secrets puts names in place of values in a text, and the values back. A tool's result has had the first done to it.
type Secrets interface {
	Hide(text string) string
	Reveal(text string) string
}

// Finding is the outcome of one condition.
type Finding struct {
	Condition string // such as `contains "crème"`
	Met       bool
	Seen      string // what was there instead, if it was not met
}

// CheckResult holds a tool's result to each condition. In a result that is JSON,
// each text also counts as it reads without its escapes. An error is a bad pattern.
func (c Conditions) CheckResult(tool, text string) ([]Finding, error) {
	forms := []string{text}
	var value any
	if json.Unmarshal([]byte(text), &value) == nil {
		forms = append(forms, textsIn(value)...)
	}
	if c.Secrets != nil {
		for _, form := range forms {
			forms = append(forms, c.Secrets.Reveal(form))
		}
	}
	return c.check(forms, "", tool+" returned "+excerpt(text))
}

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for key, member := range value {
			texts = append(append(texts, key), textsIn(member)...)
		}
	}
	return texts
}

// CheckFile finds whether anything is at a path below dir, as exists says it should be, and holds
// the file there to each condition. No link is followed out of dir. An error is a bad pattern.
func (c Conditions) CheckFile(dir, path string, exists bool) ([]Finding, error) {
	text, err := readInside(dir, path)
	shown := text
	if c.Secrets != nil {
		shown = c.Secrets.Hide(text)
	}
	missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if !exists {
		return []Finding{newFinding("leaves nothing at "+path, missing, path+" is there")}, nil
	}
	seen := path + " holds " + excerpt(shown)
	if missing {
		seen = path + " is missing"
	} else if err != nil {
		seen = path + " is no file that can be read"
	} else if c.Equals != nil {
		seen = cmp.Or(lateDifference(path, shown, *c.Equals), seen)
	}
	findings, patternErr := c.check([]string{text}, "leaves a file "+path+" that ", seen)
	for i := range findings {
		findings[i] = newFinding(findings[i].Condition, findings[i].Met && err == nil, seen)
	}
	return append([]Finding{newFinding("leaves something at "+path, !missing, seen)}, findings...), patternErr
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

// check looks for each condition in any of a text's forms.
func (c Conditions) check(forms []string, prefix, seen string) ([]Finding, error) {
	var findings []Finding
	add := func(verb, operand string, met bool) {
		finding := newFinding(prefix+verb+" "+excerpt(operand), met, seen)
		// Two conditions may start alike, and each needs a name of its own.
		if slices.ContainsFunc(findings, func(f Finding) bool { return f.Condition == finding.Condition }) {
			finding.Condition += fmt.Sprintf(" (%d)", len(findings)+1)
		}
		findings = append(findings, finding)
	}
	if c.Equals != nil {
		add("equals", *c.Equals, slices.Contains(forms, *c.Equals))
	}
	for _, wanted := range c.Contains {
		add("contains", wanted, slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(form, wanted) }))
	}
	for i, pattern := range slices.Concat(c.Matches, c.NotMatches) {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("pattern %q: %w", pattern, err)
		}
		matched := slices.ContainsFunc(forms, compiled.MatchString)
		if i < len(c.Matches) {
			add("matches", pattern, matched)
		} else {
			add("does not match", pattern, !matched)
		}
	}
	return findings, nil
}

func newFinding(condition string, met bool, seen string) Finding {
	if met {
		seen = ""
	}
	return Finding{Condition: condition, Met: met, Seen: seen}
}

// lateDifference says where a file departs from the wanted text, if their excerpts would end before that place.
func lateDifference(path, text, want string) string {
	const lead, width = 20, 80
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

const excerptBytes = 200

func excerpt(text string) string {
	if len(text) > excerptBytes {
		text = strings.ToValidUTF8(text[:excerptBytes], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}
