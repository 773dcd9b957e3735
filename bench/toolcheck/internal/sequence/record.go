package sequence

import (
	"fmt"
	"maps"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// record is what a script's trial stores beside its checks.
type record struct {
	// Worked says that one of its calls did.
	Worked bool `json:"worked,omitempty"`
	// Lacking has advice for each tool that it names and the subject lacks.
	Lacking map[string]string `json:"lacking,omitempty"`
	// Digests stands in, by step, for each result that must be base's and is too long to store whole.
	Digests map[int]string `json:"digests,omitempty"`
	// Lessons is what has varied on this side, if it has ever run the script twice for one trial.
	Lessons *lessons `json:"lessons,omitempty"`
}

// Vocabulary has the words by which a record is read.
var Vocabulary = plainjson.Keys[record]()

// run is a script's trial, read back. Its checks are the trial's own, and not a copy.
type run struct {
	record
	ran    volatile.Span
	checks check.List
	steps  []result.Step
}

func runOf(trial *result.Trial) run {
	r := run{record: live.Decode[record](trial.Stored), ran: volatile.Span(trial.Ran), checks: trial.Checks}
	if trial.Transcript != nil {
		r.steps = trial.Transcript.Steps
	}
	return r
}

func runsOf(trials []*result.Trial) (runs []run) {
	for _, trial := range trials {
		runs = append(runs, runOf(trial))
	}
	return runs
}

// answer is the result of one call in one run.
type answer struct {
	step               int
	tool, text, digest string
	ran                volatile.Span
}

func (r run) answer(step int) answer {
	return answer{step: step, tool: r.steps[step].Tool, text: r.steps[step].FullText(), digest: r.Digests[step], ran: r.ran}
}

// ShowsAWorkingTool reports whether a call worked in a script's trial.
func ShowsAWorkingTool(trial *result.Trial) bool { return runOf(trial).Worked }

// lacksTool is the cause of the flag on a trial whose script names a tool that the subject lacks.
const lacksTool = "a script names a tool that is not offered"

// requireTools refuses a script that names a tool which the subject lacks in each of the runs.
func requireTools(id string, runs ...run) error {
	lacking := runs[0].Lacking
	for _, tool := range slices.Sorted(maps.Keys(lacking)) {
		if !slices.ContainsFunc(runs, func(r run) bool { return r.Lacking[tool] == "" }) {
			return fmt.Errorf("%s: %s has %q; %s", lacksTool, id, tool, lacking[tool])
		}
	}
	return nil
}
