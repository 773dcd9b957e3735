package result

import "strings"

// Metric is the stored name of a measured quantity.
type Metric string

// The metrics of both suites.
const (
	Accuracy      Metric = "accuracy"
	TotalTokens   Metric = "total_tokens"
	ToolS         Metric = "tool_s"
	APITurns      Metric = "api_turns"
	ToolCalls     Metric = "tool_calls"
	ReadFileCalls Metric = "read_file_calls"
	WallS         Metric = "wall_s"

	Fidelity      Metric = "fidelity"
	StoredTokens  Metric = "stored_tokens"
	SpawnMS       Metric = "spawn_ms"
	Amplification Metric = "amplification"
	SpawnP95MS    Metric = "spawn_p95_ms" // derived from a cell's spawn_ms; no trial holds it
	StdoutTokens  Metric = "stdout_tokens"
	ProcessTaxMS  Metric = "process_tax_ms"
	OpenMS        Metric = "open_ms"
	WriteMS       Metric = "write_ms"
)

// Band is the relative change within which two values count as the same.
const Band = 0.03

// Unit says how a metric is shown and summarised.
type Unit string

// The units. Only a Share is better when higher.
const (
	Share        Unit = "share"
	Tokens       Unit = "tokens"
	Count        Unit = "count"
	Ratio        Unit = "ratio"
	Seconds      Unit = "s"
	Milliseconds Unit = "ms"
)

// MetricSpec declares how a metric is judged.
type MetricSpec struct {
	Name    Metric
	Suite   string
	Unit    Unit
	Floor   float64 // an absolute change below this is no change
	Decides bool    // whether it can move the verdict
}

var metricSpecs = []MetricSpec{
	{Accuracy, Readtool, Share, 0, true},
	{TotalTokens, Readtool, Tokens, 50, true},
	{ToolS, Readtool, Seconds, 0.05, true},
	{APITurns, Readtool, Count, 0, false},
	{ToolCalls, Readtool, Count, 0, false},
	{ReadFileCalls, Readtool, Count, 0, false},
	{WallS, Readtool, Seconds, 0.05, false},

	{Fidelity, Hook, Share, 0, true},
	{StoredTokens, Hook, Tokens, 8, true},
	{SpawnMS, Hook, Milliseconds, 0.5, true},
	{Amplification, Hook, Ratio, 0, false},
	{SpawnP95MS, Hook, Milliseconds, 0.5, false},
	{StdoutTokens, Hook, Tokens, 8, false},
	{ProcessTaxMS, Hook, Milliseconds, 0.5, false},
	{OpenMS, Hook, Milliseconds, 0.5, false},
	{WriteMS, Hook, Milliseconds, 0.5, false},
}

// Metrics lists the cell's metrics in the order that reports show them. The score comes first.
func (id CellID) Metrics() []MetricSpec {
	var specs []MetricSpec
	for _, spec := range metricSpecs {
		if spec.Suite != id.Suite {
			continue
		}
		// A model chooses different calls each time, so its tool time says little about the tools.
		if spec.Name == ToolS && id.UsesModel() {
			spec.Decides = false
		}
		specs = append(specs, spec)
	}
	return specs
}

// Score names the metric that says whether the cell's subject worked.
func (id CellID) Score() Metric {
	if id.Suite == Hook {
		return Fidelity
	}
	return Accuracy
}

// Spec returns the metric's declaration, and false for a name that this version does not know.
func (m Metric) Spec() (MetricSpec, bool) {
	for _, spec := range metricSpecs {
		if spec.Name == m {
			return spec, true
		}
	}
	return MetricSpec{}, false
}

// HigherIsBetter gives the metric's direction.
func (s MetricSpec) HigherIsBetter() bool { return s.Unit == Share }

// IsTime reports whether the metric depends on the machine that measured it.
func (s MetricSpec) IsTime() bool { return s.Unit == Seconds || s.Unit == Milliseconds }

// ModelSlug turns a model's name into the name of its folder.
func ModelSlug(model string) string { return strings.ReplaceAll(model, "/", "_") }
