package toolcheck

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// lessons is what has varied in a script's results so far. Each tool has its own, or
// one that tells the time would hide the answer of one that converts a time.
type lessons struct {
	patterns *volatile.Filter
	byTool   map[string]*volatile.Filter
	byStep   map[int]*volatile.Clocks
}

func newLessons(patterns *volatile.Filter) lessons {
	return lessons{patterns: patterns, byTool: map[string]*volatile.Filter{}, byStep: map[int]*volatile.Clocks{}}
}

func (l lessons) about(tool string) *volatile.Filter {
	if l.byTool[tool] == nil {
		l.byTool[tool] = l.patterns.Fresh()
	}
	return l.byTool[tool]
}

func (l lessons) clocksAt(step int) *volatile.Clocks {
	if l.byStep[step] == nil {
		l.byStep[step] = new(volatile.Clocks)
	}
	return l.byStep[step]
}

// readings gives the times in a step's result, less those that the config's patterns hide.
func (l lessons) readings(trial *result.Trial, step int) []volatile.Reading {
	return volatile.ReadingsIn(l.patterns.Hide(stepAt(trial, &step).FullText()), recordOf(trial).Ran)
}

// digests sums up each result that must be base's and will be cut, less its paths, ids and the config's patterns.
func (s *script) digests(steps []result.Step, paths volatile.Mask) map[int]string {
	digests := map[int]string{}
	for i, step := range steps {
		if s.Calls[i].Expect.Same && len(step.Text) > longText {
			text := s.varying.patterns.Hide(paths.Scan().Hide(step.Text))
			digests[i] = fmt.Sprintf("digest sha256_%x", sha256.Sum256([]byte(text))) // one word, and never a number
		}
	}
	return digests
}

// learn takes two trials of one script on one side.
func (l lessons) learn(first, second *result.Trial) {
	for i := 0; stepAt(first, &i) != nil && stepAt(second, &i) != nil; i++ {
		step := stepAt(first, &i)
		l.about(step.Tool).Learn(step.FullText(), stepAt(second, &i).FullText())
		l.about(step.Tool).Learn(recordOf(first).Digests[i], recordOf(second).Digests[i])
		l.clocksAt(i).Learn(l.readings(first, i), l.readings(second, i))
	}
}

// judgeSame decides head's checks for `same: true`, and reports whether they all passed.
func judgeSame(base, head *result.Trial, varying lessons) bool {
	allSame := true
	for i := range head.Checks {
		check := &head.Checks[i]
		before, after := stepAt(base, check.Step), stepAt(head, check.Step)
		if !strings.HasSuffix(check.Name, " "+isSame) || before == nil || after == nil {
			continue
		}
		filter := varying.about(after.Tool)
		baseDigest, headDigest := recordOf(base).Digests[*check.Step], recordOf(head).Digests[*check.Step]
		movedClocks := varying.clocksAt(*check.Step).Moved(varying.readings(base, *check.Step), varying.readings(head, *check.Step))
		check.Passed, check.Detail, check.Breaks, check.ExactBreaks = false, "", nil, false
		switch {
		case !filter.Same(before.FullText(), after.FullText()):
			baseText, headText := filter.Hide(before.FullText()), filter.Hide(after.FullText())
			was, is := fromFirstDifference(baseText, headText)
			check.Detail = fmt.Sprintf("%s returned %q and now returns %q", after.Tool, was, is)
			*check = check.WithBreaks(changedLines(baseText, headText))
			check.ExactBreaks = true
		case len(movedClocks) > 0:
			was, is := fromFirstDifference(before.FullText(), after.FullText())
			check.Detail = fmt.Sprintf("%s returned %q and now returns %q, which the passing time does not explain", after.Tool, was, is)
			*check = check.WithBreaks(movedClocks)
			check.ExactBreaks = true
		case baseDigest != "" && headDigest != "" && before.FullText() == after.FullText() && !filter.Same(baseDigest, headDigest):
			check.Detail = "the result of " + after.Tool + " changed in its middle, which is too long to store"
			*check = check.WithBreaks([]string{headDigest})
			check.ExactBreaks = true
		default:
			check.Passed = true
		}
		allSame = allSame && check.Passed
	}
	return allSame
}

func stepAt(trial *result.Trial, index *int) *result.Step {
	if trial.Transcript == nil || index == nil || *index < 0 || *index >= len(trial.Transcript.Steps) {
		return nil
	}
	return &trial.Transcript.Steps[*index]
}

// changedLines lists the lines that only one text has, after - for base's and + for head's.
func changedLines(before, after string) (changed []string) {
	surplus := map[string]int{} // on head
	for line := range strings.Lines(before) {
		surplus[line]--
	}
	for line := range strings.Lines(after) {
		surplus[line]++
	}
	for line, count := range surplus {
		if count > 0 {
			changed = append(changed, "+"+line)
		} else if count < 0 {
			changed = append(changed, "-"+line)
		}
	}
	slices.Sort(changed)
	return changed
}

// fromFirstDifference quotes two texts from a little before the place where they part. It keeps their spaces,
// which may be all that differs.
func fromFirstDifference(a, b string) (string, string) {
	const lead, width = 40, 120
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	start := max(0, common-lead)
	from := func(text string) string {
		shown := strings.ToValidUTF8(text[start:min(len(text), start+width)], "")
		if start > 0 {
			shown = "…" + shown
		}
		if start+width < len(text) {
			shown += "…"
		}
		return shown
	}
	return from(a), from(b)
}
