package fileserver_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck"
	_ "github.com/benchbot/benchbot/internal/testing/roomy"
	"github.com/benchbot/benchbot/tools/fileserver"
)

// serveArgument makes the test binary the server, since the suite starts its subject as a process.
const serveArgument = "serve"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serveArgument {
		os.Exit(fileserver.Main(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// otherByDesign lists, by reason, the cases in which the suite leaves a choice to the tool and this server takes the
// other one. The suite marks such checks, and counts them only when a tool that passed one stops doing so.
var otherByDesign = map[string][]string{
	"no text is extracted from a binary file": {"read/pdf", "read/docx", "read/program", "read/png-as-text"},
	"a pattern means just what its syntax says": {"search/pattern-look-ahead", "search/pattern-as-text", "*/case-by-default",
		"*/*-comma-list", "find/part-of-name", "search/include-negated", "search/pattern-unicode-word"},
	"a page past the end is an answer, and no failure":                  {"read/past-end", "read/just-past-end"},
	"a negative offset counts from the end":                             {"list/negative-skip"},
	"a glob may also start at the workspace":                            {"*/*-any-folder"},
	"0 is no limit, and less is refused":                                {"read/zero-*", "read/negative-*"},
	"a move needs the whole new path":                                   {"move/into-folder"},
	"no file in the workspace is secret":                                {"read/env-file", "*/named-*"},
	"a file is binary or not by its first bytes":                        {"search/binary-after-text"},
	"no match has one message, whatever its cause":                      {"search/include-nothing"},
	"dependencies are entered only when they are the path":              {"find/glob-into-node-modules"},
	"a file is replaced at one stroke, without its extended attributes": {"*/owner"},
	"what git ignores is searched":                                      {"*/ignored-*", "workspace/git"},
	"a listing gives every name, as ls does":                            {"list/git-folder", "list/node-modules", "list/below-skipped", "list/two-ways", "list/subfolder"},
	"an edit needs the exact text":                                      {"edit/loose-*", "edit/create", "edit/fill-empty"},
	"a change needs no read before it": {"edit/unread", "*/after-change", "write/overwrite-by-default",
		"*/*-read", "*/read-*"},
	"an encoding that nothing declares must be named": {"*/*latin1", "*/*cp1252", "*/*gbk", "*/*shift-jis", "*/one-bad-byte"},
	"a write stores the bytes it is given":            {"write/over-*"},
}

// leftToTheSDK is a choice that the MCP library makes: it drops the calls in flight when stdin closes.
const leftToTheSDK = "answers_before_it_ends"

func isOtherByDesign(name string) bool {
	for _, patterns := range otherByDesign {
		for _, pattern := range patterns {
			if matched, _ := path.Match(pattern, name); matched {
				return true
			}
		}
	}
	return false
}

func TestTheServerPassesEveryToolcheckCaseThatApplies(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	config := fmt.Appendf(nil, "toolcheck:\n  mcp: '%q %s \"$WORKSPACE\"'\n  timeout: 1m\n", self, serveArgument)
	suite, run, err := toolcheck.Open(t.Context(), config, t.TempDir(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer suite.Close()

	var checked []string
	for _, cell := range run.Cells {
		trials, err := suite.RunPair(t.Context(), bench.Request{Cell: cell.CellID, Rep: 1, Order: []result.Side{result.Head}})
		if err != nil || trials[0].Error != "" || result.HasFlag(trials[0].Flags, result.Unseen) {
			t.Fatalf("%s: %v %+v", cell.Case, err, trials)
		}
		if len(trials[0].Checks) == 0 {
			continue
		}
		checked = append(checked, cell.Case)
		for _, check := range trials[0].Checks {
			isExcused := check.Choice && isOtherByDesign(cell.Case) || check.Name == leftToTheSDK
			if !check.Passed && !isExcused {
				t.Errorf("%s: %s (a choice: %v): %s\n%s", cell.Case, check.Name, check.Choice, check.Detail, callsOf(trials[0]))
			}
		}
	}
	t.Logf("%d of %d cases apply", len(checked), len(run.Cells))
	// A tool or an option that lost its role would otherwise pass by being left out.
	for _, name := range []string{"read/plain", "search/plain", "find/plain", "list/plain", "edit/plain", "edit/several",
		"write/plain", "move/plain"} {
		if !slices.Contains(checked, name) {
			t.Errorf("%s was not run", name)
		}
	}
}

func callsOf(trial result.Trial) string {
	var calls strings.Builder
	for _, step := range trial.Transcript.Steps {
		fmt.Fprintf(&calls, "%s %.200s\n  %.300q\n", step.Tool, step.Arguments, step.Text)
	}
	return calls.String()
}
