package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// growth returns the spawn time of the hook's totals, from the smallest corpus
// up. There is a series for each setting of a sweep.
func (v view) growth() [][]reading {
	const mostSeries, mostSizes = 8, 20
	var points []reading
	for _, cell := range v.where(isHookTotal) {
		if _, ok := corpusSize(cell.CellID); ok && readingOf(cell, result.SpawnMS).measured() {
			points = append(points, readingOf(cell, result.SpawnMS))
		}
	}
	var all [][]reading
	for _, series := range groupBy(points, func(r reading) string { return r.cell.Setting }) {
		slices.SortStableFunc(series, func(a, b reading) int { return cmp.Compare(a.rows(), b.rows()) })
		if series = first(series, mostSizes); series[0].rows() < series[len(series)-1].rows() {
			all = append(all, series)
		}
	}
	return first(all, mostSeries)
}

func (r reading) rows() int {
	rows, _ := corpusSize(r.cell.CellID)
	return rows
}

// factor says how many times from goes into to.
func factor(from, to *float64) string {
	start, hasStart := known(from)
	end, hasEnd := known(to)
	ratio := end / start
	if _, ok := known(&ratio); !ok || !hasStart || !hasEnd {
		return missing
	}
	return fmt.Sprintf("%.1f×", ratio)
}

func growthSentence(series []reading) string {
	small, large := series[0], series[len(series)-1]
	return fmt.Sprintf("From %d to %s, spawn time goes from %s to %s on base (%s) and from %s to %s on head (%s).",
		small.rows(), variantName(large.cell.CellID),
		small.base(), large.base(), factor(small.Base, large.Base), small.head(), large.head(), factor(small.Head, large.Head))
}

func (v view) growthSentences() []page.Block {
	var sentences []string
	for _, series := range v.growth() {
		sentences = append(sentences, growthSentence(series))
	}
	return paragraph(strings.Join(sentences, " "))
}

func (v view) growthTable() []page.Block {
	var rows [][]page.Span
	for _, series := range v.growth() {
		for _, r := range series {
			rows = append(rows, page.Texts(variantName(r.cell.CellID),
				r.base(), factor(series[0].Base, r.Base), r.head(), factor(series[0].Head, r.Head), r.changeWithInterval()))
		}
	}
	return table([]string{"corpus", "base", "base growth", "head", "head growth", "change (95% interval)"}, rows, mostRows)
}

// stageTable shows the hook's own account of its time, at each corpus size.
func (v view) stageTable() []page.Block {
	const mostStages = 20
	var rows [][]page.Span
	for _, total := range v.where(isHookTotal) {
		var parts []reading
		for _, metric := range []result.Metric{result.ProcessTaxMS, result.OpenMS, result.WriteMS} {
			if r := readingOf(total, metric); r.measured() {
				parts = append(parts, r)
			}
		}
		for _, stage := range first(slices.Sorted(maps.Keys(total.Stages)), mostStages) {
			spec := result.MetricSpec{Name: result.Metric(under + stage), Unit: result.Milliseconds}
			parts = append(parts, reading{total.Stages[stage], total, spec})
		}
		trust := ""
		if result.HasFlag(total.Flags, result.StageDrift) {
			trust = "untrustworthy (stage_drift)"
		}
		for _, r := range parts {
			rows = append(rows, append(page.Texts(variantName(total.CellID), r.metric(), r.base(), r.head(), r.changeText()),
				page.Text(trust).In(page.Warning)))
		}
	}
	return table([]string{"corpus", "stage", "base", "head", "change (not tested)", "note"}, rows, mostRows)
}
