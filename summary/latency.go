package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// latency returns the suite's first such metric. With none, it has no name, and no cell holds it.
func (v suiteView) latency() result.MetricSpec {
	for _, spec := range v.suite.Metrics {
		if spec.Latency {
			return spec
		}
	}
	return result.MetricSpec{}
}

func (r reading) title() string { return name(cmp.Or(r.spec.Title, r.metric())) }

func (v suiteView) growthTitle() string {
	return capitalised(reading{spec: v.latency()}.title()) + " by " + v.suite.VariantNoun + " size"
}

// growth returns the latency of the totals, from the smallest size up. There is a series for each setting of a sweep.
func (v suiteView) growth() [][]reading {
	const mostSeries, mostSizes = 8, 20
	var points []reading
	for _, total := range v.where((*cell).isTotal) {
		r := readingOf(total, v.latency().Name)
		if _, ok := total.size(); ok && r.measured() {
			points = append(points, r)
		}
	}
	var all [][]reading
	for _, series := range lists.GroupBy(points, func(r reading) string { return r.cell.Setting }) {
		slices.SortStableFunc(series, func(a, b reading) int { return cmp.Compare(a.variantSize(), b.variantSize()) })
		series = first(series, mostSizes)
		if series[0].variantSize() < series[len(series)-1].variantSize() {
			all = append(all, series)
		}
	}
	return first(all, mostSeries)
}

func (r reading) variantSize() int {
	size, _ := r.cell.size()
	return size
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
	return fmt.Sprintf("From %d to %s, %s goes from %s to %s on base (%s) and from %s to %s on head (%s).",
		small.variantSize(), large.cell.variantName(), large.title(),
		small.base(), large.base(), factor(small.Base, large.Base),
		small.head(), large.head(), factor(small.Head, large.Head))
}

func (v suiteView) growthSentences() []page.Block {
	var sentences []string
	for _, series := range v.growth() {
		sentences = append(sentences, growthSentence(series))
	}
	return paragraph(strings.Join(sentences, " "))
}

func (v suiteView) growthSection() []page.Block {
	var rows [][]page.Span
	for _, series := range v.growth() {
		for _, r := range series {
			rows = append(rows, page.Texts(r.cell.variantName(),
				r.base(), factor(series[0].Base, r.Base), r.head(), factor(series[0].Head, r.Head), r.changeWithInterval()))
		}
	}
	header := []string{v.suite.VariantNoun, "base", "base growth", "head", "head growth", "change (95% interval)"}
	return v.section(v.growthTitle(), table(header, rows, mostRows)...)
}

// stageSection shows the subject's own account of its time in each variant: the times that do not decide, then the stages.
func (v suiteView) stageSection() []page.Block {
	const mostStages = 20
	if v.suite.StagesOf == "" {
		return nil
	}
	var rows [][]page.Span
	for _, total := range v.where((*cell).isTotal) {
		parts := slices.DeleteFunc(readings(total), func(r reading) bool {
			return !r.spec.IsTime() || r.spec.Decides || r.spec.P95Of != "" || !r.measured()
		})
		whole, _ := v.suite.Metric(v.suite.StagesOf)
		for _, stage := range first(slices.Sorted(maps.Keys(total.Stages)), mostStages) {
			spec := result.MetricSpec{Name: result.Metric(under + stage), Unit: whole.Unit}
			parts = append(parts, reading{total.Stages[stage], total, spec})
		}
		trust := ""
		if result.HasFlag(total.Flags, result.StageDrift) {
			trust = "untrustworthy (stage_drift)"
		}
		for _, r := range parts {
			rows = append(rows, append(page.Texts(total.variantName(), r.metric(), r.base(), r.head(), r.changeText()),
				page.Text(trust).In(page.Warning)))
		}
	}
	header := []string{v.suite.VariantNoun, "stage", "base", "head", "change (not tested)", "note"}
	return v.section(capitalised(v.suite.Name)+" stages", table(header, rows, mostRows)...)
}
