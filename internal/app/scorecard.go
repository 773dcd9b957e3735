package app

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/app/scorecard"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/summary"
)

// SetSideBySide makes the scorecard of saved labels, each a name under results/ or a folder's path.
// It returns the folder that it wrote the scorecard to.
func SetSideBySide(ctx context.Context, console Console, names []string, out string) (*result.Scorecard, string, error) {
	root := console.root(ctx)
	card := &result.Scorecard{Format: result.Format, Command: "bot report --side-by-side --labels"}
	var described result.Run
	var labels []scorecard.Label
	for _, name := range names {
		folder, err := archive.FindLabel(root, name, console.Abs(name))
		if err != nil {
			return nil, "", exit.Usage(err)
		}
		title, saved := describeLabel(folder)
		label, err := readLabel(folder, saved)
		if err != nil {
			return nil, "", exit.Usage(err)
		}
		labels = append(labels, label)
		card.Command += " " + plan.ShellWord(name)
		card.Labels = append(card.Labels, result.Revision{Label: title, SHA: saved.Head.SHA})
		if saved.Error != "" || result.IsPartial(saved.Flags) {
			card.Flags = append(card.Flags, result.Flag{Code: result.CutShort,
				Message: fmt.Sprintf("label %q was not measured to the end; bot run --label resumes it", title)})
		}
		folder.AddSuites(&described)
	}
	tellApart(card.Labels, names)
	card.Suites = described.Suites.WithFormat1()
	dropUnlikeCosts(labels, card.Suites)
	var err error
	card.Rows, err = scorecard.Rows(card.Suites, labels)
	if err != nil {
		return nil, "", exit.Usage(err)
	}

	dir, err := console.ReportDir(out, root)
	if err != nil {
		return nil, "", err
	}
	return card, dir, archive.WriteScorecard(dir, card, summary.ScorecardMarkdown(card), summary.ScorecardHTML(card))
}

// describeLabel returns a column's title and its run. One side of a comparison is named after the comparison's folder.
func describeLabel(folder archive.Folder) (string, result.Run) {
	parent, side := filepath.Dir(folder.Path), result.Side(filepath.Base(folder.Path))
	if side != result.Base && side != result.Head || !archive.IsComparison(parent) {
		saved, _ := folder.ReadRun() // a label from another tool has none
		return folder.Label, saved
	}
	saved, _ := archive.Folder{Path: parent}.ReadRun() // IsComparison has read it
	if side == result.Head {
		return filepath.Base(parent), saved
	}
	saved.Head = saved.Base
	return filepath.Base(parent) + " (base)", saved
}

// tellApart titles columns by the names as they were given, where two titles would be the same.
func tellApart(columns []result.Revision, names []string) {
	counts := map[string]int{}
	for _, column := range columns {
		counts[column.Label]++
	}
	for i := range columns {
		if counts[columns[i].Label] > 1 {
			columns[i].Label = names[i]
		}
	}
}

func readLabel(folder archive.Folder, saved result.Run) (scorecard.Label, error) {
	label := scorecard.Label{Trials: map[result.CellID][]*result.Trial{}}
	for _, cell := range saved.Cells {
		label.Cells = append(label.Cells, cell.CellID)
	}
	err := folder.EachPair(func(pair result.Pair) error {
		scorecard.Shorten(pair.Head)
		label.Cells = append(label.Cells, pair.Cell)
		label.Trials[pair.Cell] = append(label.Trials[pair.Cell], pair.Head)
		return nil
	})
	return label, err
}

// dropUnlikeCosts leaves out the costs that the labels counted in different ways.
func dropUnlikeCosts(labels []scorecard.Label, suites result.Suites) {
	trialsOf := map[result.CellID][]*result.Trial{}
	for _, label := range labels {
		for cell, trials := range label.Trials {
			trialsOf[cell] = append(trialsOf[cell], trials...)
		}
	}
	for cell, trials := range trialsOf {
		suite, _ := suites.Find(cell.Suite) // one with no description has no costs
		for i, kept := range suite.Comparable(cell.Variant, trials) {
			*trials[i] = *kept
		}
	}
}
