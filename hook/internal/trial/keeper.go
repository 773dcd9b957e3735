package trial

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// KeepVariable is the environment variable that names a folder in which to keep failed trials.
const KeepVariable = "BENCHBOT_KEEP_FAILED"

// Keeper saves the folders and the log of each cell's first failed trial on each side.
// Whether a trial failed is known only once both sides have run, so it holds a copy until then.
type Keeper struct {
	dir, scratch string
	kept         map[string]bool // by folder
	logf         func(format string, args ...any)
}

// NewKeeper returns one that does nothing unless KeepVariable is set.
func NewKeeper(setup subject.Setup) *Keeper {
	return &Keeper{dir: setup.Host.Getenv(KeepVariable), scratch: setup.Scratch, kept: map[string]bool{}, logf: setup.Logf}
}

// IsOn reports whether it keeps anything.
func (k *Keeper) IsOn() bool { return k.dir != "" }

func (k *Keeper) held(r *Record) string { return filepath.Join(k.scratch, "held-"+string(r.hook.Name)) }

// Hold copies the folders of a trial that may have failed. Call it before anything else runs in them.
func (k *Keeper) Hold(r *Record) error {
	if !k.IsOn() {
		return nil
	}
	err := workspace.Remove(k.held(r))
	if err == nil && (r.Error != "" || !check.List(r.Checks).AllPass()) {
		_, err = workspace.Save(r.hook.Folders.Dir, k.held(r))
	}
	return err
}

// KeepFailed saves those of a cell's trials that failed. A choice that was not made counts only if the other side made it.
func (k *Keeper) KeepFailed(cell result.CellID, records []*Record) error {
	if !k.IsOn() {
		return nil
	}
	trials := Compared(records)
	wereAligned := len(trials) == 2 && trials[0].Error+trials[1].Error == ""
	for i, trial := range trials {
		made := check.List(trial.Checks)
		if trial.Error == "" && made.Score() == 1 && (!wereAligned || made.AllPass()) {
			continue
		}
		if err := k.keep(cell, records[i], trial); err != nil {
			return fmt.Errorf("$%s: %w", KeepVariable, err)
		}
	}
	return nil
}

func (k *Keeper) keep(cell result.CellID, r *Record, compared result.Trial) error {
	dir := filepath.Join(k.dir, string(r.hook.Name), strings.TrimSuffix(cell.Case+"-"+cell.Variant, "-"))
	if k.kept[dir] {
		return nil
	}
	k.kept[dir] = true
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o700), workspace.Remove(dir)); err != nil {
		return err
	}
	// Nothing is held of a trial that failed only in the comparison, or in an extra run.
	if _, err := os.Stat(k.held(r)); err == nil {
		if _, err := workspace.Save(k.held(r), dir); err != nil {
			return err
		}
	}
	if err := harness.WriteFiles(map[string]string{filepath.Join(dir, "trial.log"): r.log(compared)}); err != nil {
		return err
	}
	k.logf("%s: kept the failed trial of %s in %s", r.hook.Name, cell.Case, dir)
	return nil
}

// log gives what failed, and then each event with what its handlers made of it.
func (r *Record) log(compared result.Trial) string {
	var log strings.Builder
	if compared.Error != "" {
		fmt.Fprintf(&log, "failed: %s\n", compared.Error)
	}
	for _, outcome := range compared.Checks {
		if !outcome.Passed {
			fmt.Fprintf(&log, "failed %s: %s\n", outcome.Name, outcome.Detail)
		}
	}
	for _, f := range r.Fired {
		log.WriteString("\n" + f.Log())
	}
	return r.hook.Hide(log.String())
}
