package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/cases"
)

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
func (p *player) conversation() conversation {
	session := p.side.Folders.Session
	session.Number = firstConversation + p.conversations
	p.conversations++
	return conversation{Session: session, harness: p.Harness}
}

// in moves the conversation to a project.
func (c conversation) in(project string) conversation {
	c.Workspace = project
	return c
}

func (c conversation) marker(kind string) string {
	return cases.Marker(fmt.Sprint(kind, cmp.Or(c.textsOf, c.Number), " ", c.turns))
}

func (c conversation) markers() []string { return markersOf(c.texts("")) }

// appearsIn reports whether the text holds any of the turn's markers.
func (c conversation) appearsIn(text string) bool {
	return slices.ContainsFunc(c.markers(), func(marker string) bool { return strings.Contains(text, marker) })
}

func fillerText(c conversation) string { return corpusWords(c.Number + c.turns) }

// corpusWords is the corpus's text of that number, without its label.
func corpusWords(number int) string {
	_, words, _ := strings.Cut(fixtures.CorpusText(number), ":")
	return words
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
