package check

import (
	"maps"
	"reflect"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// Sides holds the trials of one cell: one a side from a pair, or all that two labels have.
type Sides struct {
	Cell       result.CellID
	Base, Head []*result.Trial
	// Volatile is the config's patterns for text that differs from run to run.
	Volatile []string
}

// Rules is all that the comparison knows of a suite.
type Rules struct {
	Checks Groups
	Score  result.Metric
	// Decide makes the suite's checks that need both sides, such as "no tool is gone", and may be nil. It reads only
	// what the trials store. In a pair it changes only their Checks, Flags, Values and Script.
	Decide func(Sides) error
}

// Compare makes two sides' trials comparable, and scores them. It is the same for a pair and for labels.
//
// The outcome depends only on what each side did by itself. Where the comparison changes that, the trial keeps
// it as its Own, so a side can be compared again, with any other.
func Compare(rules Rules, sides Sides) error {
	trials := slices.Concat(sides.Base, sides.Head)
	owns := make([]result.Own, len(trials))
	for i, trial := range trials {
		trial.RestoreOwn()
		rules.score(trial, trial.Checks)
		owns[i] = ownOf(trial)
		trial.Checks, trial.Flags, trial.Values = slices.Clone(trial.Checks), slices.Clone(trial.Flags), maps.Clone(trial.Values)
	}
	if len(sides.Base) == 0 || len(sides.Head) == 0 {
		return nil
	}
	if rules.Decide != nil {
		if err := rules.Decide(sides); err != nil {
			return err
		}
	}
	ofBase, ofHead := checksOf(sides.Base), checksOf(sides.Head)
	rules.alignAll(sides.Base, ofHead)
	rules.alignAll(sides.Head, ofBase)
	for i, trial := range trials {
		if !reflect.DeepEqual(owns[i], ownOf(trial)) {
			trial.Own = &owns[i]
		}
	}
	return nil
}

func ownOf(trial *result.Trial) result.Own {
	return result.Own{Checks: trial.Checks, Flags: trial.Flags, Values: trial.Values, Script: trial.Script}
}

func hasChecks(trial *result.Trial) bool { return len(trial.Checks) > 0 && trial.Error == "" }

func checksOf(trials []*result.Trial) (lists []List) {
	for _, trial := range trials {
		if hasChecks(trial) {
			lists = append(lists, trial.Checks)
		}
	}
	return lists
}

// score gives a trial that made checks these checks, and their score.
func (r Rules) score(trial *result.Trial, checks List) {
	if !hasChecks(trial) {
		return
	}
	if trial.Values == nil {
		trial.Values = map[result.Metric]float64{}
	}
	trial.Checks, trial.Values[r.Score] = checks, checks.Score()
}

// alignAll sets each trial against the other side's of the same place. One label may have more than the other.
func (r Rules) alignAll(trials []*result.Trial, others []List) {
	for i, trial := range trials {
		checks := trial.Checks
		if len(others) > 0 {
			other := others[i%len(others)]
			checks = align(r.withUnmentioned(checks, other), r.withUnmentioned(other, checks))
		}
		r.score(trial, checks)
	}
}

// withUnmentioned adds, as passed, the checks that are made only when they fail, and that the other side failed.
func (r Rules) withUnmentioned(own, other List) List {
	for _, group := range r.Checks {
		for _, c := range group.checks {
			if c.OnlyWhenFailed && own.Find(c) == nil && other.Find(c) != nil {
				own = append(slices.Clip(own), c.Outcome(""))
			}
		}
	}
	return own
}

// align keeps the checks that both sides made, and gives each the same kind on both, so that their scores compare.
// It treats the sides alike, or a flaky check would favour one.
func align(own, other List) (aligned List) {
	for _, mine := range own {
		found := other.named(mine.Name)
		if found == nil {
			continue
		}
		theirs := *found
		if mine.ByBreak && theirs.ByBreak {
			mine, theirs = withoutShared(mine, theirs), withoutShared(theirs, mine)
		}
		mine.Choice = mine.Choice || theirs.Choice
		mine.Optional = !mine.Choice && mine.Optional && theirs.Optional
		neitherDoes := !mine.Passed && !theirs.Passed
		if neitherDoes && (mine.Choice || mine.Optional) {
			mine = excused(mine)
		}
		aligned = append(aligned, mine)
	}
	return aligned
}

// excused is a check that neither side passes and neither need pass. It is both a choice and optional, so it counts in no
// score and no report lists it. It stays a failure, or the judge would see a flaky check fail only where the sides differ.
func excused(outcome result.Check) result.Check {
	return result.Check{Name: outcome.Name, Choice: true, Optional: true}
}

// Unexcused leaves out of compared checks those that neither side passes and neither need pass.
func (l List) Unexcused() List {
	return slices.DeleteFunc(slices.Clone(l), func(outcome result.Check) bool { return outcome == excused(outcome) })
}

// withoutShared leaves a check only the breaks that the other side lacks.
func withoutShared(mine, theirs result.Check) result.Check {
	if mine.Passed || theirs.Passed {
		return mine
	}
	isShared := func(detail string) bool { return slices.Contains(theirs.AllBreaks(), detail) }
	breaks := slices.DeleteFunc(slices.Clone(mine.AllBreaks()), isShared)
	mine.Passed, mine.Detail = len(breaks) == 0, ""
	if !mine.Passed {
		mine.Detail = breaks[0]
	}
	return mine.WithBreaks(breaks)
}
