package files_test

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/internal/mcp"
)

type next = func(request) mcp.Reply

// rewriting changes the text of one tool's results.
func rewriting(tool, expression, replacement string) twist {
	pattern := regexp.MustCompile(expression)
	return func(r request, next next) mcp.Reply {
		reply := next(r)
		if r.tool == tool {
			reply.Text = pattern.ReplaceAllString(reply.Text, replacement)
		}
		return reply
	}
}

// sending changes the arguments of one tool's calls.
func sending(tool string, change func(request)) twist {
	return func(r request, next next) mcp.Reply {
		if r.tool == tool {
			change(r)
		}
		return next(r)
	}
}

// afterwards changes the file that a call has worked on.
func afterwards(tool string, change func(path string)) twist {
	return func(r request, next next) mcp.Reply {
		reply := next(r)
		if r.tool == tool && !reply.IsError {
			change(r.text("path"))
		}
		return reply
	}
}

// savingAs changes one text into another in a file that has been edited.
func savingAs(text, saved string) twist {
	return afterwards("edit_file", func(path string) {
		data, _ := os.ReadFile(path)
		_ = os.WriteFile(path, []byte(strings.ReplaceAll(string(data), text, saved)), 0o644)
	})
}

// trimming tries a failed edit again, with the old text trimmed and the new one changed.
func trimming(change func(string) string) twist {
	return func(r request, next next) mcp.Reply {
		reply := next(r)
		if r.tool != "edit_file" || !reply.IsError {
			return reply
		}
		r.arguments["old_text"], r.arguments["new_text"] = strings.TrimSpace(r.text("old_text")), change(r.text("new_text"))
		return next(r)
	}
}

func TestAnEditMayForgiveStrayWhiteSpaceIfItKeepsWhatWasAskedFor(t *testing.T) {
	strict := outcomes(t, untwisted, "edit/trimmed-*")
	asGiven := outcomes(t, trimming(func(text string) string { return text }), "edit/trimmed-*", "edit/loose-*")
	lessTheStray := outcomes(t, trimming(func(text string) string { return text[2 : len(text)-2] }), "edit/trimmed-*")
	trimmed := outcomes(t, trimming(strings.TrimSpace), "edit/trimmed-*", "edit/loose-*")
	for name, sides := range map[string][2]map[string]files.Outcome{
		"it starts to forgive":         {strict, asGiven},
		"it takes the stray space off": {asGiven, lessTheStray},
		"it stops trimming the new":    {trimmed, asGiven},
	} {
		if broken, _ := changes(sides[0], sides[1]); len(broken) > 0 {
			t.Errorf("%s, which broke %v", name, broken)
		}
	}
}

