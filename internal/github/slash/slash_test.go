package slash_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/internal/github/slash"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

var suites = []string{"readtool", "toolcheck", "hook"}

var accepted = map[string]slash.Command{
	"/bench":                           {},
	"\ufeff\r\n  /BENCH  \r\nthanks!":  {},
	"/bench\nreps=9":                   {},
	"/Bench Help":                      {Help: true},
	"/bench\u00a0ABCDEF1\tSuite=HOOK":  {SHA: "abcdef1", Suites: []string{"hook"}},
	"/bench tasks = a , b,a reps= 5":   {Tasks: []string{"a", "b"}, Reps: 5},
	"/bench tasks=a tasks=claude/*":    {Tasks: []string{"a", "claude/*"}},
	"/bench models=probe,Qwen/q3.8:7b": {Models: []string{"probe", "Qwen/q3.8:7b"}},

	"/bench accept all":                       {Accept: []string{"all"}},
	"/bench Accept ALL, it is meant":          {Accept: []string{"all"}, Reason: "it is meant"},
	"/bench accept all.\r\nSee the\r\nissue":  {Accept: []string{"all"}, Reason: "See the issue"},
	"/bench accept allow_list x = y":          {Accept: []string{"allow_list"}, Reason: "x = y"},
	"/bench accept `a`, edit/*: shorter, too": {Accept: []string{"a", "edit/*"}, Reason: "shorter, too"},
}

func TestCommandsAsPeopleTypeThem(t *testing.T) {
	for comment, want := range accepted {
		got, err := slash.Parse(comment, suites)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", comment, err, diff)
		}
	}
}

func TestOtherCommentsAreNoCommand(t *testing.T) {
	for _, comment := range []string{"", "/benchmark", "/bench-all", "> /bench", "`/bench`", "```\n/bench\n```", "~~~\n/bench", "try /bench", "<!--\n/bench\n-->", "no:\n/bench"} {
		if _, err := slash.Parse(comment, suites); !errors.Is(err, slash.ErrNoCommand) {
			t.Errorf("%q: %v", comment, err)
		}
	}
}

func TestMistakesNameTheValidChoices(t *testing.T) {
	for options, want := range map[string]string{
		"model=probe":              "suite, tasks, models and reps",
		"abc12":                    "suite, tasks, models and reps",
		"suite=hooks":              "readtool, toolcheck, hook",
		"accept":                   "all, or cases",
		"accept --help":            "all, or cases",
		"reps=0":                   "1 to 100",
		"reps=101":                 "1 to 100",
		"reps=3 reps=4":            "twice",
		"tasks=":                   "names with commas",
		"tasks=`id`":               "names with commas",
		"models=--base":            "names with commas",
		"abcdef1 abcdef2":          "two commits",
		strings.Repeat("x ", 2000): "longer than",
	} {
		if _, err := slash.Parse("/bench "+options, suites); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", options, err, want)
		}
	}
}

func TestSpacingCaseAndLaterLinesChangeNothing(t *testing.T) {
	names := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-zA-Z][a-z0-9_./:-]{0,9}`), 1, 3, rapid.ID)
	space := rapid.StringMatching(`[ \t]{1,3}`)
	rapid.Check(t, func(t *rapid.T) {
		want := slash.Command{
			SHA:   rapid.StringMatching(`([0-9a-f]{7,40})?`).Draw(t, "sha"),
			Tasks: names.Draw(t, "tasks"), Models: names.Draw(t, "models"), Reps: rapid.IntRange(0, 100).Draw(t, "reps"),
		}
		gap := space.Draw(t, "space")
		typed := strings.NewReplacer("/bench", "/BENCH", "tasks=", "Tasks=", " ", gap, ",", ","+gap).Replace(want.String())
		got, err := slash.Parse(gap+typed+gap+"\r\n"+rapid.String().Draw(t, "later lines"), suites)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%q: %v\n%s", typed, err, diff)
		}
	})
}

func FuzzParse(f *testing.F) {
	for comment := range accepted {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		command, err := slash.Parse(comment, suites)
		if err != nil {
			return
		}
		line := command.String()
		command.Reason = ""
		again, err := slash.Parse(line, suites)
		if err != nil || !cmp.Equal(command, again) || strings.ContainsAny(line, "`\r\n<") {
			t.Errorf("%q became %q, which parses to %+v, %v", comment, line, again, err)
		}
	})
}
