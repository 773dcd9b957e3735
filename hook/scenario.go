package hook

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/store"
)

// scenario is a case of several events. It starts on the side's smallest corpus.
type scenario struct {
	name, about string
	play        func(*trial)
	// appliesTo, if set, leaves it out of the configs for which it is false.
	appliesTo func(*hookconfig.Section) bool
	// isHandled, if set, says whether it has a part in the run, once that is known of the other cases.
	isHandled func(*Suite) bool
	// asksGuard says that it also applies to a hook that handles only calls which have not run yet.
	asksGuard bool
	// onlyGuard says that it applies to no other.
	onlyGuard bool
	// inTurn says that the sides cannot play it at once: it needs base's folders, or all of the machine.
	inTurn bool
}

func scenarios() []scenario {
	return slices.Concat(guardScenarios(), recallScenarios(), sessionScenarios(), machineScenarios(), storeScenarios(),
		secretScenarios(), leakScenarios(), []scenario{handlersScenario(), idleScenario()})
}

// events returns one of each kind that the scenario sends. A hook that handles none has no part in it.
func (s scenario) events(session fixtures.Session, harness string) []fixtures.Event {
	asked := cases.Before(session, harness, "ls")
	if s.onlyGuard {
		return []fixtures.Event{asked}
	}
	c := conversation{Session: session, harness: harness}
	events := append(c.turn(), c.start("startup"), c.End(harness))
	if s.asksGuard {
		events = append(events, asked)
	}
	return events
}

// conversation builds the events of one session. Each kind of text in it has a marker of its own.
type conversation struct {
	fixtures.Session
	harness string
	turns   int // how many came before
	textsOf int // the number of the session whose texts it repeats, if any
}

// firstConversation is a session number that no corpus has.
const firstConversation = 1 << 29

// conversation opens a new session in the workspace.
func (t *trial) conversation() conversation {
	session := t.side.dirs.session
	session.Number = firstConversation + t.conversations
	t.conversations++
	return conversation{Session: session, harness: t.tc.Harness}
}

// in moves the conversation to a project.
func (c conversation) in(project string) conversation {
	c.Workspace = project
	return c
}

func (c conversation) marker(kind string) string {
	return cases.Marker(fmt.Sprint(kind, cmp.Or(c.textsOf, c.Number), " ", c.turns))
}

func (c conversation) markers() []string {
	return []string{c.marker("prompt"), c.marker("reply"), c.marker("output"), c.marker("file")}
}

func (c conversation) start(source string) fixtures.Event {
	event := c.Start(c.harness)
	event.Payload["source"] = source
	return event
}

func (c conversation) prompt(text string) fixtures.Event {
	return c.Prompt(c.harness, c.marker("prompt")+text)
}

func (c conversation) output(text string) fixtures.Event {
	return c.Shell(c.harness, "npm test -- "+c.marker("output"), c.marker("output")+text)
}

func (c conversation) file() string { return "src/" + c.marker("file") + ".js" }

func (c conversation) edit() fixtures.Event {
	file := c.file()
	if c.harness == fixtures.Codex {
		return c.Patch(file, "Success. Updated the following files:\nM "+file+"\n")
	}
	return c.Edit(file, c.marker("file")+" export const attempts = 5")
}

func (c conversation) reply(text string) fixtures.Event {
	return c.Stop(c.harness, c.marker("reply")+text)
}

// turn is a request, the work on it and the reply.
func (c conversation) turn() []fixtures.Event {
	return []fixtures.Event{
		c.prompt(" Remember that invoices are rounded half-even, and fix the ledger export."),
		c.edit(),
		c.output("\n# tests 9\n# pass 9\n"),
		c.reply(" I decided to round invoices half-even, and the ledger export now balances."),
	}
}

// whole is a session of one turn.
func (c conversation) whole() []fixtures.Event {
	return slices.Concat([]fixtures.Event{c.start("startup")}, c.turn(), []fixtures.Event{c.End(c.harness)})
}

func (t *trial) ended() bool { return t.err != nil || t.Error != "" || t.ctx.Err() != nil }

// send sends events one after another, checks each answer, and returns the last firing.
// Once the trial has failed it does nothing, so a scenario need not look after each step.
func (t *trial) send(events ...fixtures.Event) *firing {
	last := &firing{}
	for _, event := range events {
		if t.ended() {
			break
		}
		before := t.session.side.location.Fingerprint()
		f, err := t.session.send(t.ctx, event)
		if err != nil {
			t.err = err
			break
		}
		t.noteFiring(f)
		t.session.settle(t.ctx, f, before, always)
		last = f
	}
	return last
}

func (t *trial) noteFiring(f *firing) {
	if f.failure != "" {
		t.Error = fmt.Sprintf("on %s, %s", f.event.Name(), f.failure)
	} else if t.session.side == t.side { // and not the older version, before an upgrade
		t.checkAnswer(f)
		t.noteAnswer(f)
	}
}

// wake starts the hook's daemon, if it has one.
func (t *trial) wake(c conversation) {
	if t.side.resident {
		t.send(c.start("startup"))
	}
}

// newProject lays out a git repository beside the workspace.
func (t *trial) newProject(name string) string {
	project := filepath.Join(t.side.dirs.dir, name)
	if !t.ended() {
		t.err = errors.Join(writeFiles(cases.Repository(project, cases.MainBranch)), os.MkdirAll(project+"/src", 0o755), t.side.install(project))
	}
	return project
}

// sendIn is send with the harness started in that project.
func (t *trial) sendIn(project string, events ...fixtures.Event) *firing {
	t.session.at.project = project
	defer func() { t.session.at.project = "" }()
	return t.send(events...)
}

// eachRecord reads the whole store. One that cannot be read fails a check, and seems empty.
func (t *trial) eachRecord(visit func(record store.Record, text string)) {
	err := t.session.side.store.Each(t.ctx, func(record store.Record) { visit(record, strings.Join(record.Texts(), "\n")) })
	if t.session.side == t.side {
		t.checks.Expect(checks.StoreReadable, err == nil, "%s", t.side.hide(fmt.Sprint(err)))
	}
}

// count returns how many records hold each marker that any holds.
func (t *trial) count(markers ...string) map[string]int {
	counts := map[string]int{}
	t.eachRecord(func(_ store.Record, text string) {
		for _, marker := range markers {
			if strings.Contains(text, marker) {
				counts[marker]++
			}
		}
	})
	return counts
}

// checkStored wants each kind of the conversation's text in the store. The sides may agree to leave some out.
func (t *trial) checkStored(c conversation, when string) {
	counts := t.count(c.markers()...)
	tool := counts[c.marker("output")] + counts[c.marker("file")]
	t.checks.Expect(checks.PromptStored, counts[c.marker("prompt")] > 0, "%s, the prompt is not stored", when)
	t.checks.Expect(checks.ReplyStored, counts[c.marker("reply")] > 0, "%s, the reply is not stored", when)
	t.checks.Expect(checks.ToolStored, tool > 0, "%s, the tool calls are not stored", when)
}

// missing counts the keys of before that after lacks.
func missing(before, after map[string]int) int {
	lost := maps.Clone(before)
	maps.DeleteFunc(lost, func(key string, _ int) bool { return after[key] > 0 })
	return len(lost)
}
