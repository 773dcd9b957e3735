package hook_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

// onOneCPU has a hook do something only when it is kept to fewer CPUs than the test has.
func onOneCPU(action string) files {
	return shellHook(`[ "$(nproc)" != 1 ] || { ` + action + `; }`)
}

func TestACrashOnOneCPUIsWorse(t *testing.T) {
	t.Parallel()
	sound, crashing := shellHook(""), onOneCPU("echo no workers >&2; exit 1")
	for name, test := range map[string]struct {
		base, head files
		want       result.Verdict
	}{
		"a new crash":  {base: sound, head: crashing, want: result.Regressed},
		"a fix":        {base: crashing, head: sound, want: result.NoChange},
		"an older one": {base: crashing, head: crashing, want: result.NoChange},
	} {
		if runtime.NumCPU() == 1 && test.want != result.Regressed {
			continue // there, every run is on one CPU
		}
		f := prepared(t, shellConfig, test.base, test.head, 5)
		report := f.judge(untimed{f.Running}, "claude/prompt")
		if report.Verdict != test.want {
			t.Errorf("%s: %s: %+v", name, report.Verdict, report.Cells)
		} else if test.want == result.Regressed && !strings.Contains(report.Cells[0].Checks[0].Detail, "exited 1: no workers") {
			t.Errorf("%s: %+v", name, report.Cells[0].Checks)
		}
	}
}

func TestACrashInAnyExtraRunFailsEveryTrial(t *testing.T) {
	t.Parallel()
	for want, hook := range map[string]files{
		"exited 3": onOneCPU("exit 3"),
		"exited 4": {"hook.sh": `#!/bin/sh
[ -n "$BENCHBOT_TIMINGS" ] || exit 0
echo {} > "$BENCHBOT_TIMINGS"
! grep -q Stop || exit 4`},
	} {
		f := prepared(t, shellConfig, nil, hook, 5) // as a label is measured
		for rep := 1; rep <= 2; rep++ {
			trial := f.run(request("claude/stop", rep, result.Head))[0]
			if got := details(trial); !strings.Contains(got, want) {
				t.Errorf("trial %d: got %q, want %s", rep, got, want)
			}
		}
	}
}

func TestSidesThatAreInEachOthersWayAreTimedAlone(t *testing.T) {
	t.Parallel()
	lock := filepath.Join(t.TempDir(), "lock")
	locking := onOneCPU("mkdir " + lock + " || exit 1; sleep 0.1; rmdir " + lock)
	f := prepared(t, shellConfig, locking, locking, 5)
	base, head := f.pair("claude/prompt", 5)
	if broken(base, head)+broken(head, base) != "" || base.Values[cpuMS] == 0 || head.Values[cpuMS] == 0 {
		t.Errorf("base: %+v\nhead: %+v", base, head)
	}
}

func TestAnErrorThatComesNowAndThenIsWorse(t *testing.T) {
	t.Parallel()
	count := filepath.Join(t.TempDir(), "count")
	flaky := shellHook(`echo >> ` + count + `; [ $(($(wc -l < ` + count + `) % 6)) != 0 ] || kill -SEGV $$`)
	f := prepared(t, shellConfig, shellHook(""), flaky, 5)
	report := f.judge(untimed{f.Running}, eighteen()[:9]...)
	if report.Totals[0].Metrics[result.CrashRate].Status != result.Worse {
		t.Errorf("%s: %+v", report.Verdict, report.Totals)
	}
}
