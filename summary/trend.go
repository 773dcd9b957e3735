package summary

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// The trend chart's geometry, in pixels.
const (
	trendWidth  = 820
	trendTop    = 56
	panelHeight = 190
	plotLeft    = 70
	plotWidth   = 480
	plotHeight  = 120
)

const trendRuns, trendSeries, trendPanels = 100, 6, 12

type trendPage struct {
	Width, Height, Left, Right, Legend int
	Note, First, Last                  string
	Panels                             []trendPanel
}

type trendPanel struct {
	Title  string
	Top    int
	Ticks  []tick
	Series []trendLine
}

type trendLine struct {
	Name   string
	LabelY int
	Points []point
}

// tick is a labelled position on an axis.
type tick struct {
	At    float64
	Label string
}

type point struct {
	X, Y  float64
	Label string
}

// Path writes the points for a polyline.
func (l trendLine) Path() string {
	pairs := make([]string, len(l.Points))
	for i, p := range l.Points {
		pairs[i] = fmt.Sprintf("%.1f,%.1f", p.X, p.Y)
	}
	return strings.Join(pairs, " ")
}

// TrendChart draws head's figures over the last 100 full runs of
// a history.jsonl, as an SVG file. Lines that it cannot read are skipped and counted.
func TrendChart(history []byte) ([]byte, error) {
	all, unread := readHistory(history)
	// A mean over some of the tasks would look like a jump.
	runs := slices.DeleteFunc(slices.Clone(all), func(run historyRun) bool {
		return run.Filter != "" || run.Partial || len(run.Totals) == 0
	})
	partial := len(all) - len(runs)
	runs = runs[max(0, len(runs)-trendRuns):]

	chart := trendPage{Width: trendWidth, Left: plotLeft, Right: plotLeft + plotWidth, Legend: plotLeft + plotWidth + 24}
	chart.Note = trendNote(len(runs), partial, unread)
	if len(runs) > 0 {
		chart.First, chart.Last = runs[0].label(), runs[len(runs)-1].label()
	}
	for _, metric := range chartedMetrics(runs) {
		if panel := drawPanel(runs, metric); len(panel.Series) > 0 {
			panel.Top = trendTop + len(chart.Panels)*panelHeight + 30
			chart.Panels = append(chart.Panels, panel)
		}
	}
	chart.Height = trendTop + len(chart.Panels)*panelHeight
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, "trend.svg", chart); err != nil {
		return nil, fmt.Errorf("draw the trend chart: %w", err)
	}
	return out.Bytes(), nil
}

// chartedMetrics lists the runs' metrics, those of the newest first.
func chartedMetrics(runs []historyRun) []result.Metric {
	var figures []historyFigure
	for _, run := range slices.Backward(runs) {
		figures = append(figures, run.Totals...)
	}
	return first(lists.Keys(figures, func(f historyFigure) result.Metric { return f.Metric }), trendPanels)
}

func trendNote(shown, partial, unread int) string {
	note := "Head's means in " + count(shown, "run") + "."
	if shown == 0 {
		note = "No full run yet."
	}
	if partial > 0 {
		note += " Left out: " + count(partial, "filtered or unfinished run") + "."
	}
	if unread > 0 {
		note += " Skipped: " + count(unread, "unreadable line") + "."
	}
	return note
}

func (run historyRun) label() string {
	label := oneLine(cmp.Or(run.Title, revisionName(result.Revision{SHA: run.Head}, true)), 20)
	if run.Started.IsZero() {
		return label
	}
	return run.Started.UTC().Format("2006-01-02") + " " + label
}

func drawPanel(runs []historyRun, metric result.Metric) trendPanel {
	type sample struct {
		run    int
		series string
		value  float64
	}
	var samples []sample
	largest := 0.0
	spec, _ := metric.Spec()
	// Newest first, so that the series still in use are the ones kept.
	for i, run := range slices.Backward(runs) {
		for _, f := range run.Totals {
			if value, ok := known(f.Head); ok && value >= 0 && f.Metric == metric {
				total := newCell(nil, &result.Cell{CellID: result.CellID{Suite: f.Suite, Variant: f.Variant, Setting: f.Setting}})
				samples = append(samples, sample{i, cmp.Or(total.variantName(), total.suite.Name), value})
				spec.Unit = cmp.Or(f.Unit, spec.Unit)
			}
		}
	}
	groups := lists.GroupBy(samples, func(s sample) string { return s.series })
	panel := trendPanel{Title: name(string(metric))}
	if len(groups) > trendSeries {
		panel.Title += fmt.Sprintf(" (%d of %d series)", trendSeries, len(groups))
		groups = groups[:trendSeries]
	}
	for _, s := range slices.Concat(groups...) {
		largest = max(largest, s.value)
	}
	top := roundUp(max(largest, 1))
	for _, value := range []float64{0, top / 2, top} {
		panel.Ticks = append(panel.Ticks, tick{plotHeight * (1 - value/top), amount(spec.Unit, &value)})
	}
	for i, series := range groups {
		line := trendLine{Name: oneLine(series[0].series, 34), LabelY: 6 + 20*i}
		for _, s := range first(series, trendRuns) {
			x := plotLeft + plotWidth*(float64(s.run)+0.5)/float64(len(runs))
			label := runs[s.run].label() + ": " + amount(spec.Unit, &s.value)
			line.Points = append(line.Points, point{x, plotHeight * (1 - s.value/top), label})
		}
		panel.Series = append(panel.Series, line)
	}
	return panel
}

// roundUp returns a round number at or above value, which must be positive, to end an axis.
func roundUp(value float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(value)))
	for _, step := range []float64{1, 1.5, 2, 3, 4, 5, 6, 8} {
		if value <= step*unit {
			return step * unit
		}
	}
	return 10 * unit
}
