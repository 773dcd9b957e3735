// Package suite says what a built-in suite provides. Package plan has the list of them.
package suite

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
)

// Definition is a suite before it has a subject.
type Definition struct {
	// Description is its result.SuiteSpec, as JSON. The name there is also its key in the config.
	Description []byte
	// Plan applies the selection to the suite's own section of cfg, and says what that would measure.
	Plan func(cfg *config.Config, selection Selection) (Plan, error)
	// Open starts nothing.
	Open func(subject.Setup) (Instance, error)
}

// Spec returns the suite's description, with the user's own cases.
func (d Definition) Spec(ownCases map[string]string) result.SuiteSpec {
	spec := result.SuiteSpec{Cases: map[string]string{}}
	if err := json.Unmarshal(d.Description, &spec); err != nil {
		panic(err) // the text is fixed at build time
	}
	maps.Copy(spec.Cases, ownCases)
	return spec
}

// Name returns the suite's name.
func (d Definition) Name() string { return gjson.GetBytes(d.Description, "name").Str }

// Instance is a suite that is open on two built sides, or on one.
type Instance interface {
	Prepare(ctx context.Context, cells []result.CellID) error
	bench.Suite
	Close() error
}

// Plan is one suite's part of a run.
type Plan struct {
	Cells []result.PlannedCell
	// Optional cells run only when a selection names their case.
	Optional map[result.CellID]bool
	// OwnCases says what each of the user's own cases tests.
	OwnCases map[string]string
	Flags    []result.Flag
	// Provider and Parallel are for a suite that calls models.
	Provider string
	Parallel int
}

// Selection narrows or alters what the config would measure. The zero value is a full run.
type Selection struct {
	Suites   []string
	Tasks    []string // cases of any suite, by name or glob
	Models   []string
	Provider string
	Reps     int
	Scales   []int
	Grid     []string // each like "TOKENIZER=dict,chars"
	NoShare  bool
	// SkipModels runs the probe in place of the models, for a run that has no keys. It is no filter.
	SkipModels bool
}

// DropUnhandled takes the cases that neither side handles out of the run, if the instance names any.
func DropUnhandled(run *result.Run, name string, instance Instance) {
	partial, ok := instance.(interface{ Unhandled() []string })
	if !ok || len(partial.Unhandled()) == 0 {
		return
	}
	cases := partial.Unhandled()
	run.Cells = slices.DeleteFunc(slices.Clone(run.Cells), func(cell result.PlannedCell) bool {
		return cell.Suite == name && slices.Contains(cases, cell.Case)
	})
	flag := result.Flag{Code: result.EventsSkipped, Message: "no handler is registered for " + strings.Join(cases, ", ")}
	if !slices.Contains(run.Flags, flag) {
		run.Flags = append(run.Flags, flag)
	}
}
