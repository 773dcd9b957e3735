package hook

import (
	"os"
	"slices"
	"time"

	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
)

func leakScenarios() []scenario {
	return []scenario{{
		name: "leak/sessions", about: "Leaving no more behind after three sessions than after one", asksGuard: true,
		play: leaveNothing,
	}}
}

// leaveNothing allows a daemon and its files, and looks only at what each further session adds.
func leaveNothing(t *trial) {
	const further = 2
	playSession := func() {
		c := t.conversation()
		events := c.whole()
		t.send(slices.Insert(events, 2, cases.Before(c.Session, c.harness, "npm test"))...)
	}
	temporaryFiles := func() int {
		entries, _ := os.ReadDir(t.side.dirs.vars["TMPDIR"])
		return len(entries)
	}
	playSession()
	processes, files := t.session.running(), temporaryFiles()
	for range further {
		playSession()
	}
	// Work in the background gets the time to end.
	deadline := time.Now().Add(2 * t.side.config.Settle)
	for t.session.running() >= processes+further && time.Now().Before(deadline) && !t.ended() {
		time.Sleep(10 * pollInterval)
	}
	running := t.session.running()
	t.checks.Expect(checks.NoProcessLeak, running < processes+further,
		"%d processes are left running after one session, and %d after three", processes, running)
	// A file or two for each session is a common way to keep its state.
	const perSession = 2
	t.checks.Expect(checks.NoFileLeak, temporaryFiles() <= files+perSession*further,
		"%d temporary files are left after one session, and %d after three", files, temporaryFiles())
}
