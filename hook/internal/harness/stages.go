package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
)

// Stages is a hook's own account of an event, in milliseconds.
type Stages struct {
	Open  *float64           `json:"open_ms"`
	Write *float64           `json:"write_ms"`
	Each  map[string]float64 `json:"stages"`
}

const (
	maxStagesBytes = 16 << 10
	maxStageMS     = 1e9 // keeps sums finite
)

// stagesFile lies outside the folders, since it is no part of a corpus.
func (s *Session) stagesFile() string { return s.Hook.Folders.Dir + "-timings.json" }

// AskForStages names a file to the handlers of later events, in which they may say where their time goes.
func (s *Session) AskForStages() error {
	s.Env = append(s.Env, "BENCHBOT_TIMINGS="+s.stagesFile())
	return os.RemoveAll(s.stagesFile())
}

// ReadStages reads that file. The error is os.ErrNotExist if no handler wrote it.
func (s *Session) ReadStages() (Stages, error) {
	info, err := os.Stat(s.stagesFile())
	if err != nil {
		return Stages{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxStagesBytes {
		return Stages{}, fmt.Errorf("$BENCHBOT_TIMINGS must be a file of at most %d KiB", maxStagesBytes>>10)
	}
	var stages Stages
	data, err := os.ReadFile(s.stagesFile())
	if err = errors.Join(err, json.Unmarshal(data, &stages)); err != nil {
		return Stages{}, fmt.Errorf("$BENCHBOT_TIMINGS: %w", err)
	}
	values := slices.Collect(maps.Values(stages.Each))
	for _, value := range []*float64{stages.Open, stages.Write} {
		if value != nil {
			values = append(values, *value)
		}
	}
	for _, value := range values {
		if value < 0 || value > maxStageMS {
			return Stages{}, fmt.Errorf("$BENCHBOT_TIMINGS: %g is no duration", value)
		}
	}
	return stages, nil
}
