package hook_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/internal/lists"
)

func TestReferenceHookPassesEveryCheckWithExactTokens(t *testing.T) {
	t.Parallel()
	f := prepared(t, referenceConfig, allOn, allOn, 10, 300)
	for _, name := range eighteen() {
		base, head := f.pair(name, 300)
		for _, trial := range []result.Trial{base, head, f.head(name, 10)} {
			if trial.Values[result.Fidelity] != 1 || trial.Values[result.SpawnMS] <= 0 {
				t.Errorf("%s: %+v", name, trial)
			}
			if trial.Stored != base.Stored || trial.Values[result.StoredTokens] != base.Values[result.StoredTokens] {
				t.Errorf("%s stored %q, then %q", name, base.Stored, trial.Stored)
			}
		}
		if stored := head.Values[result.StoredTokens] > 0; stored == (name == "claude/unknown-event") {
			t.Errorf("%s: %v", name, head.Values)
		}
	}
	if !strings.Contains(f.log.String(), "head: corpus 300 holds 305 rows") {
		t.Errorf("log:\n%s", f.log)
	}
}

func TestEachFaultFailsItsOwnChecks(t *testing.T) {
	t.Parallel()
	f := prepared(t, referenceConfig, nil, files{"settings.json": `{"cut_by_rune": false, "failure_text": false}`}, 10)
	got := map[string]string{}
	for _, name := range eighteen() {
		if checks := failed(f.head(name, 10)); checks != "" {
			got[name] = checks
		}
	}
	want := map[string]string{
		"claude/prompt-cjk":  "valid_utf8 cut_at_ceiling",
		"codex/response-cjk": "valid_utf8 cut_at_ceiling",
		"claude/failure":     "text_kept middle_kept end_kept",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestASecondCopyDoublesTheTokens(t *testing.T) {
	t.Parallel()
	base, head := prepared(t, referenceConfig, allOn, files{"settings.json": `{"store_once": false}`}, 10).pair("claude/read", 10)
	for _, metric := range []result.Metric{result.StoredTokens, result.Amplification} {
		if base.Values[metric] == 0 || head.Values[metric] != 2*base.Values[metric] {
			t.Errorf("%s: %v, then %v", metric, base.Values[metric], head.Values[metric])
		}
	}
}

func TestStagesComeWithTheFirstPairOnly(t *testing.T) {
	t.Parallel()
	f := prepared(t, referenceConfig, nil, allOn, 10)
	request := bench.Request{Cell: cell("claude/edit", 10), Rep: 1, Order: []result.Side{result.Head}}
	trial, sum := f.run(request)[0], 0.0
	for _, stage := range trial.Stages {
		sum += stage
	}
	write := trial.Values[result.WriteMS]
	if len(trial.Stages) != 4 || math.Abs(sum-write) > write/5 || trial.Values[result.OpenMS] <= 0 || trial.Values[result.ProcessTaxMS] <= 0 {
		t.Errorf("stages %v, values %v", trial.Stages, trial.Values)
	}
	request.Rep, request.TimeOnly = 9, true
	if trial = f.run(request)[0]; len(trial.Values) != 2 || trial.Values[result.SpawnMS] <= 0 || trial.Values[cpuMS] <= 0 || trial.Stages != nil {
		t.Errorf("a trial for time only gave %+v", trial)
	}
}

func TestReplayBuildsTheCorpusThroughTheHook(t *testing.T) {
	t.Parallel()
	const replayed = "\n  command: '\"$BOT\" memhook --harness \"$HARNESS\"'\n  db: $HOME/.memhook/*\n  rows: SELECT content FROM memories"
	f := prepared(t, replayed, nil, files{}, 8, 12)
	for _, want := range []string{"replaying 12 events", "hook.fill", "corpus 8 holds 8 rows", "corpus 12 holds 12 rows"} {
		if !strings.Contains(f.log.String(), want) {
			t.Errorf("no %q in:\n%s", want, f.log)
		}
	}
	if trial := f.head("claude/session-start", 12); trial.Values[result.StdoutTokens] < 20 {
		t.Errorf("the hook recalled nothing: %v", trial.Values)
	}

	f = opened(t, replayed, nil, files{})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := f.Prepare(ctx, f.cells(1_000_000)); err == nil || ctx.Err() != nil || !strings.Contains(err.Error(), "time budget has") {
		t.Errorf("a hopeless replay gave %v", err)
	}
}

const scriptConfig = `
  command: '"$REV/hook" "$BOT" "$DB"'
  fill: INSERT INTO log VALUES (:text)
`

const logEvent = `"$1" sql "$2" 'CREATE TABLE IF NOT EXISTS log (text); INSERT INTO log VALUES (:event)'`

func script(lines ...string) files {
	return files{"hook": "#!/bin/sh\n" + strings.Join(lines, "\n") + "\n"}
}

func TestPrepareNamesTheSideAndTheCause(t *testing.T) {
	t.Parallel()
	working := script(logEvent)
	for name, test := range map[string]struct {
		config     string
		base, head files
		want       string
	}{
		"no program":    {scriptConfig, working, files{}, "head: on its first SessionStart event: cannot start $REV/hook"},
		"no runtime":    {scriptConfig, script("no-such-runtime"), working, "base: cannot start the hook: it exited 127"},
		"no store":      {scriptConfig, script("echo oops >&2; exit 1"), working, "base: the hook created no store at $DB: it exited 1: oops"},
		"alone":         {scriptConfig, nil, script("true"), "head: the hook created no store"},
		"other path":    {scriptConfig + "  db: $HOME/x.db", working, working, "base: hook.db is $HOME/x.db, but the hook wrote to $DB"},
		"shared path":   {scriptConfig + "  env: {STORE: $REV/x.db}\n  db: $STORE", working, working, "each trial needs a fresh copy"},
		"bad rows":      {scriptConfig + "  rows: SELECT body FROM log", working, working, "base: hook.rows failed: SQL logic error: no such column: body"},
		"bad links":     {scriptConfig + "  links: SELECT count(*) FROM edges", nil, working, "head: hook.links failed"},
		"bad fill":      {strings.Replace(scriptConfig, "log", "notes", 1), nil, working, "head: hook.fill failed"},
		"no hooks file": {"\n  hooks_json: hooks.json", nil, working, "head: hook.hooks_json: cannot read hooks.json"},
	} {
		t.Run(name, func(t *testing.T) {
			f, err := newFixture(t, test.config, test.base, test.head)
			if err == nil {
				err = f.Prepare(t.Context(), []result.CellID{cell("claude/prompt", 10)})
			}
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestABrokenHeadIsMeasuredAndWinsNoTime(t *testing.T) {
	t.Parallel()
	base, head := prepared(t, scriptConfig, script(logEvent), script("echo oops >&2; exit 1"), 10).pair("claude/prompt", 10)
	if failed(base) != "" || failed(head) != "exit_code row_added text_kept middle_kept end_kept" || !strings.Contains(head.Checks[0].Detail, "oops") {
		t.Errorf("base %+v\nhead %+v", base, head)
	}
	if _, timed := head.Values[result.SpawnMS]; timed {
		t.Error("a side with no corpus was timed")
	}
}

func TestAFloodCostsOneTrial(t *testing.T) {
	t.Parallel()
	hook := script(`event=$(cat)`, `case $event in *SessionEnd*) yes ;; esac`, `printf %s "$event" | `+logEvent)
	f := prepared(t, scriptConfig, nil, hook, 10)
	if trial := f.head("claude/session-end", 10); !strings.Contains(trial.Error, "more than 1 MiB") {
		t.Errorf("flood: %+v", trial)
	}
	if got := failed(f.head("claude/prompt", 10)); got != "" {
		t.Error(got)
	}
}

func TestEveryTrialStartsFromTheSameWorld(t *testing.T) {
	t.Parallel()
	// It stores its own path and how often it has run, which it keeps in HOME.
	hook := script(`echo >> "$HOME/runs"`, `echo "$0 $PWD $(wc -l < "$HOME/runs" | tr -d ' ')" | `+logEvent)
	f := prepared(t, scriptConfig, hook, hook, 10, 20)
	for _, size := range []int{10, 10, 20, 10} {
		if base, head := f.pair("claude/stop", size); base.Stored != "$REV/hook $WORKSPACE 6\n" || head.Stored != base.Stored {
			t.Errorf("stored %q and %q", base.Stored, head.Stored)
		}
	}
}

func TestExpectationsAndOwnEvents(t *testing.T) {
	t.Parallel()
	hook := script(`event=$(cat)`, `case $event in *"rm -rf"*) exit 2 ;; esac`, `printf %s "$event" | `+logEvent)
	f := prepared(t, scriptConfig+`
  expect:
    "*": {skip: true}
    claude/s*: {stored: false}
    claude/stop: {stored: true}
    guard: {exit: 2, stored: false}
    compact: {}
  events:
    - id: guard
      payload: {hook_event_name: PreToolUse, tool_name: Bash, tool_input: {command: rm -rf $HOME}}
    - id: compact
      payload: {hook_event_name: PreCompact, trigger: manual, custom_instructions: keep $WORKSPACE/plan.md}
      contains: keep $WORKSPACE/plan.md
`, nil, hook, 10)
	got := map[string]string{}
	for _, cell := range f.cells(10) {
		got[cell.Case] = failed(f.head(cell.Case, 10))
	}
	want := map[string]string{
		"claude/session-start": "nothing_stored", "claude/session-end": "nothing_stored", "claude/stop": "", "guard": "", "compact": "",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if stored := f.head("compact", 10).Stored; !strings.Contains(stored, `"cwd":"$WORKSPACE"`) || !strings.Contains(stored, "session_id") {
		t.Errorf("the session's fields are missing from %s", stored)
	}
}

func TestEveryCaseHasANameOfItsOwn(t *testing.T) {
	t.Parallel()
	for _, section := range []string{referenceConfig, "\n  hooks_json: codex/hooks.json"} {
		cfg, err := hookconfig.Suite.Parse("benchbot.yml", []byte("hook:"+section))
		if err != nil {
			t.Fatal(err)
		}
		if names := plannedCases(t, cfg); len(lists.Unique(names)) != len(names) {
			t.Errorf("a name comes twice in %v", names)
		}
	}
}

func TestOwnEventsAssertOnDecisionsFieldsAndOutput(t *testing.T) {
	t.Parallel()
	kept := t.TempDir()
	f := opened(t, notebookConfig+`
  expect:
    guard/mine: {decision: deny, output: {contains: [undone], not_matches: ["(?i)error"]}}
    guard/git-clean: {decision: ask}
    note: {fields: {text: hello, project: $WORKSPACE}}
    odd: {fields: {text.a: 2}, output: {matches: [saved]}}
  events:
    - {id: guard/mine, payload: {hook_event_name: PreToolUse, tool_name: Bash, tool_input: {command: printenv}}}
    - {id: note, payload: {hook_event_name: UserPromptSubmit, prompt: hello}}
    - {id: odd, payload: {hook_event_name: PostToolUse, tool_response: {z: 0, a: 1}}}
`, nil, notebookWith(""), "BENCHBOT_KEEP_FAILED="+kept).prepare(cell("note", 5))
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
