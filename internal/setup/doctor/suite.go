package doctor

import (
	"context"
	"os"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/suite"
)

// checkSuite tries the first case of a suite that has no steps of its own here, so that none goes unchecked.
func (e *examination) checkSuite(ctx context.Context, definition suite.Definition) {
	name := definition.Name()
	plan, err := definition.Plan(e.config, suite.Selection{})
	if err != nil {
		e.fail(name, err.Error(), "Correct the "+name+" section.")
		return
	}
	if plan.Provider != "" && !e.options.CallModels {
		e.note(name, "it calls a model, so only --call-models tries it")
		return
	}
	first := slices.IndexFunc(plan.Cells, func(cell result.PlannedCell) bool { return !plan.Optional[cell.CellID] && !cell.Family })
	if first < 0 {
		e.warn(name, "it has no case to run", "Check what the "+name+" section skips.")
		return
	}
	cell := plan.Cells[first].CellID
	trial, err := e.tryCell(ctx, definition, cell)
	if err != nil {
		trial.Error = err.Error()
	}
	switch fault := firstFault(trial); {
	case trial.Error != "":
		e.fail(name, cell.Case+": "+fault, "Correct the "+name+" section, or the program that it names.")
	case fault != "":
		e.warn(name, cell.Case+": "+fault, "Correct the program. A check that fails on both sides catches nothing.")
	default:
		e.pass(name, cell.Case+" ran, and failed no check")
	}
}

// tryCell opens the suite, and runs one trial of the cell.
func (e *examination) tryCell(ctx context.Context, definition suite.Definition, cell result.CellID) (result.Trial, error) {
	// A comparison gives each suite a folder that exists, and here the last suite removed it as it closed.
	if err := os.MkdirAll(e.setup.Scratch, 0o755); err != nil {
		return result.Trial{}, err
	}
	opened, err := definition.Start(e.setup)
	if err != nil {
		return result.Trial{}, err
	}
	defer opened.Close()
	if err := opened.Prepare(ctx, []result.CellID{cell}); err != nil {
		return result.Trial{}, err
	}
	return runOnce(ctx, opened, cell)
}
