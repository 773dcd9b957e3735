package bench

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// breaks names each separate thing that broke in a case, so that an acceptance knows it again in a later run.
// A model words its failures anew each time, so there the names of the checks must do.
func (c *cell) breaks(row *result.Cell, patterns []string) (digests []string) {
	if row.Metrics[c.suite.Score].Status != result.Worse || c.usesModel {
		return nil
	}
	filter, _ := volatile.New(patterns) // with a bad pattern there are no cells
	add := func(name string, seen func(*result.Trial) []string) {
		var sightings [][]string
		for _, trial := range c.trials[result.Head] {
			if texts := seen(trial); len(texts) > 0 {
				sightings = append(sightings, texts)
			}
		}
		for _, text := range steadyParts(sightings) {
			digests = append(digests, result.Digest(name, text))
		}
	}
	for _, check := range row.Checks {
		if check.Status == result.Worse {
			add(check.Name, func(trial *result.Trial) []string { return c.breaksIn(trial, check.Name, filter) })
		}
	}
	// A case that is not scripted has no check for a crash or a hang.
	if !c.suite.Scripted && c.alwaysCrashes(result.Head) && !c.alwaysCrashes(result.Base) {
		add(result.CheckFinishes, func(trial *result.Trial) []string { return lasting([]string{crashOf(trial)}, filter) })
	}
	slices.Sort(digests)
	return slices.Compact(digests)
}

func (c *cell) alwaysCrashes(side result.Side) bool {
	return !slices.ContainsFunc(c.trials[side], func(trial *result.Trial) bool { return crashOf(trial) == "" })
}

// breaksIn lists what a check found wrong in a trial, if it failed there.
func (c *cell) breaksIn(trial *result.Trial, name string, filter *volatile.Filter) []string {
	checks := c.checksOf(trial)
	at := slices.IndexFunc(checks, named(name))
	if at < 0 || checks[at].Passed {
		return nil
	}
	if checks[at].ExactBreaks {
		return lists.Keys(checks[at].AllBreaks(), filter.Hide)
	}
	return lasting(checks[at].AllBreaks(), filter)
}

// clipped matches a quotation that was cut short. Where the cut falls moves with the length of any id before it.
var clipped = lazy.Pattern(`"(?:[^"\\]|\\.)*…"`)

// keptOfClipped is how many words of such a quotation count.
const keptOfClipped = 16

// lasting leaves out of each text what a later run of the same code may word differently.
func lasting(texts []string, filter *volatile.Filter) (kept []string) {
	for _, text := range texts {
		text = volatile.HideDrifting(filter.Hide(text))
		kept = append(kept, clipped().ReplaceAllStringFunc(text, func(quotation string) string {
			words := strings.Fields(quotation)
			return strings.Join(words[:min(max(1, len(words)-1), keptOfClipped)], " ")
		}))
	}
	return kept
}

var token = lazy.Pattern(`[\pL\pN_-]+|\S`)

// steadyParts takes the breaks that each trial saw. One that they all worded alike stays whole.
// Of any other it keeps the words that every trial has, in no order, since the rest are ids and the like.
func steadyParts(sightings [][]string) (parts []string) {
	trialsWithText, trialsWithWord := map[string]int{}, map[string]int{}
	for _, texts := range sightings {
		for _, text := range distinct(texts) {
			trialsWithText[text]++
		}
		for _, word := range distinct(token().FindAllString(strings.Join(texts, " "), -1)) {
			trialsWithWord[word]++
		}
	}
	varies := func(word string) bool { return trialsWithWord[word] < len(sightings) }
	for text, trials := range trialsWithText {
		if trials < len(sightings) {
			text = strings.Join(slices.DeleteFunc(distinct(token().FindAllString(text, -1)), varies), " ")
		}
		parts = append(parts, text)
	}
	return parts
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
