package summary

import (
	"math"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// This file decides which figures and which change stand beside a status. Every figure is one that was
// measured. A change is printed only if it was confirmed, and is the one between the two figures beside it.

// onBasis returns the reading with the figures of the trials that its change came from.
func (r reading) onBasis() reading {
	if r.Basis != nil {
		r.Base, r.Head = &r.Basis.Base, &r.Basis.Head
	}
	return r
}

// overall undoes onBasis.
func (r reading) overall() reading {
	stored := r.cell.Metrics[r.spec.Name]
	r.Base, r.Head = stored.Base, stored.Head
	return r
}

// isPartial reports whether the figures read otherwise than those of all the trials.
func (r reading) isPartial() bool { return r.Basis != nil && r.values() != r.overall().values() }

func (r reading) isOnePair() bool { return r.isPartial() && r.Basis.OnePair }

// source says which trials the figures are of, unless they hold for all.
func (r reading) source() string {
	switch {
	case r.isOnePair():
		return " in a typical pair of runs"
	case r.isPartial():
		return " in the runs that showed it"
	}
	return ""
}

// contradictsStatus reports whether the figures of a better or worse reading look equal, or went the other way.
// That happens to a score when one check broke and another was mended.
func (r reading) contradictsStatus() bool {
	if !r.Status.Moved() || !r.hasBothSides() {
		return false
	}
	hasDirection := r.spec.Better != ""
	return r.base() == r.head() || hasDirection && r.leansWorse() != (r.Status == result.Worse)
}

// hasConfirmedChange reports whether the change between the figures is one that the judge confirmed.
func (r reading) hasConfirmedChange() bool {
	if !r.Status.Moved() || !r.hasBothSides() || r.contradictsStatus() {
		return false
	}
	if r.Basis != nil {
		return r.values() == r.onBasis().values()
	}
	// The judge's estimate must then vouch for the figures of all trials.
	own, _ := r.change()
	judged, hasJudged := known(r.Change)
	_, _, inInterval := r.interval()
	return !hasJudged || inInterval || signed(r.spec.Unit, own) == signed(r.spec.Unit, judged)
}

// interval is false unless there is one that holds the change between the figures.
func (r reading) interval() (low, high float64, ok bool) {
	change, hasChange := r.change()
	if r.Interval == nil || r.Exact || !r.Status.Moved() || !hasChange {
		return 0, 0, false
	}
	low, hasLow := known(&r.Interval[0])
	high, hasHigh := known(&r.Interval[1])
	if !hasLow || !hasHigh || change < low || change > high {
		return 0, 0, false
	}
	return low, high, true
}

// changeText writes a confirmed change, and is empty for any other.
func (r reading) changeText() string {
	if !r.hasConfirmedChange() {
		return ""
	}
	if change, ok := r.change(); ok {
		return signed(r.spec.Unit, change)
	}
	return "from 0"
}

func (r reading) changeWithInterval() string {
	text := r.changeText()
	low, high, hasInterval := r.interval()
	switch {
	case !r.hasBothSides():
		return missing
	case r.contradictsStatus():
		return r.whyNoFigures()
	case text == "":
	case hasInterval:
		text += " (" + signedRange(r.spec.Unit, low, high) + ")"
	case r.Exact:
		text += " (exact)"
	}
	if r.isOnePair() {
		text = strings.TrimSpace(text + " in a typical pair")
	}
	return text
}

// whyNoFigures says what decided the status, where the figures are no evidence for it.
func (r reading) whyNoFigures() string {
	switch {
	case !r.isScore() || len(r.cell.checksThatAre(r.Status)) == 0:
		return "the averages do not show it"
	case r.Status == result.Worse:
		return "a check broke"
	}
	return "a check was mended"
}

// evidentValues writes both figures, or nothing where they would contradict the status beside them.
func (r reading) evidentValues() string {
	if r.contradictsStatus() {
		return ""
	}
	return r.values()
}

// explainedValues writes the figures of all trials, and where they contradict the status, what decided it.
func (r reading) explainedValues() string {
	basis := r.onBasis()
	againstItsTotal := r.WithTotal && r.leansWorse() != basis.leansWorse()
	switch {
	case !r.contradictsStatus() && !againstItsTotal:
		return r.values()
	case basis.contradictsStatus():
		return r.values() + " (" + basis.whyNoFigures() + ")"
	}
	return r.values() + " (but " + basis.values() + basis.source() + ")"
}

// valuesAndChange adds the change when it was confirmed on these very figures.
func (r reading) valuesAndChange() string {
	if r.hasConfirmedChange() {
		return r.values() + " (" + r.changeText() + ")"
	}
	return r.explainedValues()
}

// isPastBand reports whether the figures are further apart than the metric's band.
func (r reading) isPastBand() bool {
	return r.hasBothSides() && math.Abs(*r.Head-*r.Base) > r.spec.Threshold()*math.Abs(*r.Base)
}

func (r reading) isUnderFloor() bool {
	return r.hasBothSides() && math.Abs(*r.Head-*r.Base) < r.spec.Floor
}

// sameOnlyInPairs reports whether the status is same though the figures are far apart,
// since the pairs that could be compared were alike.
func (r reading) sameOnlyInPairs() bool {
	return r.spec.Decides && r.Status == result.Same && r.isPastBand() && !r.isUnderFloor()
}
