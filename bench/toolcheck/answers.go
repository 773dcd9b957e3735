package toolcheck

import (
	"fmt"
	"regexp"

	"github.com/benchbot/benchbot/bench/result"
)

// This file has the interface cases that judge how a server answered the survey's calls.

// strayLines has one fact for the start and one for all calls, since a line may come a moment after its call.
func strayLines(s *survey) (facts, []result.Step) {
	faults := facts{}
	if banner := s.session.server().banner; banner != "" {
		faults["at the start"] = fmt.Sprintf("as it started, the server printed %q to stdout", banner)
	}
	if s.objections.stray != "" {
		faults["in a call"] = s.objections.stray
	}
	return faults, nil
}

func resultFaults(s *survey) (facts, []result.Step) { return s.objections.results, nil }

// outcome is how a call ended.
type outcome struct {
	Kind    callKind `json:"kind"`
	IsError bool     `json:"is_error,omitempty"`
	Lost    bool     `json:"lost,omitempty"` // to a hang or a crash
	Text    string   `json:"text"`
}

// outcomes gives each call's by its tool and arguments, and the steps of the calls that are shown.
func (s *survey) outcomes(shown func(callKind) bool) (facts, []result.Step) {
	seen := facts{}
	var steps []result.Step
	for _, call := range s.calls {
		reply := call.reply
		seen[call.Tool+" "+call.Arguments] = encode(outcome{
			Kind: call.kind, IsError: reply.IsError, Lost: reply.TimedOut || reply.Crashed,
			Text: brief(s.session.mask.Hide(reply.Text)),
		})
		if shown(call.kind) {
			steps = append(steps, stepOf(call.Call, reply))
		}
	}
	return seen, steps
}

func callOutcomes(s *survey) (facts, []result.Step) {
	return s.outcomes(func(kind callKind) bool { return kind == invalidCall })
}

func validCallOutcomes(s *survey) (facts, []result.Step) {
	return s.outcomes(func(kind callKind) bool { return kind != invalidCall })
}

// compareOutcomes asks for a sentence on each call that both sides made, and keeps those that it gets.
func compareOutcomes(base, head facts, judge func(before, after outcome) string) (broken []string) {
	for _, call := range base.keys() {
		if head[call] == "" {
			continue
		}
		if what := judge(decode[outcome](base[call]), decode[outcome](head[call])); what != "" {
			broken = append(broken, call+" "+what)
		}
	}
	return broken
}

var startsAsFailure = regexp.MustCompile(`(?i)^(\{\s*")?(error\b|failed\b|traceback\b)`)

// compareErrors finds failures that lost their mark. A valid call may have begun to work,
// so its text must show that it has not.
func compareErrors(base, head facts) (broken, listed []string) {
	return compareOutcomes(base, head, func(before, after outcome) string {
		stillFails := after.Kind == invalidCall || after.Text == before.Text || startsAsFailure.MatchString(after.Text)
		if before.IsError && !before.Lost && !after.IsError && stillFails {
			return fmt.Sprintf("was marked as an error, and now returns %q as a success", after.Text)
		}
		return ""
	}), nil
}

// compareAnswers finds calls that stopped working. Made-up arguments may rightly be refused now, but never with a crash.
func compareAnswers(base, head facts) (broken, listed []string) {
	return compareOutcomes(base, head, func(before, after outcome) string {
		wasFailure := before.IsError || before.Text == after.Text || startsAsFailure.MatchString(before.Text)
		switch {
		case after.Lost && !before.Lost:
			return "gets no answer any more: " + after.Text
		case after.Kind == plainCall && after.IsError && !wasFailure:
			return fmt.Sprintf("worked, and now fails with %q", after.Text)
		}
		return ""
	}), nil
}
