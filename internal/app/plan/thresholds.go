package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/suite"
)

// applyThresholds writes the config's thresholds into the run's descriptions, which is where the judge reads them.
func (p *Plan) applyThresholds() error {
	for _, name := range slices.Sorted(maps.Keys(p.Config.Thresholds)) {
		if err := checkThresholdName(result.Metric(name)); err != nil {
			return err
		}
	}
	for i := range p.Run.Suites {
		metrics := slices.Clone(p.Run.Suites[i].Metrics)
		for j, metric := range metrics {
			threshold, given := config.ParseThreshold(p.Config.Thresholds[string(metric.Name)])
			if given {
				metrics[j].Band, metrics[j].Decides = threshold.Band, metric.Decides && !threshold.Off
			}
		}
		p.Run.Suites[i].Metrics = metrics
	}
	return nil
}

// checkThresholdName looks in every suite, since a run may leave out the one that has the metric.
func checkThresholdName(name result.Metric) error {
	var valid []string
	for _, definition := range registered {
		spec := definition.Spec(suite.Plan{})
		if spec.Score == name {
			return fmt.Errorf("thresholds.%s: a score takes no threshold, since it says whether a case works; "+
				"leave the case out, or accept the change", name)
		}
		if _, known := spec.Metric(name); known {
			return nil
		}
		for _, metric := range spec.Metrics {
			if metric.Decides && metric.Name != spec.Score {
				valid = append(valid, string(metric.Name))
			}
		}
	}
	return fmt.Errorf("thresholds: unknown metric %.40q; choose from %s", name, strings.Join(lists.Unique(valid), ", "))
}
