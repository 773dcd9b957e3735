package summary

import (
	"cmp"
	"fmt"
	"maps"
	"math"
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
				r.base(), factor(series[0].Base, r.Base), r.head(), factor(series[0].Head, r.Head)))
		}
	}
	header := []string{v.suite.VariantNoun, "base", "base growth", "head", "head growth"}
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
			trust = "stages do not add up (stage_drift)"
		}
		for _, r := range parts {
			rows = append(rows, append(page.Texts(total.variantName(), r.label(), r.base(), r.head()),
				page.Text(trust).In(page.Warning)))
		}
	}
	var note []page.Block
	if len(rows) > 0 {
		note = paragraph("The rows overlap, and each is a median of its own, so they need not add up. No difference here was tested.")
	}
	header := []string{v.suite.VariantNoun, "stage", "base", "head", "note"}
	return v.section(capitalised(v.suite.Name)+" stages", append(table(header, rows, mostRows), note...)...)
}

// growthPlot shows a latency against size. Positions run from 0 to 100.
type growthPlot struct {
	Caption        string
	XTicks, YTicks []tick
	Sides          []growthSide
}

type growthSide struct {
	Side     result.Side
	Points   []point
	Segments [][2]point
}

// growthPlots holds one suite's plots.
type growthPlots struct {
	Title string
	Plots []growthPlot
}

func (v view) growthPlots() []growthPlots {
	var all []growthPlots
	for _, suite := range v.sized {
		own := growthPlots{Title: suite.growthTitle()}
		for _, series := range suite.growth() {
			own.Plots = append(own.Plots, plotGrowth(series))
		}
		if len(own.Plots) > 0 {
			all = append(all, own)
		}
	}
	return all
}

func plotGrowth(series []reading) growthPlot {
	logSize := func(r reading) float64 { return math.Log1p(float64(r.variantSize())) }
	from, span := logSize(series[0]), logSize(series[len(series)-1])-logSize(series[0])
	x := func(r reading) float64 { return 8 + 84*(logSize(r)-from)/max(span, 1e-9) }

	plot := growthPlot{Caption: growthSentence(series)}
	top := 1.0
	for _, r := range series {
		base, _ := known(r.Base)
		head, _ := known(r.Head)
		top = max(top, base, head)
		const leastApart = 20
		if last := len(plot.XTicks) - 1; last < 0 || x(r)-plot.XTicks[last].At >= leastApart {
			plot.XTicks = append(plot.XTicks, tick{x(r), count(r.variantSize(), r.cell.suite.SizeUnit)})
		}
	}
	top = roundUp(top)
	y := func(value float64) float64 { return 100 * (1 - max(value, 0)/top) }
	for _, value := range []float64{0, top / 2, top} {
		plot.YTicks = append(plot.YTicks, tick{y(value), amount(series[0].spec.Unit, &value)})
	}
	for _, side := range []result.Side{result.Base, result.Head} {
		line := growthSide{Side: side}
		for _, r := range series {
			measured := r.Base
			if side == result.Head {
				measured = r.Head
			}
			if value, ok := known(measured); ok {
				line.add(point{x(r), y(value), string(side) + ": " + amount(series[0].spec.Unit, measured)})
			}
		}
		plot.Sides = append(plot.Sides, line)
	}
	return plot
}

func (s *growthSide) add(p point) {
	if len(s.Points) > 0 {
		s.Segments = append(s.Segments, [2]point{s.Points[len(s.Points)-1], p})
	}
	s.Points = append(s.Points, p)
}
