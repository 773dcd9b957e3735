package memhook

import (
	"encoding/json"
	"os"
	"time"
)

// stopwatch times opening the store, and then each stage of the write.
type stopwatch struct {
	OpenMS  float64            `json:"open_ms"`
	WriteMS float64            `json:"write_ms"`
	Stages  map[string]float64 `json:"stages"`

	writeBegan, lapBegan time.Time
}

func startStopwatch() *stopwatch {
	return &stopwatch{Stages: map[string]float64{}, lapBegan: time.Now()}
}

func millisecondsSince(t time.Time) float64 { return time.Since(t).Seconds() * 1000 }

func (s *stopwatch) opened() {
	s.OpenMS = millisecondsSince(s.lapBegan)
	s.writeBegan, s.lapBegan = time.Now(), time.Now()
}

func (s *stopwatch) lap(stage string) {
	s.Stages[stage], s.lapBegan = millisecondsSince(s.lapBegan), time.Now()
}

// report writes the timings to path, if there is one.
func (s *stopwatch) report(path string) error {
	if path == "" {
		return nil
	}
	s.WriteMS = millisecondsSince(s.writeBegan)
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
