package toolcheck

import (
	"strings"

	"github.com/benchbot/benchbot/bench/internal/volatile"
	"github.com/benchbot/benchbot/bench/result"
)

const correctness result.Metric = "correctness"

// compareLabels decides the checks that need both sides, for a case whose sides were measured apart.
func compareLabels(run result.Run, id result.CellID, base, head []*result.Trial) error {
	filter, err := volatile.New(run.Volatile)
	if err != nil {
		return err
	}
	isScript := strings.HasPrefix(id.Case, scriptPrefix)
	for _, trials := range [][]*result.Trial{base, head} {
		for i := 1; isScript && i < len(trials); i++ {
			learnVolatile(filter, trials[0], trials[i])
		}
	}
	c, isInterface := findInterfaceCase(id.Case)
	for i := range min(len(base), len(head)) {
		if isInterface {
			c.compareTrials(base[i], head[i])
			continue
		}
		if id.Case == protocolCase {
			dropUnlessOnHead(base[i], head[i])
		}
		mirrorObjections(base[i], head[i])
		if isScript && !judgeSame(base[i], head[i], filter) {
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
