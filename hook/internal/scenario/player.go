package scenario

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/corpus"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/hook/internal/trial"
	"github.com/benchbot/benchbot/internal/check"
)

// player plays one scenario on one side.
type player struct {
	*trial.Record
	Setting
	ctx      context.Context
	scenario Scenario
	side     *corpus.Side

	session *harness.Session
	// running is the side whose hook gets the events, which is the older one before an upgrade.
	running       *corpus.Side
	conversations int // that it has opened
	// notes are the checks that are compared by break. They follow the others.
	notes check.List
	// err is a fault of ours. Like the hook's, in Error, it ends the scenario.
	err error
}

// turnTo stops what is running, and sends later events to that side's hook.
func (p *player) turnTo(side *corpus.Side) {
	p.session.Stop()
	p.running, p.session.Hook = side, side.Hook
}

func (p *player) ended() bool { return p.err != nil || p.Error != "" || p.ctx.Err() != nil }

// send sends events one after another, checks each answer, and returns the last firing.
// Once the trial has failed it does nothing, so a scenario need not look after each step.
func (p *player) send(events ...fixtures.Event) *harness.Firing {
	last := &harness.Firing{}
	for _, event := range events {
		if p.ended() {
			break
		}
		before := p.running.Location.Fingerprint()
		f, err := p.session.Send(p.ctx, event)
		if err != nil {
			p.err = err
			break
		}
		p.noteFiring(f)
		p.session.Settle(p.ctx, f, before)
		last = f
	}
	return last
}

func (p *player) noteFiring(f *harness.Firing) {
	if f.Failure != "" {
		p.Error = fmt.Sprintf("on %s, %s", f.Event.Name(), f.Failure)
	} else if p.running == p.side { // and not the older version, before an upgrade
		p.CheckAnswer(f, p.Wanted)
		p.noteAnswer(f)
	}
}

// wake starts the hook's daemon, if it has one.
func (p *player) wake(c conversation) {
	if p.side.Resident {
		p.send(c.start("startup"))
	}
}

// newProject lays out a git repository beside the workspace.
func (p *player) newProject(name string) string {
	project := filepath.Join(p.side.Folders.Dir, name)
	if !p.ended() {
		files := cases.Repository(project, cases.MainBranch)
		p.err = errors.Join(harness.WriteFiles(files), os.MkdirAll(project+"/src", 0o755), p.side.Install(project))
	}
	return project
}

// sendIn is send with the harness started in that project.
func (p *player) sendIn(project string, events ...fixtures.Event) *harness.Firing {
	p.session.At.Project = project
	defer func() { p.session.At.Project = "" }()
	return p.send(events...)
}

// eachRecord reads the whole store. One that cannot be read fails a check, and seems empty.
func (p *player) eachRecord(visit func(record store.Record, text string)) {
	err := p.running.Store.Each(p.ctx, func(record store.Record) { visit(record, strings.Join(record.Texts(), "\n")) })
	if p.running == p.side {
		p.Expect(checks.StoreReadable, err == nil, "%s", p.side.Hide(fmt.Sprint(err)))
	}
}

// count returns how many records hold each marker that any holds.
func (p *player) count(markers ...string) map[string]int {
	counts := map[string]int{}
	p.eachRecord(func(_ store.Record, text string) {
		for _, marker := range markers {
			if strings.Contains(text, marker) {
				counts[marker]++
			}
		}
	})
	return counts
}

// checkStored wants each kind of the conversation's text in the store. The sides may agree to leave some out.
func (p *player) checkStored(c conversation, when string) {
	counts := p.count(c.markers()...)
	tool := counts[c.marker("output")] + counts[c.marker("file")]
	p.Expect(checks.PromptStored, counts[c.marker("prompt")] > 0, "%s, the prompt is not stored", when)
	p.Expect(checks.ReplyStored, counts[c.marker("reply")] > 0, "%s, the reply is not stored", when)
	p.Expect(checks.ToolStored, tool > 0, "%s, the tool calls are not stored", when)
}

// missing counts the keys of before that after lacks.
func missing(before, after map[string]int) int {
	lost := maps.Clone(before)
	maps.DeleteFunc(lost, func(key string, _ int) bool { return after[key] > 0 })
	return len(lost)
}
