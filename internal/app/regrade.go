package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/task"
)

// ScoreChange is a trial that the graders now score differently.
type ScoreChange struct {
	Side     string // or the label
	Cell     result.CellID
	Rep      int
	Old, New float64
}

// Regraded is what Regrade found. A label has no Report.
type Regraded struct {
	Outcome
	Graded  int
	Changes []ScoreChange
	// Ungraded names tasks that neither the bot nor the config knows. Their scores stay.
	Ungraded []string
}

// Regrade grades the saved transcripts of a comparison or a label again, into a new folder. cfg may be nil.
func Regrade(from, out string, cfg *config.Readtool) (Regraded, error) {
	tasks, err := task.List(cfg)
	if err != nil {
		return Regraded{}, usage(err)
	}
	source, target := archive.Folder{Path: from}, archive.Folder{Path: out}
	if !isComparison(from) {
		source.Label, target.Label = filepath.Base(from), filepath.Base(out)
	}
	run, runErr := source.ReadRun()
	if runErr != nil && !errors.Is(runErr, fs.ErrNotExist) {
		return Regraded{}, usage(runErr)
	}
	if err := checkRegradeFolders(source, target); err != nil {
		return Regraded{}, usage(err)
	}

	regraded := Regraded{Outcome: Outcome{Dir: out}}
	fill := func(writer *archive.Writer) error {
		return source.EachPair(func(pair result.Pair) error {
			regraded.grade(pair, tasks, source.Label)
			return writer.Add(pair)
		})
	}
	if source.Label == "" {
		regraded.Outcome, err = refill(target, run, fill)
		return regraded, err
	}
	writer, err := target.Open()
	if err != nil {
		return Regraded{}, err
	}
	if err = errors.Join(fill(writer), writer.Close()); err == nil && runErr == nil {
		run.Head.Label = target.Label
		err = target.WriteRun(run)
	}
	return regraded, err
}

func checkRegradeFolders(source, target archive.Folder) error {
	if held, err := source.HasPairs(); err != nil {
		return err
	} else if !held {
		return fmt.Errorf("%s holds no trials to grade", source.Path)
	}
	if inside, err := filepath.Rel(source.Path, target.Path); err == nil && filepath.IsLocal(inside) {
		return fmt.Errorf("--out %s is within %s, which must be left alone; choose a folder beside it", target.Path, source.Path)
	}
	if held, _ := target.HasPairs(); held {
		return fmt.Errorf("%s already holds trials; choose a new --out", target.Path)
	}
	return nil
}

func (r *Regraded) grade(pair result.Pair, tasks []task.Task, label string) {
	if pair.Cell.Suite != result.Readtool {
		return
	}
	i := slices.IndexFunc(tasks, func(t task.Task) bool { return t.ID == pair.Cell.Case })
	if i < 0 {
		r.Ungraded = withoutRepeats(append(r.Ungraded, pair.Cell.Case))
		return
	}
	for _, side := range []result.Side{result.Base, result.Head} {
		trial := pair.Trial(side)
		if trial == nil || trial.Error != "" {
			continue
		}
		r.Graded++
		old, score := trial.Values[result.Accuracy], tasks[i].Score(trial, !pair.Cell.UsesModel())
		if trial.Values[result.Accuracy] = score; score != old {
			r.Changes = append(r.Changes, ScoreChange{cmp.Or(label, string(side)), pair.Cell, pair.Rep, old, score})
		}
	}
}
