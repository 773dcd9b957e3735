package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// maxPartsNamed bounds the parts that one flag names.
const maxPartsNamed = 20

// judgeOverhead compares, on the total alone, a metric that every case pays alike.
// A part that only one side has is left out of both figures, and named in a flag.
func (g group) judgeOverhead(spec metric) {
	parts := map[result.Side]map[string]float64{result.Base: g.parts(result.Base), result.Head: g.parts(result.Head)}
	added, removed := lackedBy(parts[result.Base], parts[result.Head]), lackedBy(parts[result.Head], parts[result.Base])
	if spec.PartNoun == "" {
		added, removed = nil, nil
	}
	var column []result.Comparison
	exact, repeated := true, false
	for _, c := range g.cells {
		base, head := c.overhead(result.Base, spec, removed), c.overhead(result.Head, spec, added)
		column = append(column, result.Comparison{Base: summarise(base, stats.Mean), Head: summarise(head, stats.Mean)})
		if len(base) > 0 && len(head) > 0 {
			exact = exact && stats.Identical(base) && stats.Identical(head)
			apart := slices.Min(head) > slices.Max(base) || slices.Max(head) < slices.Min(base)
			repeated = repeated || apart && min(len(base), len(head)) >= minReps
		}
	}
	total := meanOfMeans(spec, column)
	if total.Base == nil && total.Head == nil {
		return
	}
	if total.Base != nil && total.Head != nil {
		moved := changeBetween(spec, *total.Base, *total.Head)
		total.Exact = exact
		setChange(&total, moved)
		if moved.way != flat && repeated && spec.Decides {
			g.settleOverhead(&total, moved.way.status(spec))
		}
	}
	g.total.Metrics[spec.Name] = total
	if changes := slices.Concat(nameParts("adds", added, spec), nameParts("drops", removed, spec)); len(changes) > 0 {
		g.total.Flags = append(g.total.Flags, result.Flag{Code: result.PartsChanged, Message: "head " + strings.Join(changes, "; ")})
	}
}

// settleOverhead gives a confirmed move its status. A saving counts only where the subject works as well as it did.
func (g group) settleOverhead(total *result.Comparison, status result.Status) {
	score := g.total.Metrics[g.cells[0].suite.Score]
	works := score.Head != nil && *score.Head > 0 && !hasStatus(g.column(g.cells[0].suite.Score), result.Worse)
	if status == result.Better && !works {
		total.Status, total.Note = result.Unknown, "no gain, since head scores lower or not at all"
		return
	}
	total.Status = status
	for _, c := range g.cells {
		for _, pair := range c.usable {
			if d := pair.Difference; d != nil && (d.Kind == result.InPrompt || d.Kind == result.InToolDescription) {
				g.total.Difference = d
				return
			}
		}
	}
}

// parts returns every part that a side's trials have, and nil if none has any.
func (g group) parts(side result.Side) (parts map[string]float64) {
	for _, c := range g.cells {
		for _, trial := range c.trials[side] {
			if parts == nil && len(trial.Parts) > 0 {
				parts = map[string]float64{}
			}
			maps.Copy(parts, trial.Parts)
		}
	}
	return parts
}

// lackedBy returns the parts of theirs that ours lacks. A side with no parts at all was not measured, and lacks none.
func lackedBy(ours, theirs map[string]float64) map[string]float64 {
	lacked := maps.Clone(theirs)
	maps.DeleteFunc(lacked, func(name string, _ float64) bool {
		_, shared := ours[name]
		return shared || ours == nil
	})
	return lacked
}

// overhead returns a side's values, each less the given parts.
func (c *cell) overhead(side result.Side, spec metric, leftOut map[string]float64) []float64 {
	var values []float64
	for _, trial := range c.trials[side] {
		if value, ok := trial.Values[spec.Name]; ok {
			for name := range leftOut {
				value -= trial.Parts[name]
			}
			values = append(values, value)
		}
	}
	return values
}

// nameParts words each part with its cost. "a/b" is a part of "a", and counts towards it when both are there.
func nameParts(verb string, parts map[string]float64, spec metric) []string {
	costs := map[string]float64{}
	for name, cost := range parts {
		whole, _, _ := strings.Cut(name, "/")
		if _, ok := parts[whole]; ok {
			name = whole
		}
		costs[name] += cost
	}
	var phrases []string
	for _, name := range slices.Sorted(maps.Keys(costs)) {
		if len(phrases) == maxPartsNamed {
			return append(phrases, fmt.Sprintf("%s %d more", verb, len(costs)-maxPartsNamed))
		}
		what := fmt.Sprintf("the %s %s", spec.PartNoun, clip(name, 0))
		if whole, inner, nested := strings.Cut(name, "/"); nested {
			what = fmt.Sprintf("%s in the %s %s", clip(inner, 0), spec.PartNoun, clip(whole, 0))
		}
		phrases = append(phrases, fmt.Sprintf("%s %s (%.0f %s)", verb, what, costs[name], spec.Unit))
	}
	return phrases
}
