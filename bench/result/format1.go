package result

import (
	_ "embed"
	"encoding/json"
	"slices"
)

// The suites whose stored results may have no description.
const (
	Readtool = "readtool" // the suite of agent tasks
	Hook     = "hook"     // the suite of hook events
)

// The metrics of those suites.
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
	StdoutTokens  Metric = "stdout_tokens"
	ProcessTaxMS  Metric = "process_tax_ms"
	OpenMS        Metric = "open_ms"
	WriteMS       Metric = "write_ms"
)

// PromptTokens is readtool's count of the system prompt and the tools' definitions. Older results lack it.
const PromptTokens Metric = "prompt_tokens"

// These descriptions say what stored results mean, so they never change.
//
//go:embed format1.json
var format1Text []byte

func format1Suites() (suites Suites) {
	if err := json.Unmarshal(format1Text, &suites); err != nil {
		panic(err) // the text is fixed at build time
	}
	return suites
}

// WithFormat1 adds the descriptions of Readtool and Hook where they are missing, for results that were stored without them.
func (s Suites) WithFormat1() Suites {
	all := slices.Clone(s)
	for _, suite := range format1Suites() {
		if _, err := s.Find(suite.Name); err != nil {
			all = append(all, suite)
		}
	}
	return all
}

// Spec knows only the metrics of format1.json, whose units history.jsonl leaves out. Prefer SuiteSpec.Metric.
func (m Metric) Spec() (MetricSpec, bool) {
	for _, suite := range format1Suites() {
		if spec, ok := suite.Metric(m); ok {
			return spec, true
		}
	}
	return MetricSpec{}, false
}
