package hook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/internal/suite"
)

const (
	cpuMS  result.Metric = "cpu_ms"
	peakMB result.Metric = "peak_mb"

	shellConfig = "\n  command: $REV/hook.sh"
)

func shellHook(body string) files {
	return files{"hook.sh": "#!/bin/sh\n" + body + "\n"}
}

func TestUsageCountsWorkAndMemoryButNotSleep(t *testing.T) {
	t.Parallel()
	f := prepared(t, shellConfig, shellHook(""), shellHook(""), 0)
	f.change(result.Base, shellHook("sleep 0.2"))
	f.change(result.Head, shellHook("dd if=/dev/zero of=/dev/null bs=40M count=4 2>/dev/null"))
	base, head := f.pair("claude/prompt", 0)
	if cpu := base.Values[cpuMS]; cpu == 0 || cpu > base.Values[result.SpawnMS]/2 || cpu >= head.Values[cpuMS] {
		t.Errorf("base: %v\nhead: %v", base.Values, head.Values)
	}
	if base.Values[peakMB] > 10 || head.Values[peakMB] < 40 || len(f.Outlook().Flags) > 0 {
		t.Errorf("base: %v\nhead: %v\n%v", base.Values, head.Values, f.Outlook().Flags)
	}
}

func TestDuetRunsTheSidesAtOnceOnOneCPUInFoldersOfOneLength(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	// While the log exists, each side waits until both have written to it.
	meet := shellHook(`[ -e ` + log + ` ] || exit 0
echo "$HOME $(grep Cpus_allowed_list /proc/self/status | cut -f2)" >> ` + log + `
until [ "$(wc -l < ` + log + `)" -ge 2 ]; do sleep 0.01; done`)
	f := prepared(t, shellConfig, meet, meet, 0)
	if err := os.WriteFile(log, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	trials := f.run(bench.Request{Cell: cell("claude/prompt", 0), Rep: 2, Order: []result.Side{result.Base, result.Head},
		TimeOnly: true, Times: []result.Metric{cpuMS}})
	logged, _ := os.ReadFile(log)
	words := strings.Fields(string(logged))
	if len(words) != 4 || trials[0].Values[cpuMS] == 0 || trials[1].Values[cpuMS] == 0 {
		t.Fatalf("%q\n%+v", logged, trials)
	}
	if words[0] == words[2] || len(words[0]) != len(words[2]) || words[1] != words[3] || strings.ContainsAny(words[1], ",-") {
		t.Errorf("homes and CPUs: %q", words)
	}
}

func TestHookWithADaemonIsTimedInTurnAndSaysSo(t *testing.T) {
	t.Parallel()
	daemon := files{"hook.sh": "#!/bin/sh\nif grep -q SessionStart; then sleep 60 >/dev/null 2>&1 & fi\n"}
	f := prepared(t, shellConfig+"\n  settle: 100ms", daemon, daemon, 0)
	base, head := f.pair("claude/prompt", 0)
	if !result.HasFlag(f.Outlook().Flags, result.CPUInTurn) || base.Values[cpuMS] == 0 || head.Values[cpuMS] == 0 {
		t.Errorf("%v\nbase: %v\nhead: %v", f.Outlook().Flags, base.Values, head.Values)
	}
}

func TestScreenEndsEarlyOnlyIfTheUserSetNoSize(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		setting     string
		reps, early int
	}{{"", 0, 4}, {"\n  trials: 8", 0, 0}, {"", 8, 0}} {
		cfg, err := hookconfig.Suite.Parse("benchbot.yml", []byte("hook:"+shellConfig+test.setting))
		if err != nil {
			t.Fatal(err)
		}
		plan, err := hook.Definition.Plan(cfg, suite.Selection{Reps: test.reps})
		if err != nil || plan.Cells[0].Reps != 8 || plan.Cells[0].EarlyReps != test.early {
			t.Errorf("%+v: %+v, %v", test, plan.Cells[0], err)
		}
	}
}

func TestKeepingFailedTrialsGivesNoScoreToOneThatIsOnlyTimed(t *testing.T) {
	t.Parallel()
	timed := cell("claude/prompt", 0)
	f := opened(t, shellConfig, nil, shellHook(""), hook.KeepVariable+"="+t.TempDir()).prepare(timed)
	trial := f.run(bench.Request{Cell: timed, Rep: 9, Order: []result.Side{result.Head}, TimeOnly: true})[0]
	if _, scored := trial.Values[result.Fidelity]; scored || trial.Values[result.SpawnMS] == 0 {
		t.Errorf("its values are %v", trial.Values)
	}
}
