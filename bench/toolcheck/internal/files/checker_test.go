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
	"github.com/benchbot/benchbot/internal/testing/planted"
)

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

// formatCases are those whose checks read the most of a result.
var formatCases = []string{
	"*/plain", "*/missing*", "*/no-match", "*/empty", "*/*limit", "*/pages", "read/[b-gjo-q]*", "read/many-lines",
	"read/range", "read/line-total", "read/tab*", "search/context*", "search/[b-g]*", "list/marks-*", "edit/ambiguous*",
	"edit/all",
}

func TestNoFormatBreaksOrMendsACheck(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
			if !check.Passed && check.Detail == "" {
				t.Errorf("%s: %s lacks its detail", id, check.Name)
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
	const id = "edit/loose-real-tabs"
	stored := map[string]files.Outcome{id: {Checks: []result.Check{{Name: "keeps_style", Passed: false}}}}
	now := outcomes(t, trimming(func(text string) string { return text }), id)
	if broken, _ := changes(now, stored); len(broken) > 0 {
		t.Errorf("the same tool broke %v", broken)
	}
}

// An unsigned count that goes below zero gives such a figure.
func TestAFigureTooLargeForAnIntIsAWrongFigure(t *testing.T) {
	const huge = "18446744073709551615"
	for _, c := range []struct{ in, tool, remark, trips string }{
		{in: "read/range", tool: "read_file", remark: huge + " more lines", trips: "counts"},
		{in: "read/range", tool: "read_file", remark: "lines 41-" + huge, trips: "counts"},
		{in: "read/range", tool: "read_file", remark: "Continue from " + huge, trips: "next_page"},
		{in: "write/size", tool: "write_file", remark: "Wrote " + huge + " bytes", trips: "counts"},
		{in: "edit/account-shorter", tool: "edit_file", remark: "Changed at line " + huge, trips: "numbered"},
	} {
		t.Run(c.remark, func(t *testing.T) {
			// The remark takes the place of all but a read's numbered lines.
			faulty := outcomes(t, replying(c.tool, func(_ request, reply *mcp.Reply) {
				lines := regexp.MustCompile(`(?m)^ *\d+\t.*\n`).FindAllString(reply.Text+"\n", -1)
				reply.Text = strings.Join(lines, "") + c.remark
			}), c.in)
			sound := outcomes(t, untwisted, c.in)
			planted.Trips(t, c.trips, result.Trial{Checks: sound[c.in].Checks}, result.Trial{Checks: faulty[c.in].Checks})
		})
	}
}
