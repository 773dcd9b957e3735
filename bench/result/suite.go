package result

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// SuiteSpec is a suite's description of itself, and all that the judge, the result
// files and the reports know of it. Name, Score and Metrics are required.
type SuiteSpec struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`        // the heading over its cases
	CaseNoun    string `json:"case_noun,omitempty"`    // such as "task"
	VariantNoun string `json:"variant_noun,omitempty"` // such as "model"
	// WorsePhrase says of a case that its score fell, where "broke" would not be true.
	WorsePhrase string `json:"worse_phrase,omitempty"`
	// SizeUnit, such as "row", says that each variant is a size. Reports then lead with its totals.
	SizeUnit string `json:"size_unit,omitempty"`
	// Models says that each variant but Probe is a model. Such pairs cost money and run side by side.
	Models bool `json:"models,omitempty"`
	// Transcripts says that trials have them, for report.html to show.
	Transcripts bool `json:"transcripts,omitempty"`

	// Scripted says that each case is a fixed list of calls with checks, and is planned with one repetition.
	// A case whose first pair ties is done. A trial with no checks and no score does not apply to its side.
	Scripted bool `json:"scripted,omitempty"`
	// ScriptedCases names the scripted cases of a suite that has others too. A final "*" stands for any ending.
	ScriptedCases []string `json:"scripted_cases,omitempty"`

	// Score names the metric that says whether the subject worked.
	Score Metric `json:"score_metric"`
	// ScoredByChecks says that the score is the share of a trial's checks that passed.
	ScoredByChecks bool `json:"scored_by_checks,omitempty"`
	// Metrics are in the order that reports show them.
	Metrics []MetricSpec `json:"metrics"`
	// StagesOf names the metric that a trial's stages should add up to.
	StagesOf Metric `json:"stages_of,omitempty"`
	// Cases says in a sentence what each case tests. Read it with About.
	Cases map[string]string `json:"cases,omitempty"`
	// Checks says in a sentence what should hold for each check to pass.
	Checks map[string]string `json:"checks,omitempty"`
}

// IsScripted reports whether the case is a scripted one.
func (s SuiteSpec) IsScripted(name string) bool {
	return s.Scripted || slices.ContainsFunc(s.ScriptedCases, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, prefix)
	})
}

// UsesModel reports whether the variant's trials are sampled from a provider.
func (s SuiteSpec) UsesModel(variant string) bool { return s.Models && variant != Probe }

// MetricsOf lists the metrics as they apply to one variant. A model chooses
// different calls each time, so on a model nothing is exact and no time decides.
// A scripted case has too few pairs to test, so only what is exact decides there.
func (s SuiteSpec) MetricsOf(variant string) []MetricSpec {
	specs := slices.Clone(s.Metrics)
	for i := range specs {
		spec := &specs[i]
		if s.UsesModel(variant) && spec.IsTime() || s.Scripted && spec.Noise != Exact {
			spec.Decides = false
		} else if s.UsesModel(variant) {
			spec.Noise = Sampled
		}
	}
	return specs
}

// Metric returns a metric's declaration, and false if the suite has none of that name.
func (s SuiteSpec) Metric(name Metric) (MetricSpec, bool) {
	for _, spec := range s.Metrics {
		if spec.Name == name {
			return spec, true
		}
	}
	return MetricSpec{}, false
}

// Suites describes the suites of a run.
type Suites []SuiteSpec

// Find returns a suite's description. A suite that is not described is an error.
func (s Suites) Find(name string) (SuiteSpec, error) {
	for _, suite := range s {
		if suite.Name == name {
			return suite, nil
		}
	}
	return SuiteSpec{}, fmt.Errorf("unknown suite %.40q: the run does not describe it", name)
}

const maxSuites, maxMetrics = 16, 16

// A stored name becomes a folder's name or a JSON key.
var storedName = lazy.Pattern(`^[a-z][a-z0-9_-]{0,39}$`)

// Check refuses descriptions that cannot be judged, and cells whose suite has none.
func (s Suites) Check(cells []PlannedCell) error {
	if len(s) > maxSuites {
		return fmt.Errorf("%d suites are over the limit of %d", len(s), maxSuites)
	}
	for i, suite := range s {
		err := suite.check()
		if slices.ContainsFunc(s[:i], func(other SuiteSpec) bool { return other.Name == suite.Name }) {
			err = errors.New("it is described twice")
		}
		if err != nil {
			return fmt.Errorf("suite %.40q: %w", suite.Name, err)
		}
	}
	for _, cell := range cells {
		if _, err := s.Find(cell.Suite); err != nil {
			return err
		}
	}
	return nil
}

func (s SuiteSpec) check() error {
	if !storedName().MatchString(s.Name) {
		return fmt.Errorf("its name must match %s", storedName())
	}
	if len(s.Metrics) > maxMetrics {
		return fmt.Errorf("%d metrics are over the limit of %d", len(s.Metrics), maxMetrics)
	}
	units := []Unit{Share, Tokens, Count, Ratio, Seconds, Milliseconds, Megabytes}
	seen := map[Metric]bool{}
	for _, m := range s.Metrics {
		var fault string
		switch {
		case !storedName().MatchString(string(m.Name)) || seen[m.Name] || m.Name == CrashRate:
			fault = fmt.Sprintf("its name must be unique and match %s", storedName())
		case !slices.Contains(units, m.Unit):
			fault = fmt.Sprintf("unit must be one of %v", units)
		case m.Better != Higher && m.Better != Lower:
			fault = "better must be higher or lower"
		case m.Noise != Exact && m.Noise != Sampled && m.Noise != Timing:
			fault = "noise must be exact, sampled or timing"
		case !(m.Floor >= 0) || !(m.Band >= 0):
			fault = "floor and band must be 0 or more"
		case (m.Latency || m.CPU) && (!m.IsTime() || m.HigherIsBetter()):
			fault = "a latency or a CPU time must have timing noise, and be better when lower"
		}
		if fault != "" {
			return fmt.Errorf("metric %.40q: %s", m.Name, fault)
		}
		seen[m.Name] = true
	}
	score, _ := s.Metric(s.Score)
	if score.Unit != Share || !score.HigherIsBetter() || !score.Decides || score.IsTime() {
		return fmt.Errorf("its score, %.40q, must name a metric that is a share, decides, and is better when higher", s.Score)
	}
	if (s.Scripted || len(s.ScriptedCases) > 0) && (s.Models || score.Noise != Exact) {
		return errors.New("a scripted suite uses no models, and its score is exact")
	}
	return nil
}
