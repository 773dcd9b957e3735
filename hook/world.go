package hook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// world is the one set of paths that every trial sees. Hooks put paths in their
// stores and name files after them, so a corpus is only valid where it was built.
// Each corpus keeps its own copy, which is renamed into place for a trial.
type world struct {
	dir     string
	corpora string // where the copies wait
	timings string // outside dir, since it is no part of a corpus
	vars    subject.Vars
	session fixtures.Session
	tenant  *corpus // whose copy is at dir
}

func newWorld(scratch string) *world {
	dir := filepath.Join(scratch, "hook")
	w := &world{dir: dir, corpora: filepath.Join(scratch, "corpora"), timings: filepath.Join(scratch, "timings.json")}
	w.session = fixtures.Session{Workspace: filepath.Join(dir, "workspace"), Home: filepath.Join(dir, "home")}
	w.vars = subject.Vars{
		"WORKSPACE": w.session.Workspace, "HOME": w.session.Home,
		"TMPDIR": filepath.Join(dir, "tmp"), "DB": filepath.Join(dir, "store.db"),
	}
	return w
}

// vacate frees the paths.
func (w *world) vacate() error {
	if w.tenant == nil {
		return workspace.Remove(w.dir)
	}
	parked := w.tenant.parked
	w.tenant = nil
	return moveIfPresent(w.dir, parked)
}

// create lays out a world in which no hook has run.
func (w *world) create() error {
	err := errors.Join(w.vacate(), os.MkdirAll(w.corpora, 0o700), os.MkdirAll(w.vars["TMPDIR"], 0o700))
	for path, text := range w.session.Files() {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	return err
}

// enter puts a fresh copy of the corpus at the paths.
func (w *world) enter(c *corpus) error {
	if w.tenant != c {
		if err := w.vacate(); err != nil {
			return err
		}
		if err := moveIfPresent(c.parked, w.dir); err != nil {
			return err
		}
		w.tenant = c
	}
	return c.saved.Restore(w.dir)
}

func (w *world) remove() error {
	w.tenant = nil
	return errors.Join(workspace.Remove(w.dir), workspace.Remove(w.corpora), workspace.Remove(w.timings))
}

func moveIfPresent(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
