package result

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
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
	SpawnP95MS    Metric = "spawn_p95_ms"
	StdoutTokens  Metric = "stdout_tokens"
	ProcessTaxMS  Metric = "process_tax_ms"
	OpenMS        Metric = "open_ms"
	WriteMS       Metric = "write_ms"
)

// PromptTokens is readtool's count of the system prompt and the tools' definitions. The first release had none.
const PromptTokens Metric = "prompt_tokens"

// CountedAlike makes one cell's trials comparable. The first release counted the prompt in the probe's
// total_tokens, once for each turn. Beside one of its trials, later ones are copied and counted so too.
func CountedAlike(pairs []Pair) []Pair {
	if len(pairs) == 0 || pairs[0].Cell.Suite != Readtool || pairs[0].Cell.Variant != Probe {
		return pairs
	}
	if !slices.ContainsFunc(pairs, func(p Pair) bool { return p.Base.countsPrompt() || p.Head.countsPrompt() }) {
		return pairs
	}
	pairs = slices.Clone(pairs)
	for i := range pairs {
		pairs[i].Base, pairs[i].Head = pairs[i].Base.countingPrompt(), pairs[i].Head.countingPrompt()
	}
	return pairs
}

func (t *Trial) countsPrompt() bool {
	if t == nil {
		return false
	}
	_, counted := t.Values[TotalTokens]
	_, apart := t.Values[PromptTokens]
	return counted && !apart
}

func (t *Trial) countingPrompt() *Trial {
	if t == nil || t.Values[PromptTokens] == 0 {
		return t
	}
	whole := *t
	whole.Values = maps.Clone(t.Values)
	whole.Values[TotalTokens] += t.Values[APITurns] * t.Values[PromptTokens]
	return &whole
}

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

func (id CellID) format1Suite() SuiteSpec {
	suite, _ := format1Suites().Find(id.Suite)
	return suite
}

// UsesModel knows only the first release's suites. Prefer SuiteSpec.UsesModel.
func (id CellID) UsesModel() bool { return id.format1Suite().UsesModel(id.Variant) }

// Metrics knows only the first release's suites. Prefer SuiteSpec.MetricsOf.
func (id CellID) Metrics() []MetricSpec { return id.format1Suite().MetricsOf(id.Variant) }

// Score knows only the first release's suites. Prefer SuiteSpec.Score.
func (id CellID) Score() Metric { return id.format1Suite().Score }

// Spec knows only the first release's metrics. Prefer SuiteSpec.Metric.
func (m Metric) Spec() (MetricSpec, bool) {
	for _, suite := range format1Suites() {
		if spec, ok := suite.Metric(m); ok {
			spec.Suite = suite.Name
			return spec, true
		}
	}
	return MetricSpec{}, false
}
