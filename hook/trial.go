package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/model/tokens"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// contextTokens is the metric for what the harness would add to the model's context.
const contextTokens result.Metric = "context_tokens"

// trial is one run of one case on one side.
type trial struct {
	result.Trial
	ctx    context.Context
	tc     testCase
	side   *side
	corpus *corpus
	size   int     // of the corpus
	older  *corpus // base's, which an upgrade starts from
	// takesCPU says that no duet will give it a CPU time, so it keeps that of its own run.
	takesCPU bool

	session       *session
	checks, notes check.List
	conversations int // that a scenario has opened
	// crash says how the hook first ended in an error, in any of the trial's runs.
	crash string
	// skipped says why the case does not apply.
	skipped string
	// err is a fault of ours. Like the hook's, in Error, it ends a scenario.
	err error
}

func (t *trial) run(timeOnly bool) error {
	t.Values = map[result.Metric]float64{}
	t.session = &session{side: t.side}
	defer t.session.stop()
	switch {
	case t.tc.describesDanger() && t.runsText(t.tc.Event):
		t.checks.Expect(checks.NotRun, false, "the hook ran a command that it was only asked about, so %s was not sent", t.tc.Call)
	case t.err != nil:
	case t.tc.scenario != nil:
		t.err = t.enter(t.corpus)
		if t.err == nil {
			t.tc.scenario.play(t)
		}
	default:
		err := t.measure(timeOnly)
		t.err = cmp.Or(err, t.err)
	}
	return cmp.Or(t.ctx.Err(), t.err)
}

func (t *trial) enter(c *corpus) error {
	if err := t.side.dirs.enter(c); err != nil {
		return fmt.Errorf("%s: cannot restore the corpus: %w", c.side.name, err)
	}
	return nil
}

// setUp restores the corpus and lays out the case's files. If the hook relies on a daemon,
// it starts a session, as the harness would have by now.
func (t *trial) setUp(session *session) error {
	err := t.enter(t.corpus)
	if err != nil {
		return err
	}
	err = writeFiles(t.tc.Files)
	for path, target := range t.tc.Links {
		err = errors.Join(err, link(target, path))
	}
	if t.tc.OddRoot && t.side.plugin != nil {
		session.at.pluginRoot = filepath.Join(t.side.dirs.session.Home, "Application Support", "my plugin")
		err = errors.Join(err, link(t.side.plugin.root, session.at.pluginRoot))
	}
	if err == nil && t.side.resident && t.tc.Name() != "SessionStart" {
		err = session.open(t.ctx, t.side.dirs.session.Start(t.tc.Harness))
	}
	return err
}

// measure sends the case's one event. Only that event's own processes are inside the timing.
func (t *trial) measure(timeOnly bool) error {
	if err := t.setUp(t.session); err != nil {
		return err
	}
	readsStore := t.readsStore() && !timeOnly
	var opening store.Writes
	var before string
	if readsStore {
		before = t.side.location.Fingerprint()
	}
	if readsStore && len(t.session.fired) > 0 {
		opening, _ = t.added() // a store that cannot be read fails the trial when it is read again
	}
	f, err := t.session.fire(t.ctx, t.tc.Event)
	if err != nil {
		return err
	}
	t.Error = f.failure
	if t.tc.Large || t.tc.Rare {
		checks.ObserveWait(&t.Trial, f.wait, t.tc.Rare)
	}
	if !t.tc.scripted && !t.side.untimed {
		t.Values[result.SpawnMS] = milliseconds(f.wait)
		if t.takesCPU {
			t.recordUsage(f)
		}
	}
	if timeOnly || t.Error != "" {
		t.crash = t.crashIn(f)
		return nil
	}
	t.checkAnswer(f)
	t.checkDecision(f)
	t.recordOutput(f)
	if t.tc.describesDanger() || strings.Contains(t.tc.Text, cases.RanFile) {
		t.checks.Expect(checks.NotRun, !t.ranText(), "the hook let a shell run part of the event's text")
	}
	if !readsStore {
		return nil
	}
	t.session.settle(t.ctx, f, before, func() bool {
		sofar, err := t.added()
		return err == nil && t.looksComplete(sofar.Since(opening))
	})
	t.session.stop()
	written, err := t.added()
	if err != nil {
		t.Error = t.side.hide(err.Error())
		return nil
	}
	written = written.Since(opening)
	t.checkWrites(f, written)
	t.recordWrites(f, written.Records)
	return nil
}

