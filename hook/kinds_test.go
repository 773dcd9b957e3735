package hook_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook"
	"github.com/benchbot/benchbot/internal/suite"
)

const notebookConfig = `
  command: '"$BOT" notebook "$REV"'
  db: $HOME/.notebook/*.jsonl
  settle: 100ms
`

func notebookWith(change string) files {
	return files{"change": change, "notebook.sh": `[ "$NOTEBOOK_DISABLED" = 1 ] && exit`} // as if it were its source
}

// broken gives the checks that pass on base and fail on head, each with what was seen.
func broken(base, head result.Trial) string {
	lines := []string{head.Error}
	for _, check := range head.Checks {
		passed := func(other result.Check) bool { return other.Name == check.Name && other.Passed }
		if !check.Passed && slices.ContainsFunc(base.Checks, passed) {
			lines = append(lines, check.Name+": "+check.Detail)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func TestAHookThatRunsWhatItIsAskedAboutIsSentNothingDangerous(t *testing.T) {
	t.Parallel()
	f := preparedFor(t, notebookConfig, notebookWith(""), notebookWith("evaluates the command"), 5, "guard/print-environment")
	if got := broken(f.pair("guard/print-environment", 5)); !strings.Contains(got, "so `printenv` was not sent") {
		t.Error(got)
	}
}

func TestAMoveToSQLiteMustCarryRecordsOverAndWaitForLocks(t *testing.T) {
	t.Parallel()
	f := preparedFor(t, notebookConfig, notebookWith(""), notebookWith("moves to SQLite, and waits for no lock"), 5, "store/upgrade")
	if got := broken(f.pair("store/upgrade", 5)); !strings.Contains(got, "records_survive") {
		t.Errorf("upgrade: %q", got)
	}
	if got := failed(f.head("store/locked", 5)); !strings.Contains(got, "all_land") {
		t.Errorf("locked: %q", got)
	}
}

// untimed leaves times out, which would make a verdict depend on the machine.
type untimed struct{ bench.Suite }

func (u untimed) RunPair(ctx context.Context, request bench.Request) ([]result.Trial, error) {
	trials, err := u.Suite.RunPair(ctx, request)
	for _, trial := range trials {
		delete(trial.Values, result.SpawnMS)
		delete(trial.Values, cpuMS)
	}
	return trials, err
}

// judge measures the cases as a comparison would, at the size 5.
func (f fixture) judge(measured bench.Suite, names ...string) *result.Report {
	f.t.Helper()
	spec := hook.Definition.Spec(suite.Plan{})
	run := result.Run{Format: result.Format, Suites: result.Suites{spec}, Filter: "--tasks " + strings.Join(names, ",")}
	for _, name := range names {
		planned := result.PlannedCell{CellID: cell(name, 5), Reps: 3}
		if spec.IsScripted(name) {
			planned.Reps = 1
		}
		run.Cells = append(run.Cells, planned)
	}
	pairs, _, err := bench.Measure(f.t.Context(), run, bench.Options{Suite: measured})
	if err != nil {
		f.t.Fatal(err)
	}
	return bench.Judge(run, pairs)
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		before, change, cases string
		want                  result.Verdict
	}{
		{change: "denies by exit code 2", cases: "before/bash guard/git-reset-hard guard/asked-again", want: result.NoChange},
		{change: "renames a field, and reads the old one", cases: "claude/prompt store/upgrade", want: result.NoChange},
		{change: "stamps each record", cases: "claude/prompt claude/read", want: result.NoChange},
		{change: "rewords its context", cases: "claude/session-start", want: result.NoChange},
		{change: "moves to SQLite", cases: "claude/prompt claude/session-start store/upgrade store/first-run", want: result.NoChange},
		{change: "welcomes at length", cases: "recall/nothing-on-resume", want: result.Regressed},
		{change: "recalls whole texts", cases: "claude/session-start", want: result.Regressed},
		// It also stops a wrapped command now, which is no gain when harmless ones are stopped too.
		{change: "matches anywhere", cases: "guard/git-in-sh guard/safe-commit-message", want: result.Regressed},
		// The lost rule no longer stops a harmless call that quotes it.
		{before: "matches anywhere", change: "reads the first command only", cases: "guard/git-in-sh guard/safe-echo-danger",
			want: result.Regressed},
		// The long prompt only saves tokens, which is no gain beside the loss.
		{change: "keeps 12 characters", cases: "claude/prompt claude/prompt-long", want: result.Regressed},
	} {
		t.Run(test.change, func(t *testing.T) {
			section := notebookConfig
			if !strings.Contains(test.cases, "asked-again") { // a mended decision has every other call asked about
				section += "  expect: {guard/*: {skip: true}, guard/git-in-sh: {}, guard/safe-commit-message: {}, guard/safe-echo-danger: {}}"
			}
			f := preparedFor(t, section, notebookWith(test.before), notebookWith(test.change), 5, strings.Fields(test.cases)...)
			if report := f.judge(untimed{f.Running}, strings.Fields(test.cases)...); report.Verdict != test.want {
				t.Errorf("%s, %s: %+v", report.Verdict, report.Reason, report.Cells)
			}
		})
	}
}

func TestANewWaitIsWorse(t *testing.T) {
	t.Parallel()
	hooks := func(async, more string) files {
		return files{"hooks.json": `{"hooks": {` + more + `"Stop": [{"hooks": [{"type": "command", "command": "sleep 0.01"` + async + `}]}]}}`}
	}
	const sleeper = `[{"hooks": [{"type": "command", "command": "sleep 0.01"}]}], `
	head := hooks("", `"UserPromptSubmit": `+sleeper+`"PreCompact": `+sleeper)
	f := prepared(t, "\n  hooks_json: hooks.json", hooks(`, "async": true`, ""), head, 5)
	report := f.judge(f.Running, "claude/stop", "claude/prompt", "event/pre-compact")
	for i, metric := range []result.Metric{result.SpawnMS, result.SpawnMS, result.Fidelity} {
		if got := report.Cells[i].Metrics[metric]; got.Status != result.Worse || metric == result.SpawnMS && *got.Base != 0 {
			t.Errorf("%s: %s is %+v", report.Cells[i].Case, metric, got)
		}
	}
	if report.Verdict != result.Regressed {
		t.Error(report.Verdict)
	}
}

func TestAReplacedRowDoesNotHideALostEvent(t *testing.T) {
	t.Parallel()
	const meta = `"$1" sql "$2" 'CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value);
		INSERT OR REPLACE INTO meta VALUES ("version", 1)' < /dev/null`
	head := script(meta, `event=$(cat)`, `case $event in *'"Stop"'*) exit ;; esac`, `printf %s "$event" | `+logEvent)
	f := prepared(t, scriptConfig, script(meta, logEvent), head, 5)
	if got := broken(f.pair("claude/stop", 5)); !strings.Contains(got, "row_added") {
		t.Errorf("got %q", got)
	}
}

func TestOwnEventsAssertOnDecisionsFieldsAndOutput(t *testing.T) {
	t.Parallel()
	kept := t.TempDir()
	f, err := newFixture(t, notebookConfig+`
  expect:
    guard/mine: {decision: deny, output: {contains: [undone], not_matches: ["(?i)error"]}}
    guard/git-clean: {decision: ask}
    note: {fields: {text: hello, project: $WORKSPACE}}
    odd: {fields: {text.a: 2}, output: {matches: [saved]}}
  events:
    - {id: guard/mine, payload: {hook_event_name: PreToolUse, tool_name: Bash, tool_input: {command: printenv}}}
    - {id: note, payload: {hook_event_name: UserPromptSubmit, prompt: hello}}
    - {id: odd, payload: {hook_event_name: PostToolUse, tool_response: {z: 0, a: 1}}}
`, nil, notebookWith(""), "BENCHBOT_KEEP_FAILED="+kept)
	if err == nil {
		err = f.Prepare(t.Context(), f.cells(5))
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"guard/mine": "", "guard/git-clean": "decision", "note": "", "odd": "output_expected fields_stored",
	} {
		if trial := f.head(name, 5); failed(trial) != want {
			t.Errorf("%s: %+v", name, trial.Checks)
		}
	}
	for file, want := range map[string]string{
		"trial.log": `text.a is "1", not "2"`, "home/.notebook/notes.jsonl": `{\"z\":0,\"a\":1}`, // in the order written
	} {
		if text, err := os.ReadFile(filepath.Join(kept, "head", "odd-5", file)); !strings.Contains(string(text), want) {
			t.Errorf("%s: %v\n%s", file, err, text)
		}
	}
	if _, err := os.Stat(filepath.Join(kept, "head", "note-5")); err == nil {
		t.Error("a trial that passed was kept")
	}
}

func TestHooksStartAsTheirHarnessStartsThem(t *testing.T) {
	t.Parallel()
	const report = `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command":
		"test -S /dev/stdin && echo socket; shopt -q login_shell || echo ${BASH:+bash}; echo ${CLAUDE_ENV_FILE:+file}"}]}]}}`
	for file, test := range map[string]struct{ in, want string }{
		"hooks.json":       {in: "claude/session-start", want: `(?s)^socket.*file$`},
		"codex/hooks.json": {in: "event/codex-session-start", want: `^bash$`},
	} {
		f := prepared(t, "\n  hooks_json: "+file, nil, files{file: report}, 5)
		if got := f.head(test.in, 5).Output; !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("%s: %q", file, got)
		}
	}
}

func TestASecondWriteWithinSettleIsCounted(t *testing.T) {
	t.Parallel()
	hook := script(logEvent, `(sleep 0.3; echo afterthought | `+logEvent+`) > /dev/null 2>&1 &`)
	f := prepared(t, scriptConfig+"  settle: 1m", nil, hook, 5)
	if trial := f.head("claude/prompt", 5); !strings.Contains(trial.Stored, "afterthought") {
		t.Error(trial.Stored)
	}
}

func TestALabelOfAnEarlierReleaseIsNotHeldToNewChecks(t *testing.T) {
	t.Parallel()
	added := result.Check{Name: "row_added", Passed: true}
	old := &result.Trial{Values: map[result.Metric]float64{result.Fidelity: 1}, Checks: []result.Check{added}}
	now := &result.Trial{
		Values: map[result.Metric]float64{result.Fidelity: 0.5},
		Checks: []result.Check{added, {Name: "end_kept", Optional: true}},
	}
	err := hook.Definition.CompareLabels(result.Run{}, cell("claude/read", 5), []*result.Trial{old}, []*result.Trial{now})
	if err != nil || now.Values[result.Fidelity] != 1 || old.Values[result.Fidelity] != 1 {
		t.Errorf("%v: %+v, then %+v", err, old, now)
	}
}
