package hook

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// KeepVariable is the environment variable that names a folder in which to keep failed trials.
const KeepVariable = "BENCHBOT_KEEP_FAILED"

// keeper saves the folders and the log of each cell's first failed trial on each side.
// Whether a trial failed is known only once both sides have run, so it holds a copy until then.
type keeper struct {
	dir, scratch string
	kept         map[string]bool // by folder
	logf         func(format string, args ...any)
}

func newKeeper(setup subject.Setup) *keeper {
	return &keeper{dir: setup.Host.Getenv(KeepVariable), scratch: setup.Scratch, kept: map[string]bool{}, logf: setup.Logf}
}

func (k *keeper) held(t *trial) string { return filepath.Join(k.scratch, "held-"+string(t.side.name)) }

func (t *trial) mayHaveFailed() bool {
	return t.Error != "" || !t.checks.AllPass() || !t.notes.AllPass()
}

// failed leaves out a choice that was not made, unless the trial was compared with a side that made it.
func failed(trial result.Trial, compared bool) bool {
	made := check.List(trial.Checks)
	return trial.Error != "" || made.Score() < 1 || compared && !made.AllPass()
}

func (k *keeper) hold(t *trial) error {
	if k.dir == "" {
		return nil
	}
	if err := workspace.Remove(k.held(t)); err != nil || !t.mayHaveFailed() {
		return err
	}
	_, err := workspace.Save(t.side.dirs.dir, k.held(t))
	return err
}

func (k *keeper) decide(t *trial, judged result.Trial, compared bool, cell result.CellID) error {
	dir := filepath.Join(k.dir, string(t.side.name), strings.TrimSuffix(cell.Case+"-"+cell.Variant, "-"))
	if k.dir == "" || !failed(judged, compared) || k.kept[dir] {
		return nil
	}
	k.kept[dir] = true
	err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o700), workspace.Remove(dir))
	if err == nil && isFolder(k.held(t)) {
		_, err = workspace.Save(k.held(t), dir)
	}
	err = errors.Join(err, writeFiles(map[string]string{filepath.Join(dir, "trial.log"): t.log(judged)}))
	if err != nil {
		return fmt.Errorf("$%s: %w", KeepVariable, err)
	}
	k.logf("%s: kept the failed trial of %s in %s", t.side.name, cell.Case, dir)
	return nil
}

// log gives what failed, and then each event with what its handlers made of it.
func (t *trial) log(judged result.Trial) string {
	var log strings.Builder
	if t.Error != "" {
		fmt.Fprintf(&log, "failed: %s\n", t.Error)
	}
	for _, check := range judged.Checks {
		if !check.Passed {
			fmt.Fprintf(&log, "failed %s: %s\n", check.Name, check.Detail)
		}
	}
	for _, f := range t.session.fired {
		fmt.Fprintf(&log, "\n== %s\nstdin: %s\n", f.event.Name(), bytes.TrimSpace(f.stdin))
		for i, outcome := range f.outcomes {
			fmt.Fprintf(&log, "command: %q\nexit code %d after %s\nstdout: %s\nstderr: %s\n",
				f.handlers[i].command.Args, outcome.ExitCode, outcome.Elapsed, outcome.Stdout, outcome.Stderr)
		}
	}
	return t.side.hide(log.String())
}
