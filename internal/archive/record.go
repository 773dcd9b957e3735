// Package archive keeps trials and reports on disk, and merges, resumes and grades their folders again.
//
// It reads every format version ever released, and treats what it reads as
// untrusted: a fork's artifact comes through here. Package result has the types.
package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// record is a trial as a rep file holds it. Its metrics stand beside these fields, by name.
type record struct {
	TaskID     string             `json:"task_id"`
	Score      *float64           `json:"score"`
	Error      *string            `json:"error"`
	Phase      result.Phase       `json:"phase,omitempty"`
	Lead       result.Side        `json:"lead,omitempty"`
	Difference *result.Difference `json:"first_difference,omitempty"` // on the head side
	result.Trial
}

func encodeRecord(pair result.Pair, side result.Side, score result.Metric) (json.RawMessage, error) {
	trial := pair.Trial(side)
	r := record{TaskID: pair.Cell.Case, Phase: pair.Phase, Lead: pair.Lead, Trial: *trial}
	if side == result.Head {
		r.Difference = pair.Difference
	}
	if trial.Error != "" {
		r.Error = &trial.Error
	}
	value, scored := trial.Values[score]
	if trial.Error != "" && !trial.ProviderFault && !trial.TimeOnly {
		r.Score = new(0.0)
	} else if scored && trial.Error == "" {
		r.Score = &value
	}
	data, err := plainjson.Marshal(r, "")
	if err != nil {
		return nil, err
	}
	data = bytes.TrimSuffix(data, []byte("}"))
	for _, name := range slices.Sorted(maps.Keys(trial.Values)) {
		if name != score {
			data = strconv.AppendFloat(fmt.Appendf(data, ",%q:", name), trial.Values[name], 'f', -1, 64)
		}
	}
	return append(data, '}'), nil
}

// maxValue is far above any real count or time, and far below where sums overflow.
const maxValue = 1e15

// maxCalls is as much for a trial's calls to one tool.
const maxCalls = 1e9

// checkValues refuses a value that its metric cannot have.
func checkValues(values map[result.Metric]float64, suite result.SuiteSpec) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		spec, described := suite.Metric(name)
		if !described {
			return fmt.Errorf("%.40q is no metric of %s", name, suite.Name)
		}
		value, limit := values[name], maxValue
		if name == suite.Score {
			limit = 1
		}
		if math.Abs(value) > limit || value < 0 && !spec.Signed {
			return fmt.Errorf("%s is %g, outside 0 to %g", name, value, limit)
		}
	}
	return nil
}

// decodeRecord puts one side's record into the pair. The pair's cell needs no case.
func decodeRecord(data json.RawMessage, pair *result.Pair, side result.Side, suites result.Suites) error {
	suite, err := suites.Find(pair.Cell.Suite)
	if err != nil {
		return err
	}
	var r record
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return err
	}
	if r.TaskID == "" {
		return errors.New("a record has no task_id")
	}
	r.Values = map[result.Metric]float64{}
	for _, spec := range suite.Metrics {
		value := r.Score
		if spec.Name != suite.Score {
			value = nil
			if raw, ok := fields[string(spec.Name)]; ok && json.Unmarshal(raw, &value) != nil {
				return fmt.Errorf("task %q: %s is %.40s, not a number", r.TaskID, spec.Name, raw)
			}
		}
		if value != nil {
			r.Values[spec.Name] = *value
		}
	}
	if err := checkValues(r.Values, suite); err != nil {
		return fmt.Errorf("task %q: %w", r.TaskID, err)
	}
	if r.Own != nil {
		if r.Own.Values == nil {
			r.Own.Values = map[result.Metric]float64{}
		}
		if err := checkValues(r.Own.Values, suite); err != nil {
			return fmt.Errorf("task %q: its own %w", r.TaskID, err)
		}
	}
	if usd := r.Usage.USD; usd != nil && math.Abs(*usd) > maxValue {
		return fmt.Errorf("task %q: a cost of %g dollars is past the limit of %g", r.TaskID, *usd, maxValue)
	}
	for tool, use := range r.Called {
		if use.Worked < 0 || use.Worked > use.Calls || use.Calls > maxCalls {
			return fmt.Errorf("task %q: %d of %d calls to %.40q cannot have worked", r.TaskID, use.Worked, use.Calls, tool)
		}
	}
	if r.Error != nil {
		r.Trial.Error = *r.Error
	}
	mayBeTimeOnly := slices.ContainsFunc(suite.Metrics, func(spec result.MetricSpec) bool { return spec.Latency || spec.CPU })
	if r.Score == nil && r.Trial.Error == "" && !r.ProviderFault && !mayBeTimeOnly && !suite.IsScripted(r.TaskID) {
		return fmt.Errorf("task %q has neither a score nor an error", r.TaskID)
	}
	if r.Phase == "" {
		r.Phase = result.Screen
	}
	pair.Cell.Case, pair.Phase, pair.Lead = r.TaskID, r.Phase, r.Lead
	if side == result.Head {
		pair.Difference = r.Difference
	}
	pair.SetTrial(side, &r.Trial)
	return nil
}
