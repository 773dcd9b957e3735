package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/benchbot/benchbot/bench/result"
)

// timings is the hook's own account of an event, in milliseconds.
type timings struct {
	Open   *float64           `json:"open_ms"`
	Write  *float64           `json:"write_ms"`
	Stages map[string]float64 `json:"stages"`
}

const (
	maxTimingsBytes = 16 << 10
	maxStageMS      = 1e9 // keeps sums finite
)

func (d *trialDirs) timingsEnv() []string { return []string{"BENCHBOT_TIMINGS=" + d.timings} }

func readTimings(path string) (timings, error) {
	info, err := os.Stat(path)
	if err != nil {
		return timings{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxTimingsBytes {
		return timings{}, fmt.Errorf("$BENCHBOT_TIMINGS must be a file of at most %d KiB", maxTimingsBytes>>10)
	}
	var t timings
	data, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(data, &t)); err != nil {
		return timings{}, fmt.Errorf("$BENCHBOT_TIMINGS: %w", err)
	}
	values := []float64{valueOr(t.Open, 0), valueOr(t.Write, 0)}
	for _, value := range t.Stages {
		values = append(values, value)
	}
	for _, value := range values {
		if value < 0 || value > maxStageMS {
			return timings{}, fmt.Errorf("$BENCHBOT_TIMINGS: %g is no duration", value)
		}
	}
	return t, nil
}

// addStages fires the event once more, with the timings file named. Writing it would slow a timed run.
func (t *trial) addStages() error {
	if !t.side.reportsStages {
		return nil
	}
	dirs := t.side.dirs
	session := &session{side: t.side}
	defer session.stop()
	if err := errors.Join(t.setUp(session), os.RemoveAll(dirs.timings)); err != nil {
		return err
	}
	session.env = dirs.timingsEnv()
	fired, err := session.fire(t.ctx, t.tc.Event)
	if err != nil {
		return err
	}
	t.checkExtraRun("when it is asked for its stages", fired)
	reported, err := readTimings(dirs.timings)
	if err != nil || fired.failure != "" {
		return nil // a hook need not report on every event
	}
	if reported.Open != nil {
		t.Values[result.OpenMS] = *reported.Open
	}
	if reported.Write != nil {
		t.Values[result.WriteMS] = *reported.Write
		// Both terms come from this run, so a slow moment of the machine is in both.
		t.Values[result.ProcessTaxMS] = milliseconds(fired.elapsed) - *reported.Write
	}
	t.Stages = reported.Stages
	return nil
}
