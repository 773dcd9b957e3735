package toolcheck

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

const correctness result.Metric = "correctness"

// compareLabels decides the checks that need both sides, for a case whose sides were measured apart.
func compareLabels(run result.Run, id result.CellID, base, head []*result.Trial) error {
	filter, err := volatile.New(run.Volatile)
	if err != nil {
		return err
	}
	c, isInterface := findInterfaceCase(id.Case)
	for _, trial := range base { // only head must have a tool that works
		trial.Flags = slices.DeleteFunc(trial.Flags, func(flag result.Flag) bool { return flag.Code == result.NothingWorked })
	}
	for i := range min(len(base), len(head)) {
		if isInterface {
			c.compareTrials(base[i], head[i])
			continue
		}
		if id.Case == protocolCase {
			dropUnlessOnHead(base[i], head[i])
		}
		dropIfNeverAFileTool(base[i], head[i])
		mirrorObjections(base[i], head[i])
	}
	if strings.HasPrefix(id.Case, scriptPrefix) {
		return compareScriptLabels(id.Case, base, head, newLessons(filter))
	}
	return nil
}

func compareScriptLabels(id string, base, head []*result.Trial, varying lessons) error {
	for _, trials := range [][]*result.Trial{base, head} {
		for i := 1; i < len(trials); i++ {
			varying.learn(trials[0], trials[i])
		}
	}
	for i := range min(len(base), len(head)) {
		if err := checkToolsExist(id, *base[i], *head[i]); err != nil {
			return err
		}
		for _, trial := range []*result.Trial{base[i], head[i]} { // a tool that only one side has is new, or gone
			trial.Flags = slices.DeleteFunc(trial.Flags, func(flag result.Flag) bool { return flag.Cause == lacksTool })
		}
		first, second := recordOf(base[i]).Ran, recordOf(head[i]).Ran
		for step := 0; stepAt(base[i], &step) != nil && stepAt(head[i], &step) != nil; step++ {
			before, after := stepAt(base[i], &step), stepAt(head[i], &step)
			before.Text, after.Text = volatile.HideClocks(before.Text, after.Text, first, second)
		}
		if !judgeSame(base[i], head[i], varying) {
			head[i].Values = map[result.Metric]float64{correctness: sharePassed(head[i].Checks)}
		}
	}
	return nil
}

func sharePassed(checks []result.Check) float64 {
	passed := 0.0
	for _, check := range checks {
		if check.Passed {
			passed++
		}
	}
	return passed / float64(len(checks))
}
