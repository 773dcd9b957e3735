package readtool

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
	"github.com/benchbot/benchbot/internal/task"
)

//go:embed suite.json
var description []byte

// Definition registers the suite with the bot. Other programs call Open.
var Definition = suite.Definition{
	Description: description,
	Config:      readtoolconfig.Suite,
	Plan:        plan,
	Open:        func(setup subject.Setup) (suite.Instance, error) { return newInstance(setup) },
}

// Open prepares the suite of a benchbot.yml on two folders, and returns the run to measure.
// The folders must be built already: the config's build is not run. The caller must call Close.
func Open(ctx context.Context, config []byte, base, head string) (bench.SuiteCloser, result.Run, error) {
	return Definition.OpenFolders(ctx, config, base, head)
}

func usesModel(cell result.CellID) bool { return cell.Variant != result.Probe }

func plan(cfg *config.Config, selection suite.Selection) (suite.Plan, error) {
	flags, err := applySelection(cfg, selection)
	if err != nil {
		return suite.Plan{}, err
	}
	own := readtoolconfig.Of(cfg)
	tasks, err := task.List(own)
	if err != nil {
		return suite.Plan{}, err
	}
	p := suite.Plan{Optional: map[result.CellID]bool{}, Flags: flags, Provider: own.Provider, Parallel: own.Parallel}
	p.OwnCases = map[string]string{}
	for _, t := range own.Tasks {
		p.OwnCases[t.ID] = t.Prompt
	}
	for _, model := range own.Models {
		for _, t := range tasks {
			id := result.CellID{Suite: result.Readtool, Case: t.ID, Variant: model}
			p.Cells = append(p.Cells, result.PlannedCell{CellID: id, Reps: own.Reps})
			p.Optional[id] = t.ProbeOnly && usesModel(id)
		}
	}
	return p, nil
}

func applySelection(cfg *config.Config, selection suite.Selection) (flags []result.Flag, err error) {
	own := readtoolconfig.Of(cfg)
	if selection.Provider != "" {
		if _, err := cfg.ResolveProvider(selection.Provider); err != nil {
			return nil, err
		}
		own.Provider = selection.Provider
	}
	own.Reps = cmp.Or(selection.Reps, own.Reps)
	own.Share = own.Share && !selection.NoShare
	if len(selection.Models) > 0 {
		own.Models = lists.Unique(selection.Models)
	}
	if selection.SkipModels {
		skipped := slices.DeleteFunc(own.Models, func(model string) bool { return model == result.Probe })
		if len(skipped) > 0 {
			message := "this run has no keys, so the models were skipped: " + strings.Join(skipped, ", ")
			flags = append(flags, result.Flag{Code: result.ModelsSkipped, Message: message})
		}
		own.Models = []string{result.Probe}
	}
	return flags, checkModelNames(own.Models)
}

func checkModelNames(models []string) error {
	folders := map[string]string{}
	for _, model := range models {
		folder := strings.ToLower(result.ModelSlug(model)) // folder names ignore case on macOS
		if strings.Trim(folder, ". ") == "" || strings.ContainsAny(model, " \t\r\n") {
			return fmt.Errorf("%q is not a model's name", model)
		}
		if other, taken := folders[folder]; taken {
			return fmt.Errorf("models %q and %q would share the results folder %s; run them apart", other, model, folder)
		}
		folders[folder] = model
	}
	return nil
}
