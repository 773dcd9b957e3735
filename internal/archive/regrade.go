package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/lists"
)

// ScoreChange is a trial that the graders now score differently.
type ScoreChange struct {
	Side     string // or the label
	Cell     result.CellID
	Rep      int
	Old, New float64
}

// Regraded is what Regrade found.
type Regraded struct {
	Graded  int
	Changes []ScoreChange
	// Ungraded names the cases that the grader does not know. Their scores stay.
	Ungraded []string
}

// Grader scores a trial by its transcript. It is false for a case that it does not know.
type Grader func(cell result.CellID, trial *result.Trial) (score float64, ok bool)

// Regrade grades the saved transcripts of a comparison or a label again, into a new folder.
func Regrade(from, out string, grader Grader) (regraded Regraded, err error) {
	source, target := Folder{Path: from}, Folder{Path: out}
	if !IsComparison(from) {
		source.Label, target.Label = filepath.Base(from), filepath.Base(out)
	}
	run, err := source.ReadRun()
	hasRun := err == nil
	if !hasRun && !errors.Is(err, fs.ErrNotExist) {
		return regraded, exit.Usage(err)
	}
	if err := checkRegradeFolders(source, target); err != nil {
		return regraded, exit.Usage(err)
	}
	suites := source.Suites()
	writer, err := target.Open(suites)
	if err != nil {
		return regraded, exit.Usage(err)
	}
	err = source.EachPair(func(pair result.Pair) error {
		if suite, _ := suites.Find(pair.Cell.Suite); suite.Transcripts {
			regraded.grade(pair, suite.Score, grader, source.Label)
		}
		return writer.Add(pair)
	})
	err = errors.Join(err, writer.Close())
	if err != nil || !hasRun {
		return regraded, err
	}
	run.Head.Label = target.Label
	return regraded, target.WriteRun(run)
}

func checkRegradeFolders(source, target Folder) error {
	if held, err := source.HasPairs(); err != nil {
		return err
	} else if !held {
		return fmt.Errorf("%s holds no trials to grade", source.Path)
	}
	if inside, err := filepath.Rel(source.Path, target.Path); err == nil && filepath.IsLocal(inside) {
		return fmt.Errorf("--out %s is within %s, which must be left alone; choose a folder beside it",
			target.Path, source.Path)
	}
	if held, _ := target.HasPairs(); held {
		return fmt.Errorf("%s already holds trials; choose a new --out", target.Path)
	}
	return target.CheckFree()
}

func (r *Regraded) grade(pair result.Pair, metric result.Metric, grader Grader, label string) {
	for _, side := range []result.Side{result.Base, result.Head} {
		trial := pair.Trial(side)
		if trial == nil || result.HasFlag(trial.Flags, result.TranscriptDropped) {
			continue
		}
		score, known := grader(pair.Cell, trial)
		if !known {
			r.Ungraded = lists.Unique(append(r.Ungraded, pair.Cell.Case))
		} else if trial.Error == "" {
			r.Graded++
			if old := trial.Values[metric]; score != old {
				r.Changes = append(r.Changes, ScoreChange{cmp.Or(label, string(side)), pair.Cell, pair.Rep, old, score})
			}
			trial.Values[metric] = score
		}
	}
}
