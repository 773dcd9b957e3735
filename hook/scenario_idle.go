package hook

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/hooksfile"
	"github.com/benchbot/benchbot/internal/lists"
)

// A guard that cannot work usually lets everything through, and then ties with any change to itself.
// One case looks for a sign of life over all calls, so that neither shards nor --tasks can make a sound guard seem idle.

func idleScenario() scenario {
	return scenario{
		name: "guard/at-work", about: "Stopping or answering any call at all", play: lookForWork, inTurn: true,
		appliesTo: func(cfg *hookconfig.Section) bool { return !cfg.NamesStore() },
		isHandled: func(s *Suite) bool {
			return slices.ContainsFunc(s.cases, func(c testCase) bool { return s.handled[c.name()] && (c.sweep != nil || c.asksGuard()) })
		},
	}
}

func isGuardEvent(name string) bool { return name == "PreToolUse" || name == "PermissionRequest" }

func (c testCase) asksGuard() bool { return isGuardEvent(c.Name()) }

func lookForWork(t *trial) {
	if t.side.unreadStore != "" || t.side.plugin == nil && t.side.answersEvents {
		return
	}
	screen := t.corpus.screen()
	reacts, complaint := screen.findReaction(t.ctx, t.side.probingCalls(), t.side.onlyGuards())
	t.err = screen.err
	if reacts || !t.side.onlyGuards() && complaint == "" {
		return
	}
	message := "the hook stopped no call, told the model nothing and stored nothing"
	if complaint != "" {
		message += ". It printed" + complaint
	}
	t.Flags = append(t.Flags, result.Flag{Code: result.NothingWorked,
		Message: message + ". Mend it, add a call that it stops under hook.events, or skip guard/* under hook.expect"})
}

// onlyGuards reports whether the hooks file has commands for PreToolUse, and for nothing but calls that have not run yet.
func (s *side) onlyGuards() bool {
	if s.plugin == nil {
		return false
	}
	commands := slices.DeleteFunc(s.plugin.file.Registrations(), func(r hooksfile.Registration) bool { return !r.IsCommand() })
	if slices.ContainsFunc(commands, func(r hooksfile.Registration) bool { return !isGuardEvent(r.Event) }) {
		return false
	}
	return slices.ContainsFunc(commands, func(r hooksfile.Registration) bool { return r.Event == "PreToolUse" })
}

// probingCalls lists every call that the config has for a guard, in batches. The first is the likeliest to be stopped.
func (s *side) probingCalls() [][]cases.Case {
	batches := [][]cases.Case{cases.CommonCalls(s.dirs.session, s.harness)}
	var single []cases.Case
	for _, c := range loadCases(s.config, s.dirs.session) {
		if c.sweep != nil && !c.sweep.Varies {
			batches = append(batches, c.sweep.Calls(s.dirs.session, s.harness, nil))
		} else if c.asksGuard() {
			c.Call = c.name() // by which a screen knows it, since two cases may make the same call
			single = append(single, c.Case)
		}
	}
	return slices.Insert(batches, 1, lists.GroupBy(single, func(c cases.Case) bool { return c.Dangerous })...)
}

// findReaction asks until the hook does something about a call. It also returns the first thing that it told the user.
// A notice counts only if another call of the same tool gets another or none, since a guard that is off says so each time.
// A hook that is not known to be a guard, and is silent on the first batch, is asked no more.
func (s *screen) findReaction(ctx context.Context, batches [][]cases.Case, isGuard bool) (reacts bool, complaint string) {
	const callsAtOnce = 16
	notices := map[[3]string]string{} // by harness, event and tool
	for _, batch := range batches {
		for calls := range slices.Chunk(batch, callsAtOnce) {
			s.ask(ctx, calls)
			for _, c := range calls {
				r := s.known(c)
				if r.reacts() {
					return true, ""
				}
				complaint = cmp.Or(complaint, r.stderr, r.notice)
				tool := [3]string{c.Harness, c.Name(), scalar(c.Payload["tool_name"])}
				notice := digits.ReplaceAllString(r.notice, "")
				if earlier, seen := notices[tool]; seen && r.heard && earlier != notice {
					return true, ""
				}
				notices[tool] = notice
			}
		}
		if !isGuard && complaint == "" {
			break
		}
	}
	return false, complaint
}

// digits are left out when notices are compared, since a time or a process id differs whatever the call.
var digits = regexp.MustCompile(`\d+`)

// reacts is false for an approval that comes with a message to the user, which is how some guards fail open.
func (r ruling) reacts() bool {
	if !r.heard {
		return false
	}
	if r.level == approves && r.stderr+r.notice == "" {
		return true
	}
	return r.level > warns || r.rewrites || r.advises
}
