package toolcheck

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/protocol"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

const suiteName = "toolcheck"

//go:embed suite.json
var description []byte

// Definition registers the suite with the bot. Other programs call Open.
var Definition = suite.Definition{
	Description: description,
	Config:      toolcheckconfig.Suite,
	Plan:        plan,
	Open:        func(setup subject.Setup) (suite.Instance, error) { return New(setup) },
	OldLabels:   compareLabels,
}

// Open prepares the suite of a benchbot.yml on two folders, and returns the run to measure.
// The folders must be built already: the config's build is not run. The caller must call Close.
func Open(ctx context.Context, config []byte, base, head string) (bench.SuiteCloser, result.Run, error) {
	return Definition.OpenFolders(ctx, config, base, head)
}

// caseNames lists the interface cases first, since a fault there often explains the others.
func caseNames(own *toolcheckconfig.Section) []string {
	names := []string{startsCase, protocolCase}
	for _, c := range interfaceCases {
		names = append(names, c.id)
	}
	for _, script := range own.Scripts {
		names = append(names, scriptPrefix+script.ID)
	}
	names = append(names, slices.Sorted(maps.Keys(placements))...)
	for _, c := range files.Cases() {
		names = append(names, c.ID)
	}
	return names
}

func plan(cfg *config.Config, selection suite.Selection) (suite.Plan, error) {
	own := toolcheckconfig.Of(cfg)
	p := suite.Plan{OwnCases: map[string]string{}, OwnChecks: maps.Clone(files.CheckSentences())}
	for _, c := range protocol.Checks.Checks() {
		p.OwnChecks[c.Name] = c.Sentence
	}
	for _, script := range own.Scripts {
		tools := lists.Keys(script.Calls, func(call toolcheckconfig.ScriptCall) string { return call.Tool })
		p.OwnCases[scriptPrefix+script.ID] = "Calling " + strings.Join(tools, ", then ")
	}
	for _, c := range files.Cases() {
		p.OwnCases[c.ID] = c.Sentence
	}
	names := caseNames(own)
	for _, pattern := range own.Skip {
		matches := func(name string) bool { return config.MatchesCase(pattern, name) }
		if !slices.ContainsFunc(names, matches) && !strings.HasPrefix(pattern, callsPrefix) {
			advice := suite.AdviseCase(pattern, append(names, callsPrefix+"*"))
			return suite.Plan{}, fmt.Errorf("toolcheck.skip: %q matches no case; %s", pattern, advice)
		}
	}
	if isInterfaceOnly(own) {
		p.Flags = []result.Flag{{Code: result.InterfaceOnly, Message: "the config skips calls/*, so no tool had to work"}}
	}
	kept := slices.DeleteFunc(names, func(name string) bool { return skips(own, name) })
	for _, name := range kept {
		id := result.CellID{Suite: suiteName, Case: name}
		p.Cells = append(p.Cells, result.PlannedCell{CellID: id, Reps: repsOf(cfg, selection)})
	}
	return p, nil
}

// repsOf applies --reps in full only where it is meant for this suite. Beside readtool it is meant for
// the tasks, and hundreds of repetitions of a thousand exact cases would only waste hours.
func repsOf(cfg *config.Config, selection suite.Selection) int {
	const mostBesideTasks = 3
	reps := cmp.Or(selection.Reps, 1)
	switch {
	case readtoolconfig.Of(cfg) == nil || len(selection.Tasks) > 0:
		return reps
	case len(selection.Grid) > 0: // a sweep has every case once for each setting
		return 1
	default:
		return min(reps, mostBesideTasks)
	}
}
