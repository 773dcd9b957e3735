package plan

import (
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// CompareLabels lets each suite decide its checks that need both sides. Each of pairs holds one label's trial.
func CompareLabels(run result.Run, pairs []result.Pair) error {
	for _, definition := range registered {
		name := definition.Name()
		for _, ofCell := range lists.GroupBy(pairs, func(pair result.Pair) result.CellID { return pair.Cell }) {
			cell := ofCell[0].Cell
			if cell.Suite != name {
				continue
			}
			if err := definition.CompareLabels(run, cell, trialsOf(ofCell, result.Base), trialsOf(ofCell, result.Head)); err != nil {
				return err
			}
		}
	}
	return nil
}

func trialsOf(pairs []result.Pair, side result.Side) (trials []*result.Trial) {
	for _, pair := range pairs {
		if trial := pair.Trial(side); trial != nil {
			trials = append(trials, trial)
		}
	}
	return trials
}
