// Calibrate prints how often the judge raises a false alarm, and how often it finds a planted change.
//
// Seeded simulations drive the real scheduler and judge. It exits 1 when a target is missed.
//
//	go run ./internal/testing/calibrate
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/benchbot/benchbot/bench/result"
)

// rates are the shares of runs in which each rule made the scenario's claim.
type rates struct {
	judge, threePercent, uTest float64
	inconclusive               float64
	cost                       float64 // model calls, against a plain A/B
}

func (s scenario) measure(runs int) rates {
	var total rates
	count := func(sum *float64, happened bool) {
		if happened {
			*sum++
		}
	}
	for seed := range uint64(runs) {
		report, inBlocks := s.simulate(seed), s.measureInBlocks(seed)
		count(&total.judge, s.claimed(report))
		count(&total.inconclusive, report.Verdict == result.Inconclusive)
		count(&total.threePercent, s.claimed(baselineReport(inBlocks, pastThreePercent)))
		count(&total.uTest, s.claimed(baselineReport(inBlocks, uTestRejects)))
		total.cost += float64(report.Usage.ModelCalls)
	}
	n, plainCalls := float64(runs), float64(2*len(models)*taskCount*taskReps*callsPerTrial)
	return rates{
		total.judge / n, total.threePercent / n, total.uTest / n, total.inconclusive / n, total.cost / (n * plainCalls),
	}
}

// meets allows the judge's rate to be off its target by slack.
func (s scenario) meets(r rates, slack float64) bool {
	within := func(value, limit, slack float64) bool { return limit == 0 || value <= limit+slack }
	return r.judge >= s.atLeast-slack && within(r.judge, s.atMost, slack) &&
		within(r.cost, s.maxCost, 0) && within(r.inconclusive, s.maxInconclusive, slack)
}

func (s scenario) target() string {
	target := fmt.Sprintf("found ≥ %.0f%%", 100*s.atLeast)
	if s.atMost > 0 {
		target = fmt.Sprintf("%s ≤ %.0f%%", s.claim, 100*s.atMost)
	}
	if s.claim == noPass {
		target = fmt.Sprintf("%s ≥ %.0f%%", s.claim, 100*s.atLeast)
	}
	if s.maxInconclusive > 0 {
		target += fmt.Sprintf(", inconclusive ≤ %.0f%%", 100*s.maxInconclusive)
	}
	if s.maxFresh > 0 {
		target += fmt.Sprintf(" on %d fresh pairs", s.maxFresh)
	}
	if s.maxCost > 0 {
		target += fmt.Sprintf(", calls ≤ %gx", s.maxCost)
	}
	return target
}

func main() {
	runs := flag.Int("runs", 1000, "simulated runs for each row")
	only := flag.String("only", "", "run only the rows whose name holds this text")
	flag.Parse()
	scenarios := slices.DeleteFunc(slices.Clone(scenarios), func(s scenario) bool { return !strings.Contains(s.name, *only) })
	debug.SetGCPercent(1000) // the heap is tiny and short-lived
	measured := make([]rates, len(scenarios))
	var workers errgroup.Group
	workers.SetLimit(runtime.NumCPU())
	for i, s := range scenarios {
		workers.Go(func() error {
			measured[i] = s.measure(*runs)
			return nil
		})
	}
	_ = workers.Wait()

	fmt.Println("| Case | Target | benchbot | ±3% rule | U test | Inconclusive | Model calls |\n|---|---|--:|--:|--:|--:|--:|")
	code := 0
	for i, s := range scenarios {
		r, missed := measured[i], ""
		if !s.meets(r, 0) {
			code, missed = 1, " (missed)"
		}
		cost := ""
		if r.cost > 0 {
			cost = fmt.Sprintf("%.2fx", r.cost)
		}
		fmt.Printf("| %s | %s%s | %.2f%% | %.0f%% | %.0f%% | %.1f%% | %s |\n",
			s.name, s.target(), missed, 100*r.judge, 100*r.threePercent, 100*r.uTest, 100*r.inconclusive, cost)
	}
	os.Exit(code)
}
