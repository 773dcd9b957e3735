package files

import (
	"cmp"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
)

// A problem says in plain words why a check fails. The empty one says that it holds.
type problem = string

// unless returns the problem if the condition does not hold.
func unless(holds bool, why problem) problem {
	if holds {
		return ""
	}
	return why
}

// firstOf returns the first problem that there is.
func firstOf(problems ...problem) problem { return cmp.Or(problems...) }

// expect records one look at a check. A required one must not pass when the tool merely does nothing, or a tool
// that stopped working would seem to have mended it.
func (s *scene) expect(c check.Check, why problem) {
	look := c.Outcome(why)
	if !look.Passed && len(s.steps) > 0 {
		look.Step = new(len(s.steps) - 1)
	}
	s.checks.Add(look)
}

// required is for a case that every tool should pass, though the check is usually a choice.
func required(c check.Check) check.Check { return c.As(check.Required) }

// choice is for a case in which tools differ by design, though the check is usually required.
func choice(c check.Check) check.Check { return c.As(check.Choice) }

func choiceIf(toolsDiffer bool, c check.Check) check.Check {
	if toolsDiffer {
		return choice(c)
	}
	return c
}

// finish adds the checks that every case has. A hang or a crash fails all checks, which saw only blanks after it.
func (s *scene) finish() {
	// A model cannot tell a result with no text from a call that went astray.
	hasText := notBlank.Outcome(unless(s.blankAt == nil, s.tool.Name+" returns no text at all"))
	hasText.Step = s.blankAt
	s.checks = slices.Concat(check.List{answers.Outcome("")}, s.checks, check.List{hasText})
	if s.silence == "" {
		return
	}
	for i := range s.checks {
		made := &s.checks[i]
		made.Passed, made.Detail, made.Step, made.Breaks = false, s.silence, nil, nil
		if s.silentAt >= 0 {
			made.Step = new(s.silentAt)
		}
	}
}

// ShowsWork reports whether a case passed a check that a tool which does nothing would fail.
func ShowsWork(checks []result.Check) bool {
	return slices.ContainsFunc(checks, func(made result.Check) bool {
		return made.Passed && !made.Choice && made.Name != answers.Name
	})
}

// WithoutErrorMarks drops the checks that a failure is marked as one, for a subject that has no way to mark it.
func WithoutErrorMarks(checks []result.Check) []result.Check {
	return slices.DeleteFunc(checks, func(made result.Check) bool { return made.Name == markedError.Name })
}
