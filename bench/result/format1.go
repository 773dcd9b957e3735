package result

import (
	_ "embed"
	"encoding/json"
	"sync"
)

// The suites of the first release, whose results do not describe them.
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

// PromptTokens is readtool's count of the system prompt and the tools' definitions. The first release had none.
const PromptTokens Metric = "prompt_tokens"

// These descriptions say what stored results mean, so they never change.
//
//go:embed format1.json
var format1Text []byte

var format1Suites = sync.OnceValue(func() (suites Suites) {
	if err := json.Unmarshal(format1Text, &suites); err != nil {
		panic(err) // the text is fixed at build time
	}
	return suites
})

// Spec knows only the first release's metrics. Prefer SuiteSpec.Metric.
func (m Metric) Spec() (MetricSpec, bool) {
	for _, suite := range format1Suites() {
		if spec, ok := suite.Metric(m); ok {
			return spec, true
		}
	}
	return MetricSpec{}, false
}
