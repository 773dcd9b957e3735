package surface

import (
	"context"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/internal/mcp/schema"
)

// alwaysNeeded is the name under which base's trial lists the breaks that are none.
const alwaysNeeded = "always_needed"

// RunRequired runs interface/required. Where an argument is newly required, it asks whether base ever did without it,
// since a schema that has only begun to tell the truth breaks no caller.
func (r *Runner) RunRequired(ctx context.Context, sides []*live.Side, needs func(ctx context.Context, tool, argument string) (bool, error)) ([]result.Trial, error) {
	trials, err := r.Run(ctx, RequiredCase, sides)
	if err != nil || len(sides) < 2 {
		return trials, err
	}
	at := slices.IndexFunc(sides, func(side *live.Side) bool { return side.Name == result.Base })
	base, head := live.Decode[facts](trials[at].Stored), live.Decode[facts](trials[1-at].Stored)
	var excused []string
	for _, tool := range changedKeys(base, head) {
		for _, change := range schema.Compare(live.Decode[any](base[tool]), live.Decode[any](head[tool])) {
			if change.Kind != schema.NewlyRequired || strings.ContainsAny(change.Argument, ".[") {
				continue
			}
			wasNeeded, err := needs(ctx, tool, change.Argument)
			if err != nil {
				return nil, err
			}
			if wasNeeded {
				excused = append(excused, describeChange(tool, change))
			}
		}
	}
	if len(excused) > 0 {
		trials[at].Observed = map[string][]string{alwaysNeeded: excused}
	}
	return trials, nil
}

// excuse lists the breaks that base has shown to be none.
func (c *changes) excuse(base *result.Trial) {
	for _, sentence := range base.Observed[alwaysNeeded] {
		if at := slices.Index(c.broken, sentence); at >= 0 {
			c.broken = slices.Delete(c.broken, at, at+1)
			c.listed = append(c.listed, sentence+", and no call worked without it before")
		}
	}
}