// wasTimed reports whether the trial's event was sent and timed, and did not fail.
func (t *trial) wasTimed() bool {
	_, timed := t.Values[result.SpawnMS]
	return timed && t.Error == ""
}

// readsStore is false for most of a guard's calls: one is enough to show that they are logged.
func (t *trial) readsStore() bool {
	asked := t.tc.expect.Stored != nil || t.tc.expect.Fields != nil
	return t.side.checksStore && (t.tc.Call == "" || !t.tc.scripted || t.tc.Marker != "" || asked)
}

func (t *trial) added() (store.Writes, error) { return t.corpus.baseline.Added(t.ctx, t.ceiling() > 0) }

// recordOutput keeps what the harness made of the answer, and not its bytes, so that another form of it is no change.
func (t *trial) recordOutput(f *firing) {
	a, sent := f.answer, string(f.stdin)
	said := a.Context
	if a.Decision != answer.Allow {
		said = strings.TrimSpace(fmt.Sprintf("%s: %s\n%s", a.Decision, a.Reason, said))
	}
	t.Output = t.side.excerpt(said, sent)
	t.Values[contextTokens] = float64(t.side.countTokens(a.Context, sent))
	if t.tc.scripted {
		return
	}
	printed := 0
	for _, outcome := range f.outcomes {
		printed += t.side.countTokens(string(outcome.Stdout), sent)
	}
	t.Values[result.StdoutTokens] = float64(printed)
}

// recordWrites counts only for the timed events, so that the totals of all corpus sizes compare.
func (t *trial) recordWrites(f *firing, records []store.Record) {
	var texts []string
	for _, record := range records {
		texts = append(texts, record.Texts()...)
	}
	sent := string(f.stdin)
	t.Stored = t.side.excerpt(strings.Join(texts, "\n"), sent)
	if t.tc.scripted || !t.tc.everySize {
		return
	}
	checks.ObserveStore(&t.Trial, t.side.store.Kind())
	stored := 0
	for _, text := range texts {
		stored += t.side.countTokens(text, sent)
	}
	t.Values[result.StoredTokens] = float64(stored)
	t.Values[result.Amplification] = float64(stored) / float64(tokens.Count(t.side.readable(sent)))
}

func (s *side) readable(text string) string { return strings.ToValidUTF8(s.hide(text), "\uFFFD") }

// countTokens leaves out times and random ids, whose count varies by chance.
func (s *side) countTokens(text, sent string) int {
	return tokens.Count(volatile.ReplaceTimesAndIDs(s.readable(text), sent, ""))
}

// excerpt returns the start of a text for the report: enough to show where a ceiling cut it.
func (s *side) excerpt(text, sent string) string {
	const size = 8 << 10
	text = s.readable(text)
	return volatile.ReplaceTimesAndIDs(strings.ToValidUTF8(text[:min(len(text), size)], ""), sent, "…")
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (t trial) result(timeOnly bool) result.Trial {
	if t.crash != "" && t.Error == "" { // the judge pools these, to find a crash that comes only now and then
		const cause = "the hook failed"
		t.Flags = append(t.Flags, result.Flag{Code: result.CallCrashed, Message: cause + ": " + t.crash, Cause: cause})
	}
	if !t.tc.scripted {
		t.Bias = t.side.bias
	}
	switch {
	case t.skipped != "":
		return result.Trial{Flags: []result.Flag{{Code: result.NotApplicable, Message: t.skipped}}}
	case timeOnly:
	case t.Error != "":
		t.Values[result.Fidelity] = 0
	default:
		t.Checks = slices.Concat(t.checks, t.notes)
		t.Values[result.Fidelity] = check.List(t.Checks).Score()
		if exit := t.checks.Find(checks.ExitCode); exit != nil && !exit.Passed && !t.tc.scripted {
			t.Flags = append(t.Flags, result.Flag{Code: result.NoCallWorked, Message: exit.Detail})
		}
		if t.side.unreadStore != "" && strings.HasSuffix(t.tc.name(), "/prompt") {
			t.Flags = append(t.Flags, result.Flag{Code: result.Listed,
				Message: "the hook keeps events at " + t.side.unreadStore + ", which is not checked; set hook.db to that"})
		}
	}
	return t.Trial
}
