package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/tokens"
)

// storedExcerpt is how many bytes of the new text a trial keeps: enough to show where a ceiling cut it.
const storedExcerpt = 8 << 10

// measure runs one trial. Only the event's own process is inside the timing.
func (c *corpus) measure(ctx context.Context, tc testCase, timeOnly bool) (result.Trial, error) {
	session := &session{side: c.side}
	defer session.stop()
	opening, err := c.open(ctx, session, tc)
	if err != nil {
		return result.Trial{}, err
	}
	fired, err := session.fire(ctx, c.side.handlers[tc.Case], tc.stdin)
	if err != nil {
		return result.Trial{}, err
	}
	trial := result.Trial{Values: map[result.Metric]float64{}, Error: fired.failure}
	if fired.elapsed > 0 && !c.side.storeless {
		trial.Values[result.SpawnMS] = milliseconds(fired.elapsed)
	}
	if timeOnly {
		return trial, nil
	}
	trial.Values[result.Fidelity] = 0
	if trial.Error != "" {
		return trial, nil
	}

	observe := c.side.ceiling(tc) > 0
	session.settle(ctx, func() bool {
		sofar, err := c.read(ctx, observe)
		return err == nil && tc.stored && score(c.side.checkWrites(tc, sofar.since(opening))) == 1
	})
	session.stop()
	written, err := c.read(ctx, observe)
	if err != nil && !c.side.storeless {
		trial.Error = c.side.hide(err.Error())
	} else {
		c.side.record(&trial, tc, fired, written.since(opening))
	}
	return trial, ctx.Err()
}

// open restores the corpus. If the hook relies on a daemon, it starts a session, as
// the harness would have by now, and returns what that wrote.
func (c *corpus) open(ctx context.Context, session *session, tc testCase) (writes, error) {
	if err := c.side.dirs.enter(c); err != nil {
		return writes{}, fmt.Errorf("%s: cannot restore the corpus: %w", c.side.name, err)
	}
	if !c.side.resident || tc.Name() == "SessionStart" {
		return writes{}, nil
	}
	if _, err := session.send(ctx, c.side.dirs.session.Start(tc.Harness)); err != nil {
		return writes{}, err
	}
	// A store that cannot be read fails the trial when it is read again.
	read := func() writes {
		opening, _ := c.read(ctx, c.side.ceiling(tc) > 0)
		return opening
	}
	usual, known := c.openingRows[tc.Harness]
	session.settle(ctx, func() bool { return known && len(read().rows) >= usual })
	opening := read()
	c.openingRows[tc.Harness] = max(usual, len(opening.rows))
	return opening, ctx.Err()
}

func (s *side) record(trial *result.Trial, tc testCase, fired firing, written writes) {
	trial.Checks = append([]result.Check{s.checkExit(tc, fired)}, s.checkWrites(tc, written)...)
	trial.Values[result.Fidelity] = score(trial.Checks)

	var texts []string
	stored, printed := 0, 0
	for _, row := range written.rows {
		for _, text := range row.Text {
			texts = append(texts, s.readable(text))
			stored += s.countTokens(text)
		}
	}
	for _, outcome := range fired.outcomes {
		printed += s.countTokens(string(outcome.Stdout))
	}
	trial.Values[result.StoredTokens] = float64(stored)
	trial.Values[result.StdoutTokens] = float64(printed)
	trial.Values[result.Amplification] = float64(stored) / float64(s.countTokens(string(tc.stdin)))
	excerpt := strings.Join(texts, "\n")
	trial.Stored = strings.Clone(strings.ToValidUTF8(excerpt[:min(len(excerpt), storedExcerpt)], ""))
}

func (s *side) readable(text string) string {
	return strings.ToValidUTF8(s.hide(text), "\uFFFD")
}

func (s *side) countTokens(text string) int { return tokens.Count(s.readable(text)) }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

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
func (c *corpus) addStages(ctx context.Context, tc testCase, trial *result.Trial) error {
	dirs := c.side.dirs
	session := &session{side: c.side}
	defer session.stop()
	_, err := c.open(ctx, session, tc)
	if err = errors.Join(err, os.RemoveAll(dirs.timings)); err != nil {
		return err
	}
	session.env = dirs.timingsEnv()
	fired, err := session.fire(ctx, c.side.handlers[tc.Case], tc.stdin)
	reported, readErr := readTimings(dirs.timings)
	if err != nil || readErr != nil || fired.failure != "" {
		return err // a hook need not report on every event
	}
	if reported.Open != nil {
		trial.Values[result.OpenMS] = *reported.Open
	}
	if reported.Write != nil {
		trial.Values[result.WriteMS] = *reported.Write
		// Both terms come from this run, so a slow moment of the machine is in both.
		trial.Values[result.ProcessTaxMS] = milliseconds(fired.elapsed) - *reported.Write
	}
	trial.Stages = reported.Stages
	return nil
}
