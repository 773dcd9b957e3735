package summary

import (
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

func (v view) spend() string {
	usage := v.Usage
	text := "No model calls"
	if usage.ModelCalls != 0 {
		parts := []string{count(usage.ModelCalls, "model call"), count(usage.Tokens, "token")}
		if usage.SharedCalls != 0 {
			parts[0] += " (" + decimal(float64(usage.SharedCalls), 0) + " more shared between the sides)"
		}
		if usd, ok := known(usage.USD); ok {
			parts = append(parts, figure(usd)+" USD")
		}
		text = "Spent " + some(parts, len(parts))
	}
	const year = 365 * 24 * 3600
	if v.Seconds >= 0.5 && v.Seconds < year {
		text += "; took " + time.Duration(v.Seconds*float64(time.Second)).Round(time.Second).String()
	}
	return text + "."
}

// sensitivity gives the smallest change in one cell that the run could see, by metric.
// Where variants differ it gives their range, and the probe is kept apart from models.
func (v view) sensitivity() string {
	mixed := slices.ContainsFunc(v.Sensitivity, func(s result.Sensitivity) bool { return s.Variant == result.Probe }) &&
		slices.ContainsFunc(v.Sensitivity, sampled)
	label := func(s result.Sensitivity) string {
		if mixed && sampled(s) {
			return name(string(s.Metric)) + " on a model"
		}
		return name(string(s.Metric))
	}
	var exact, parts []string
	for _, same := range first(groupBy(v.Sensitivity, label), 10) {
		sizes := make([]float64, len(same))
		for i, s := range same {
			sizes[i] = s.Change
		}
		low, high := smallest(same[0].Metric, slices.Min(sizes)), smallest(same[0].Metric, slices.Max(sizes))
		switch {
		case slices.Max(sizes) == 0 && slices.Min(sizes) == 0:
			exact = append(exact, label(same[0]))
		case low == high:
			parts = append(parts, label(same[0])+" "+high)
		default:
			parts = append(parts, label(same[0])+" "+low+" to "+high)
		}
	}
	if len(exact) > 0 {
		parts = append(parts, "any in "+some(exact, len(exact)))
	}
	if len(parts) == 0 {
		return ""
	}
	return "Smallest change this run could see in one case: " + strings.Join(parts, "; ") + "."
}

func sampled(s result.Sensitivity) bool {
	return result.CellID{Suite: s.Suite, Variant: s.Variant}.UsesModel()
}

func smallest(metric result.Metric, change float64) string {
	if _, ok := known(&change); !ok {
		return missing
	}
	if change == 0 {
		return "any"
	}
	spec, _ := metric.Spec()
	return strings.TrimLeft(signed(spec.Unit, change), "+-")
}

func (v view) sensitivityTable() []page.Block {
	var rows [][]page.Span
	for _, s := range v.Sensitivity {
		id := result.CellID{Suite: s.Suite, Variant: s.Variant, Setting: s.Setting}
		rows = append(rows, page.Texts(variantName(id), name(string(s.Metric)), smallest(s.Metric, s.Change)))
	}
	return table([]string{"variant", "metric", "smallest change in one case"}, rows, mostRows)
}

func (v view) costLine() page.Line {
	return page.Line{page.Text(strings.TrimSpace(v.spend() + " " + v.sensitivity()))}
}

func (v view) reproduceLine() page.Line {
	if v.Command == "" {
		return nil
	}
	// A maintainer may paste this into a shell, and a fork could have written it.
	label := "Reproduce: "
	if v.selfReported() {
		label = "Reproduce (as the fork reported it; read it first): "
	}
	return page.Line{page.Text(label), page.Code(oneLine(v.Command, 1000))}
}

// footer is a single line, so that a quiet comment stays short.
func (v view) footer() page.Line {
	line := v.costLine()
	if reproduce := v.reproduceLine(); reproduce != nil {
		line = slices.Concat(line, page.Texts(" "), reproduce)
	}
	return append(line, v.links()...)
}

func (v view) links() page.Line {
	const longestURL = 1000
	var line page.Line
	for _, link := range [][2]string{{"HTML report", v.context.ReportURL}, {"Run", v.context.RunURL}} {
		if link[1] != "" && len(link[1]) <= longestURL {
			line = append(line, page.Text(" · "), page.Link(link[0], link[1]))
		}
	}
	return line
}
