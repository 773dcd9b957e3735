package archive

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
)

const (
	resultsDir = "results"
	reportsDir = "reports" // within resultsDir, so no label can have this name
)

var labelName = lazy.Pattern(`^\w[\w.+@-]*$`)

// LabelFolder is where a label is saved below a repository's root.
func LabelFolder(root, name string) (Folder, error) {
	if !labelName().MatchString(name) || name == reportsDir {
		return Folder{}, exit.Usagef("label %q must be letters, digits and ._+@- and cannot be %q", name, reportsDir)
	}
	return Folder{Path: filepath.Join(root, resultsDir, name), Label: name}, nil
}

// FindLabel looks for a label's trials by its name below the root, and then at the path.
func FindLabel(root, name, path string) (Folder, error) {
	results := filepath.Join(root, resultsDir)
	for _, dir := range []string{filepath.Join(results, name), path} {
		folder := Folder{Path: dir, Label: filepath.Base(name)}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() || name == "" {
			continue
		}
		if IsComparison(dir) {
			return folder, fmt.Errorf("%s is a comparison, not a label; name its base or head folder", dir)
		}
		if held, err := folder.HasPairs(); err != nil || held {
			return folder, err
		}
	}
	var saved []string
	entries, _ := os.ReadDir(results)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != reportsDir && entry.Name() != name {
			saved = append(saved, entry.Name())
		}
	}
	return Folder{}, fmt.Errorf("label %q has no rep files under %s; the labels there are %v; save one with bot run --label",
		name, results, saved)
}

// IsComparison reports whether the folder holds two sides.
func IsComparison(dir string) bool {
	run, err := Folder{Path: dir}.ReadRun()
	return err == nil && run.Head.Label == ""
}

// AddSuites adds the folder's stored descriptions to the run, for the suites that the run has none of.
func (f Folder) AddSuites(run *result.Run) {
	for _, saved := range f.storedSuites() {
		if !slices.ContainsFunc(run.Suites, func(s result.SuiteSpec) bool { return s.Name == saved.Name }) {
			run.Suites = append(run.Suites, saved)
		}
	}
}

// Labels is two labels, read as the sides of one run.
type Labels struct {
	Run   result.Run
	Pairs []result.Pair // each with one side's trial
	// Samples has each cell's first usable trials.
	Samples map[result.CellID]*result.Pair
	// unhandled is each side's result.Run.Unhandled.
	unhandled map[result.Side]map[string][]string
	// wholeBase has base's descriptions if it was measured in full, so that a family's member which it lacks is new.
	wholeBase result.Suites
}

// trialsWithText is how many of a cell's trials keep their transcripts. Two show what is volatile.
const trialsWithText = 2

// Read adds a label's trials as that side. Base is read first.
func (l *Labels) Read(side result.Side, folder Folder) error {
	revision := &l.Run.Base
	if side == result.Head {
		revision = &l.Run.Head
	}
	saved, _ := folder.ReadRun() // a label from another tool has none
	*revision = result.Revision{Label: folder.Label, SHA: saved.Head.SHA}
	folder.AddSuites(&l.Run)
	l.Run.Volatile = lists.Unique(append(l.Run.Volatile, saved.Volatile...))
	l.Run.Narrowed = l.Run.Narrowed || saved.Narrowed
	if saved.Error != "" || result.IsPartial(saved.Flags) {
		l.Run.Flags = append(l.Run.Flags, result.Flag{Code: result.CutShort,
			Message: fmt.Sprintf("label %q was not measured to the end; bot run --label resumes it", folder.Label)})
	} else if side == result.Base && !saved.Narrowed && !result.HasFlag(saved.Flags, result.Uncontained) {
		l.wholeBase = saved.Suites
	}
	for _, flag := range saved.Flags {
		if (flag.Code == result.InterfaceOnly || flag.Code == result.Uncontained) && side == result.Head {
			l.Run.Flags = append(l.Run.Flags, flag)
		}
	}
	if l.unhandled == nil {
		l.unhandled = map[result.Side]map[string][]string{}
	}
	l.unhandled[side] = saved.Unhandled
	suites, withText := folder.Suites(), map[result.CellID]int{}
	err := folder.EachPair(func(saved result.Pair) error {
		pair := result.Pair{Cell: saved.Cell, Rep: saved.Rep, Phase: result.Screen}
		pair.SetTrial(side, saved.Head)
		l.Pairs = append(l.Pairs, pair)
		if l.Samples[pair.Cell] == nil {
			l.Samples[pair.Cell] = &result.Pair{Cell: pair.Cell, Rep: 1}
		}
		if sample := l.Samples[pair.Cell]; sample.Trial(side) == nil && !pair.HasProviderFault() {
			sample.SetTrial(side, saved.Head)
		}
		// A scripted suite's texts are short, and it compares the sides by them.
		suite, _ := suites.Find(pair.Cell.Suite)
		if pair.HasProviderFault() || withText[pair.Cell] == trialsWithText && !suite.Scripted {
			pair.DropText()
		} else {
			withText[pair.Cell]++
		}
		return nil
	})
	if side == result.Head {
		l.Run.Suites = l.Run.Suites.WithFormat1() // last, so that either label's own description comes first
		l.addBlanks()
	}
	return err
}

// addBlanks gives a side blank trials where it is known to lack a case that the other side measured.
// The suite then fills them in.
func (l *Labels) addBlanks() {
	for _, side := range []result.Side{result.Base, result.Head} {
		measured := map[result.CellID]bool{} // by cell and by total, since a label may lack a corpus size or a setting
		for _, pair := range l.Pairs {
			if pair.Trial(side) != nil {
				measured[pair.Cell], measured[pair.Cell.Total()] = true, true
			}
		}
		for _, other := range l.Pairs {
			cell := other.Cell
			if other.Trial(side) != nil || !measured[cell.Total()] {
				continue
			}
			why := l.whyLacking(side, cell, measured[cell])
			if why == "" {
				continue
			}
			blank := &result.Trial{Flags: []result.Flag{{Code: why}}}
			pair := result.Pair{Cell: cell, Rep: other.Rep, Phase: result.Screen}
			pair.SetTrial(side, blank)
			l.Pairs = append(l.Pairs, pair)
			l.Samples[cell].SetTrial(side, blank)
		}
	}
}

// whyLacking gives the flag of a side's blank trial, or none. A member that head lacks gets none, and so stays
// unseen: head's config may only have skipped it, which is no loss of a tool.
func (l *Labels) whyLacking(side result.Side, cell result.CellID, measured bool) result.FlagCode {
	if slices.Contains(l.unhandled[side][cell.Suite], cell.Case) {
		return result.EventsSkipped
	}
	suite, _ := l.wholeBase.Find(cell.Suite)
	if side == result.Base && !measured && suite.IsMember(cell.Case) {
		return result.NotApplicable
	}
	return ""
}
