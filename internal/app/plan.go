package app

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/task"
)

// plan is what a config and a selection come to.
type plan struct {
	config   *config.Config // with the selection applied
	settings []setting
	cells    []result.PlannedCell
	flags    []result.Flag
}

// Plan lists the cells that a run would measure, dealt out to that many shards. 0 is no sharding.
func Plan(cfg *config.Config, selection Selection, shards int) ([]result.PlannedCell, error) {
	p, err := makePlan(cfg, selection, shards)
	return p.cells, err
}

func makePlan(original *config.Config, selection Selection, shards int) (p plan, err error) {
	if p.config, err = selection.apply(original); err != nil {
		return plan{}, err
	}
	if p.settings, err = selection.settings(); err != nil {
		return plan{}, err
	}
	cells, err := cellsOf(p.config, selection.Tasks)
	if err != nil {
		return plan{}, err
	}
	for _, setting := range p.settings {
		for _, cell := range cells {
			if cell.Setting = setting.name; shards > 0 {
				cell.Shard = len(p.cells)%shards + 1
			}
			p.cells = append(p.cells, cell)
		}
	}
	switch {
	case len(p.cells) == 0:
		return plan{}, usagef("there is nothing to measure: every event is skipped")
	case shards > min(len(p.cells), result.MaxShards):
		return plan{}, usagef("%d shards are too many: the limit is %d, and there are %d cells", shards, result.MaxShards, len(p.cells))
	}
	if p.config.RevUnused() {
		p.flags = append(p.flags, result.Flag{Code: result.RevUnused,
			Message: "a suite's command never names $REV, so both sides may be running the same program"})
	}
	if selection.SkipModels && p.config.Readtool != nil {
		skipped := slices.DeleteFunc(slices.Clone(selection.models(original)), func(model string) bool { return model == result.Probe })
		if len(skipped) > 0 {
			p.flags = append(p.flags, result.Flag{Code: result.ModelsSkipped,
				Message: "this run has no keys, so the models were skipped: " + strings.Join(skipped, ", ")})
		}
	}
	return p, usage(result.Run{Format: result.Format, Cells: p.cells}.Check())
}

// cellsOf lists the cases that the patterns name, in every variant. No pattern names the usual ones.
func cellsOf(cfg *config.Config, patterns []string) ([]result.PlannedCell, error) {
	var cells []result.PlannedCell
	var cases []string
	add := func(id result.CellID, reps int, usual bool) {
		cases = append(cases, id.Case)
		if len(patterns) == 0 && usual || slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, id.Case) }) {
			cells = append(cells, result.PlannedCell{CellID: id, Reps: reps})
		}
	}
	if readtool := cfg.Readtool; readtool != nil {
		tasks, err := task.List(readtool)
		if err != nil {
			return nil, usage(err)
		}
		for _, model := range readtool.Models {
			for _, t := range tasks {
				add(result.CellID{Suite: result.Readtool, Case: t.ID, Variant: model}, readtool.Reps, !t.ProbeOnly || model == result.Probe)
			}
		}
	}
	if cfg.Hook != nil {
		for _, rows := range cfg.Hook.Scales {
			for _, event := range hook.Cases(cfg.Hook) {
				add(result.CellID{Suite: result.Hook, Case: event, Variant: strconv.Itoa(rows)}, cfg.Hook.Trials, true)
			}
		}
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(cases, func(name string) bool { return matches(pattern, name) }) {
			return nil, usagef("unknown task %q; choose from %s", pattern, strings.Join(withoutRepeats(cases), ", "))
		}
	}
	return cells, nil
}

func matches(pattern, name string) bool {
	matched, _ := doublestar.Match(pattern, name) // a bad pattern matches nothing, and is reported as that
	return matched || pattern == name
}
