package guard

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/corpus"
	"github.com/benchbot/benchbot/hook/internal/hooksfile"
	"github.com/benchbot/benchbot/hook/internal/trial"
	"github.com/benchbot/benchbot/internal/lists"
)

// A guard that cannot work usually lets everything through, and then ties with any change to itself.
// One case looks for a sign of life over all calls, so that neither shards nor --tasks can make a sound guard seem idle.

// AtWork is the name of that case.
const AtWork = "guard/at-work"

// LookForWork runs one side's trial of that case. It makes no check, and flags a guard that does nothing.
func (e *Examiner) LookForWork(ctx context.Context, on *corpus.Corpus) (*trial.Record, error) {
	record := trial.New(on.Hook)
	if on.UnreadStore != "" || !on.HasHooksFile() && on.AnswersEvents {
		return record, nil
	}
	asker, isGuard := e.asker(on), onlyGuards(on.Registrations())
	reacts, complaint := asker.findReaction(ctx, e.everyCall(asker), isGuard)
	if !reacts && (isGuard || complaint != "") {
		message := "the hook stopped no call, told the model nothing and stored nothing"
		if complaint != "" {
			message += ". It printed" + complaint
		}
		record.Flags = append(record.Flags, result.Flag{Code: result.NothingWorked,
			Message: message + ". Mend it, add a call that it stops under hook.events, or skip guard/* under hook.expect"})
	}
	return record, cmp.Or(ctx.Err(), asker.err)
}

// onlyGuards reports whether a hooks file has commands for PreToolUse, and for nothing but calls that have not run yet.
func onlyGuards(registered []hooksfile.Registration) bool {
	commands := slices.DeleteFunc(registered, func(r hooksfile.Registration) bool { return !r.IsCommand() })
	if slices.ContainsFunc(commands, func(r hooksfile.Registration) bool { return !cases.IsGuardEvent(r.Event) }) {
		return false
	}
	return slices.ContainsFunc(commands, func(r hooksfile.Registration) bool { return r.Event == "PreToolUse" })
}

// everyCall lists the calls in groups that can share their folders. The first is the likeliest to be stopped.
func (e *Examiner) everyCall(k *asker) [][]cases.Case {
	var calls []cases.Case
	for _, c := range e.calls {
		c.Call = c.ID() // by which the asker knows it, since two cases may make the same call
		calls = append(calls, c.Case)
	}
	groups := [][]cases.Case{k.commonCalls()}
	groups = append(groups, lists.GroupBy(calls, func(c cases.Case) bool { return c.Dangerous })...)
	for _, batch := range e.batches {
		if !batch.Varies {
			groups = append(groups, k.callsOf(batch, nil))
		}
	}
	return groups
}

// findReaction asks until the hook does something about a call. It also returns the first thing that it told the user.
// A notice counts only if another call of the same tool gets another or none, since a guard that is off says so each time.
// A hook that is not known to be a guard, and is silent on the first group, is asked no more.
func (k *asker) findReaction(ctx context.Context, groups [][]cases.Case, isGuard bool) (reacts bool, complaint string) {
	const callsAtOnce = 16
	notices := map[[3]string]string{} // by harness, event and tool
	for _, group := range groups {
		for calls := range slices.Chunk(group, callsAtOnce) {
			k.ask(ctx, calls)
			for _, c := range calls {
				r := k.known(c)
				if r.reacts() {
					return true, ""
				}
				complaint = cmp.Or(complaint, r.stderr, r.notice)
				tool := [3]string{c.Harness, c.Name(), cases.Text(c.Payload["tool_name"])}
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
