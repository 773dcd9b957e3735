package toolcheck

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface"
	"github.com/benchbot/benchbot/internal/testing/fakeagent"
)

// onReference compares the reference server with itself, or an agent that has that server's tools.
type onReference struct {
	agent        string // the agent's flags; none means the server itself
	headSettings string
	broken       bool     // the checkouts are gone by then, so that no side starts again
	rested       bool     // another suite has run since Prepare
	every        int      // runs only every so many cases
	cases        []string // runs only these
}

// judge returns the report, and how often the agent was started on head.
func (c onReference) judge(t *testing.T) (j judged, starts int) {
	t.Helper()
	root := t.TempDir()
	base, head := filepath.Join(root, "base"), filepath.Join(root, "head")
	for dir, settings := range map[string]string{base: "", head: c.headSettings} {
		must(t, os.Mkdir(dir, 0o755))
		must(t, os.WriteFile(filepath.Join(dir, "settings.json"), []byte("{"+settings+"}"), 0o644))
	}
	server := `"$BOT" ` + referenceArgument + ` --settings "$REV/settings.json" "$WORKSPACE"`
	text := fmt.Sprintf(`toolcheck: {mcp: '%s'}`, server)
	if c.agent != "" {
		text = fmt.Sprintf(`toolcheck: {agent: '"$BOT" %s --url "$BASE_URL" --key "$API_KEY" --prompt "$PROMPT" --log "$REV/starts" %s %s'}`,
			fakeagent.Argument, c.agent, server)
	}
	position := 0
	o, running := startOn(t, root, map[result.Side]string{result.Base: text, result.Head: text}, func(id string) bool {
		position++
		if c.cases != nil {
			return slices.Contains(c.cases, id)
		}
		return position%c.every == 0 && !strings.HasPrefix(id, surface.Prefix) && id != calls.Family
	})
	if c.rested {
		running.Rest()
	}
	if c.broken {
		must(t, errors.Join(os.RemoveAll(base), os.RemoveAll(head)))
	}
	j = o.judge(t)
	log, _ := os.ReadFile(filepath.Join(head, "starts"))
	return j, strings.Count(string(log), "\n")
}

// outcomes gives whether each check passed on head, by case and name, less those that only some subjects have.
func (j judged) outcomes() map[string]bool {
	passed := map[string]bool{}
	for _, pair := range j.pairs {
		for _, check := range pair.Head.Checks {
			if !slices.Contains([]string{"clean_stdout", "valid_results", "marked_error"}, check.Name) {
				passed[pair.Cell.Case+" "+check.Name] = check.Passed
			}
		}
	}
	return passed
}

func TestAnAgentsToolsAreCheckedAsAServersAre(t *testing.T) {
	t.Parallel()
	const every, turnLimit = 37, 12
	direct, _ := onReference{every: every}.judge(t)
	for _, flags := range []string{
		"--api chat/completions --stream", "--api responses", "--api messages --stream --context 1000", fmt.Sprint("--max-turns ", turnLimit),
	} {
		t.Run(flags, func(t *testing.T) {
			j, starts := onReference{agent: flags, every: every}.judge(t)
			j.wantVerdict(t, result.NoChange)
			if diff := cmp.Diff(direct.outcomes(), j.outcomes()); diff != "" || len(j.outcomes()) < 30 {
				t.Errorf("%d checks; against the server's:\n%s", len(j.outcomes()), diff)
			}
			if limited := strings.Contains(flags, "max-turns"); (starts > 1) != limited {
				t.Errorf("the agent was started %d times", starts)
			}
		})
	}
}

func TestAnAgentThatNoLongerSaysAFileIsEmptyIsWorse(t *testing.T) {
	t.Parallel()
	j, _ := onReference{agent: "--api messages", headSettings: `"empty_note": false`, cases: []string{"read/empty", "read/plain"}}.judge(t)
	j.wantWorse(t, map[string]string{"read/empty": "empty"})
}

func TestAnAgentThatRefusesEveryCallIsNoPass(t *testing.T) {
	t.Parallel()
	j, _ := onReference{agent: `--refuse "This call requires approval."`, cases: []string{"read/plain", "edit/plain"}}.judge(t)
	if j.Verdict != result.Inconclusive && j.Verdict != result.Error {
		t.Errorf("%s (%s)", j.Verdict, j.Reason)
	}
	wantText(t, j.flagged(result.NotCompared), "its permission prompt has nobody to ask", "allow its file tools")
}

func TestCasesShareAnAgentsTurns(t *testing.T) {
	t.Parallel()
	var cases []string
	for _, c := range files.Cases() {
		if strings.HasPrefix(c.ID, "edit/name-") {
			cases = append(cases, c.ID)
		}
	}
	// Each case reads and then edits, so alone they would need twice as many turns as this.
	j, starts := onReference{agent: fmt.Sprint("--max-turns ", len(cases)), cases: cases}.judge(t)
	if j.wantVerdict(t, result.NoChange); starts != 1 || len(cases) < 20 {
		t.Errorf("%d cases took %d starts", len(cases), starts)
	}
}

func TestAnAgentStartsAgainAfterAnotherSuiteHasRun(t *testing.T) {
	t.Parallel()
	j, starts := onReference{agent: "--api messages", rested: true, cases: []string{"read/plain"}}.judge(t)
	if trial := j.pairs[0].Head; starts != 2 || trial.Error != "" || len(trial.Checks) == 0 {
		t.Errorf("after %d starts: %+v", starts, trial)
	}
}

func TestSidesThatNoLongerStartAreNoPass(t *testing.T) {
	t.Parallel()
	j, _ := onReference{agent: "--api messages", rested: true, broken: true, cases: []string{"read/plain"}}.judge(t)
	wantText(t, j.flagged(result.Unseen), "no side started again")
}