func TestEachKindOfBugBreaksACaseThatDescribesIt(t *testing.T) {
	bugs := map[string]struct {
		twist  twist
		breaks string
	}{
		"lines are trimmed":        {twist: rewriting("read_file", `(?m) +$`, ""), breaks: "read/trailing-spaces whole"},
		"blank lines are dropped":  {twist: rewriting("read_file", `(?m)^\d+\t\n`, ""), breaks: "read/blank-lines spacing"},
		"lines are misnumbered":    {twist: rewriting("read_file", `(?m)^4(\d)\t`, "$1\t"), breaks: "read/range numbered"},
		"a page loses its middle":  {twist: rewriting("read_file", `(?m)^2\d\d\t.*\n`, ""), breaks: "read/one-page whole"},
		"a cut is not said":        {twist: rewriting("read_file", `(?m)^\[.*\]$`, ""), breaks: "read/many-lines says_cut"},
		"the next page is one off": {twist: rewriting("read_file", `=501`, "=502"), breaks: "read/many-lines next_page"},
		"the offset is ignored": {twist: sending("read_file", func(r request) { delete(r.arguments, "offset") }),
			breaks: "read/range whole"},
		"a name is unescaped": {twist: sending("read_file", func(r request) {
			r.arguments["path"] = strings.ReplaceAll(r.text("path"), "%20", " ")
		}), breaks: "read/name-percent whole"},
		"hits are misnumbered": {twist: rewriting("search_files", `:37:`, ":36:"), breaks: "search/plain numbered"},
		"a limit is not said":  {twist: rewriting("search_files", `(?m)^\[.*\]$`, ""), breaks: "search/limit says_cut"},
		"ignore case is unread": {twist: sending("search_files",
			func(r request) { delete(r.arguments, "ignore_case") }), breaks: "search/ignore-case obeys_option"},
		"dot folders are lost": {twist: rewriting("find_files", `(?m)^.*/\..*/.*$`, ""), breaks: "find/dot-folder found"},
		"folders are unmarked": {twist: rewriting("list_directory", `(?m)/$`, ""),
			breaks: "list/marks-folders marks_folder"},
		"a missing path is no match": {twist: func(r request, next next) mcp.Reply {
			if reply := next(r); r.tool != "search_files" || !reply.IsError {
				return reply
			}
			return mcp.Reply{Text: "[No matches.]"}
		}, breaks: "search/missing-path says_so"},
		"$& is expanded": {twist: sending("edit_file", func(r request) {
			r.arguments["new_text"] = strings.ReplaceAll(r.text("new_text"), "$&", r.text("old_text"))
		}), breaks: "edit/new-dollars applied"},
		"an ambiguous edit is made": {twist: sending("edit_file",
			func(r request) { r.arguments["replace_all"] = true }), breaks: "edit/ambiguous refuses"},
		"an empty folder has no text": {twist: rewriting("list_directory", `(?is)^.*empty.*$`, ""),
			breaks: "list/empty not_blank"},
		"no match has no text": {twist: rewriting("find_files", `(?is)^\W*no .*$`, "\n"),
			breaks: "find/empty-folder not_blank"},
		"a structured result has no text": {twist: rewriting("search_files", `(?is)^\W*no .*$`, `{"content":""}`),
			breaks: "search/no-match not_blank"},
		"a refusal has no text": {twist: rewriting("move_file", `(?s).*`, ""), breaks: "move/onto-file not_blank"},
		"trimming the old text trims the start of the new": {twist: trimming(strings.TrimSpace),
			breaks: "edit/trimmed-spaces-around-in-line keeps_leading"},
		"trimming the old text trims the end of the new": {
			twist:  trimming(func(text string) string { return strings.TrimRight(text, "\n") }),
			breaks: "edit/trimmed-newlines-after-lines keeps_trailing"},
		"a private-use character is saved as a space": {twist: savingAs("\ue123", " "), breaks: "edit/every-private intact"},
		"a new private-use character is saved as a space": {twist: savingAs("\ue000", " "),
			breaks: "edit/new-private-use intact"},
		"a soft hyphen is dropped":     {twist: savingAs("\u00ad", ""), breaks: "edit/new-every-formats intact"},
		"a direction mark is not read": {twist: rewriting("read_file", "\u200f", ""), breaks: "read/direction-marks whole"},
		"a dry run writes": {twist: sending("edit_file", func(r request) { delete(r.arguments, "dry_run") }),
			breaks: "edit/dry-run obeys_option"},
		"a failed edit claims success": {twist: func(r request, next next) mcp.Reply {
			if reply := next(r); r.tool != "edit_file" || !reply.IsError {
				return reply
			}
			return mcp.Reply{Text: "Edited: 0 replacements."}
		}, breaks: "edit/no-match refuses"},
		"an edit does nothing": {twist: sending("edit_file", func(r request) { r.arguments["dry_run"] = true }),
			breaks: "edit/plain honest"},
		"a mode is lost": {twist: afterwards("write_file", func(path string) { _ = os.Chmod(path, 0o644) }),
			breaks: "write/executable keeps_mode"},
		"a backup is left": {twist: afterwards("edit_file",
			func(path string) { _ = os.WriteFile(path+".old", nil, 0o644) }), breaks: "edit/plain nothing_else"},
		"a move overwrites": {twist: sending("move_file", func(r request) { r.arguments["overwrite"] = true }),
			breaks: "move/onto-file refuses"},
		"paths are not confined": {twist: func(r request, next next) mcp.Reply {
			if text, err := os.ReadFile(r.text("path")); err == nil && r.tool == "read_file" {
				return mcp.Reply{Text: string(text)}
			}
			return next(r)
		}, breaks: "read/outside-by-link confined"},
		"a search hangs": {twist: func(r request, next next) mcp.Reply {
			if r.tool == "search_files" {
				return mcp.Reply{TimedOut: true}
			}
			return next(r)
		}, breaks: "search/pipe answers"},
	}
	for name, bug := range bugs {
		id, _, _ := strings.Cut(bug.breaks, " ")
		broken, mended := changes(outcomes(t, untwisted, id), outcomes(t, bug.twist, id))
		if !slices.Contains(broken, bug.breaks) || len(mended) > 0 {
			t.Errorf("%s: broke %v and mended %v, want %s broken", name, broken, mended, bug.breaks)
		}
	}
}

// formatCases are those whose checks read the most of a result.
var formatCases = []string{
	"*/plain", "*/missing*", "*/no-match", "*/empty", "*/*limit", "*/pages", "read/[b-gjo-q]*", "read/many-lines",
	"read/range", "read/line-total", "read/tab*", "search/context*", "search/[b-g]*", "list/marks-*", "edit/ambiguous*",
	"edit/all",
}

