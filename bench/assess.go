package bench

import (
	"fmt"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// assessment is the state of one deciding metric of one cell.
type assessment struct {
	cell   *cell
	sample sample
	exact  bool
	// status is Better, Worse or Unknown once the procedure has decided, and otherwise empty.
	status result.Status
	change change // behind a Better or Worse
	note   string // behind an Unknown
	// pValue and alpha are those of the last test, if there was one.
	pValue, alpha *float64
}

func (a *assessment) leaveUnknown(format string, args ...any) {
	a.status, a.note = result.Unknown, fmt.Sprintf(format, args...)
}

// assess replays the whole procedure on the pairs so far. It gives what is known and
// what is still wanted, so the scheduler, a resumed run and the judge cannot disagree.
func assess(run result.Run, pairs []result.Pair) []*cell {
	return assessTogether(run, assessAlone(cellsOf(run, pairs)))
}

// assessAlone works out what each cell's own pairs show. That holds until the cell gets another pair.
func assessAlone(cells []*cell) []*cell {
	for _, c := range cells {
		switch {
		case c.assessments != nil:
		case c.suite.Scripted:
			c.assessScripted()
		default:
			c.screen()
		}
	}
	return cells
}

// assessTogether takes the steps that depend on other cells: confirmation, echoes and retests.
// It works on copies, so that the scheduler can keep what assessAlone gave it.
func assessTogether(run result.Run, alone []*cell) []*cell {
	cells := make([]*cell, len(alone))
	var sampled []*cell
	for i, c := range alone {
		cells[i] = c.clone()
		if !c.suite.Scripted {
			sampled = append(sampled, cells[i])
		}
	}
	// Each family is confirmed apart from the others, so none waits on a missing shard or a spent budget.
	type family struct {
		shard     int
		usesModel bool
	}
	for _, members := range lists.GroupBy(sampled, func(c *cell) family { return family{c.Shard, c.usesModel} }) {
		confirmFamily(members, alphaFor(run, members[0].usesModel))
	}
	type shardOfSuite struct {
		shard int
		suite result.CellID
	}
	suites := lists.GroupBy(cells, func(c *cell) shardOfSuite { return shardOfSuite{c.Shard, suiteOf(c)} })
	for _, suite := range suites {
		spareEchoes(suite)
	}
	// Retests wait for the whole shard. One suite's repeats hold back another's confirmation, whose numbers they would take.
	busy := map[int]bool{}
	for _, c := range cells {
		busy[c.Shard] = busy[c.Shard] || len(c.wanted) > 0
	}
	for _, suite := range suites {
		if !busy[suite[0].Shard] {
			wantRetests(suite)
		}
	}
	return cells
}

// clone copies all that assessTogether changes.
func (c *cell) clone() *cell {
	copied := *c
	copied.wanted, copied.assessments = slices.Clip(c.wanted), slices.Clone(c.assessments)
	for i, a := range c.assessments {
		copied.assessments[i] = new(*a)
		copied.assessments[i].cell = &copied
	}
	return &copied
}

// alphaFor is the significance level of one shard's model cells, or of its other cells.
func alphaFor(run result.Run, forModels bool) float64 {
	shards, mixed := 1, false
	for _, planned := range run.Cells {
		shards = max(shards, planned.Shard)
		suite, _ := run.Suites.Find(planned.Suite)
		mixed = mixed || !suite.IsScripted(planned.Case) && suite.UsesModel(planned.Variant) != forModels
	}
	alpha := cellAlpha / float64(shards)
	switch {
	case !mixed:
		return alpha
	case forModels:
		return alpha * modelShare
	default:
		return alpha * (1 - modelShare)
	}
}
