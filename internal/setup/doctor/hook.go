package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook"
)

// smallCorpus is enough rows to try `fill` or a replay, and few enough to be quick.
const smallCorpus = "3"

// storingEvents are the events most likely to add a row, in that order.
var storingEvents = []string{"claude/prompt", "codex/prompt", "claude/write", "codex/shell"}

const hookRemedy = "The hook gets the event on stdin and runs in $WORKSPACE, so name the repository's files as \"$REV/path\".\n" +
	"Pass it $DB through hook.env, or set hook.db to where it writes, such as $HOME/.mine/*.db."

func (e *examination) checkHook(ctx context.Context) {
	suite, err := hook.New(e.setup)
	if err != nil {
		e.fail("hook", err.Error(),
			"Correct the hook section. A file that it names must be in the repository, or be made by `build`.")
		return
	}
	defer suite.Close()
	all, unhandled := hook.Cases(e.config.Hook), suite.Unhandled()
	handled := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(unhandled, name) })
	if len(handled) == 0 {
		e.fail("hook", "no event has a handler",
			"Check the event names and matchers in hook.hooks_json, hook.harness, and what hook.expect skips.")
		return
	}
	e.pass("hook", fmt.Sprintf("%d of %d events have a handler", len(handled), len(all)))

	cell := result.CellID{Suite: result.Hook, Case: handled[0], Variant: smallCorpus}
	if i := slices.IndexFunc(storingEvents, func(name string) bool { return slices.Contains(handled, name) }); i >= 0 {
		cell.Case = storingEvents[i]
	}
	if err := suite.Prepare(ctx, []result.CellID{cell}); err != nil {
		e.fail("store", err.Error(), hookRemedy)
		return
	}
	trial, err := runOnce(ctx, suite, cell)
	if err != nil {
		trial.Error = err.Error()
	}
	e.checkEvent(cell.Case, trial)
}

func (e *examination) checkEvent(name string, trial result.Trial) {
	if trial.Error != "" {
		e.fail("event", name+": "+trial.Error, hookRemedy)
		return
	}
	var broken []string
	for _, check := range trial.Checks {
		if !check.Passed {
			broken = append(broken, fmt.Sprintf("%s: %s: %s", name, check.Name, check.Detail))
		}
	}
	if len(broken) > 0 {
		e.warn("event", strings.Join(broken, "\n"),
			"If the hook means to do this, say so under hook.expect. If not, check hook.rows and hook.db.")
		return
	}
	e.pass("event", fmt.Sprintf("%s passed its %d checks and stored %.0f tokens", name, len(trial.Checks),
		trial.Values[result.StoredTokens]))
}