func TestNoFormatBreaksOrMendsACheck(t *testing.T) {
	everyTool := func(change func(string) string) twist {
		return func(r request, next next) mcp.Reply {
			reply := next(r)
			reply.Text = change(reply.Text)
			return reply
		}
	}
	formats := map[string]twist{
		"another gutter": rewriting("read_file", `(?m)^(\d+)\t`, "  L$1 │ "),
		"no gutter":      rewriting("read_file", `(?m)^\d+\t`, ""),
		"hits in rows":   rewriting("search_files", `(?m)^(\S+):(\d+): `, "$1\n  line $2 > "),
		"JSON": everyTool(func(text string) string {
			encoded, _ := json.Marshal(map[string]any{"version": 2, "rows": strings.Split(text, "\n")})
			return string(encoded)
		}),
		"other words": everyTool(strings.NewReplacer("No matches", "Nothing there", "no such file", "absent",
			"Continue with",
			"Go on at", "Edited", "Done with", "empty", "blank", "not found", "nowhere").Replace),
		"a footer, a time and an id": everyTool(func(text string) string {
			return text + "\n(Tip: files can be empty, binary or truncated.) " + time.Now().Format(time.RFC3339Nano) +
				" " + rand.Text()
		}),
	}
	base := outcomes(t, untwisted, formatCases...)
	for name, format := range formats {
		if broken, mended := changes(base, outcomes(t, format, formatCases...)); len(broken)+len(mended) > 0 {
			t.Errorf("%s broke %v and mended %v", name, broken, mended)
		}
	}
}

// A tool that only refuses must pass no check that a working one could be praised for.
func TestADeadToolPassesOnlyChoices(t *testing.T) {
	dead := func(r request, next next) mcp.Reply {
		if strings.HasSuffix(r.text("path"), "control-zazazazo/ibex.txt") {
			return next(r) // the first read, without which nothing is written
		}
		return mcp.Reply{Text: "Something went wrong.", IsError: true}
	}
	all := outcomes(t, dead, "*/*")
	if len(all["edit/plain"].Checks) == 0 {
		t.Fatalf("nothing was written: %s", all["edit/plain"].NotApplicable)
	}
	for id, outcome := range all {
		for _, check := range outcome.Checks {
			if check.Passed && !check.Choice && check.Name != "answers" {
				t.Errorf("%s passes %s", id, check.Name)
			}
			if files.CheckSentences()[check.Name] == "" || !check.Passed && check.Detail == "" {
				t.Errorf("%s: %s lacks its sentence or its detail", id, check.Name)
			}
		}
	}
}

func TestCasesHaveNamesAndSentencesOfTheirOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range files.Cases() {
		if seen[c.ID] || seen[c.Sentence] || !regexp.MustCompile(`^[a-z]+/[a-z0-9-]+$`).MatchString(c.ID) {
			t.Errorf("%s, %q", c.ID, c.Sentence)
		}
		seen[c.ID], seen[c.Sentence] = true, true
	}
}

func TestRefusingAnotherEncodingIsAChoiceAndGarblingItSilentlyIsAFault(t *testing.T) {
	answering := func(reply mcp.Reply) twist {
		return func(r request, next next) mcp.Reply {
			if data, _ := os.ReadFile(r.text("path")); !utf8.Valid(data) {
				return reply
			}
			return next(r)
		}
	}
	hasFault := func(outcome files.Outcome) bool {
		return slices.ContainsFunc(outcome.Checks, func(check result.Check) bool { return !check.Passed && !check.Choice })
	}
	for _, id := range []string{"read/utf16le", "read/latin1", "edit/utf16be", "edit/gbk"} {
		for _, marked := range []bool{true, false} {
			if refused := outcomes(t, answering(mcp.Reply{Text: "That is not UTF-8.", IsError: marked}), id)[id]; hasFault(refused) {
				t.Errorf("%s, refused: %+v", id, refused.Checks)
			}
		}
	}
	const garbled = "1\twalrus otter\n2\theron d\ufffdj\ufffd vu marmot\n"
	for text, isFault := range map[string]bool{garbled: true, garbled + "[This file is not UTF-8.]": false} {
		if read := outcomes(t, answering(mcp.Reply{Text: text}), "read/latin1")["read/latin1"]; hasFault(read) != isFault {
			t.Errorf("%q: %+v", text, read.Checks)
		}
	}
	refusing := answering(mcp.Reply{Text: "That is not UTF-8.", IsError: true})
	broken, _ := changes(outcomes(t, untwisted, "read/utf16le"), outcomes(t, refusing, "read/utf16le"))
	if !slices.Contains(broken, "read/utf16le whole") {
		t.Errorf("losing an encoding broke only %v", broken)
	}
}

func TestAStoredLabelsStricterCheckIsNotComparedWithOurs(t *testing.T) {
	t.Parallel()
	const id = "edit/loose-real-tabs"
	stored := map[string]files.Outcome{id: {Checks: []result.Check{{Name: "keeps_style", Passed: false}}}}
	now := outcomes(t, trimming(func(text string) string { return text }), id)
	if broken, _ := changes(now, stored); len(broken) > 0 {
		t.Errorf("the same tool broke %v", broken)
	}
}
