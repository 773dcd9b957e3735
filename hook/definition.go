package hook

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

//go:embed suite.json
var description []byte

// Definition registers the suite with the bot. Other programs call Open.
var Definition = suite.Definition{
	Description: description,
	Plan:        plan,
	Open:        func(setup subject.Setup) (suite.Instance, error) { return New(setup) },
}

// Open prepares the suite of a benchbot.yml on two folders, and returns the run to measure.
// The folders must be built already: the config's build is not run. The caller must call Close.
func Open(ctx context.Context, config []byte, base, head string) (*Suite, result.Run, error) {
	instance, run, err := Definition.OpenFolders(ctx, config, base, head)
	opened, _ := instance.(*Suite)
	return opened, run, err
}

const maxRows = 10_000_000

func plan(cfg *config.Config, selection suite.Selection) (p suite.Plan, err error) {
	own := cfg.Hook
	own.Trials = cmp.Or(selection.Reps, own.Trials)
	if scales := selection.Scales; len(scales) > 0 {
		if slices.Min(scales) < 1 || slices.Max(scales) > maxRows {
			return p, fmt.Errorf("corpus sizes are %v; each must be from 1 to %d rows", scales, maxRows)
		}
		own.Scales = slices.Compact(slices.Sorted(slices.Values(scales)))
	}
	p.OwnCases = map[string]string{}
	for _, event := range own.Events {
		p.OwnCases[event.ID] = fmt.Sprint("Handling an event of type ", event.Payload["hook_event_name"])
	}
	cases := Cases(own)
	for _, rows := range own.Scales {
		for _, name := range cases {
			id := result.CellID{Suite: result.Hook, Case: name, Variant: strconv.Itoa(rows)}
			p.Cells = append(p.Cells, result.PlannedCell{CellID: id, Reps: own.Trials})
		}
	}
	return p, nil
}
