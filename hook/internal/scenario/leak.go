package scenario

import (
	"os"
	"slices"
	"time"

	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
)

func leakScenarios() []Scenario {
	return []Scenario{{
		Name: "leak/sessions", About: "Leaving no more behind after three sessions than after one", asksGuard: true,
		play: leaveNothing,
	}}
}

// leaveNothing allows a daemon and its files, and looks only at what each further session adds.
func leaveNothing(p *player) {
	const further = 2
	playSession := func() {
		c := p.conversation()
		events := c.whole()
		p.send(slices.Insert(events, 2, cases.Before(c.Session, c.harness, "npm test"))...)
	}
	temporaryFiles := func() int {
		entries, _ := os.ReadDir(p.side.Folders.Vars["TMPDIR"])
		return len(entries)
	}
	playSession()
	processes, files := p.session.Running(), temporaryFiles()
	for range further {
		playSession()
	}
	// Work in the background gets the time to end.
	deadline := time.Now().Add(2 * p.side.Config.Settle)
	for p.session.Running() >= processes+further && time.Now().Before(deadline) && !p.ended() {
		time.Sleep(50 * time.Millisecond)
	}
	running := p.session.Running()
	p.Expect(checks.NoProcessLeak, running < processes+further,
		"%d processes are left running after one session, and %d after three", processes, running)
	// A file or two for each session is a common way to keep its state.
	const perSession = 2
	p.Expect(checks.NoFileLeak, temporaryFiles() <= files+perSession*further,
		"%d temporary files are left after one session, and %d after three", files, temporaryFiles())
}
