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

// trialDirs is the one set of paths that every trial sees. Hooks put paths in their
// stores and name files after them, so a corpus is only valid where it was built.
// Each corpus keeps its own copy, which is renamed into place for a trial.
type trialDirs struct {
	dir     string
	corpora string // where the copies wait
	timings string // outside dir, since it is no part of a corpus
	// transcripts holds the harness's own files, which are no part of a store.
	transcripts string
	vars        subject.Vars
	session     fixtures.Session
	active      *corpus // whose copy is at dir
	saves       int     // how many corpora have been saved
}

func newTrialDirs(scratch, name string) *trialDirs {
	dir := filepath.Join(scratch, name)
	d := &trialDirs{dir: dir, corpora: dir + "-corpora", timings: dir + "-timings.json"}
	d.session = fixtures.Session{Workspace: filepath.Join(dir, "workspace"), Home: filepath.Join(dir, "home")}
	d.transcripts = filepath.Dir(d.session.TranscriptPath())
	d.vars = subject.Vars{
		"WORKSPACE": d.session.Workspace, "HOME": d.session.Home,
		"TMPDIR": filepath.Join(dir, "tmp"), "DB": filepath.Join(dir, "store.db"),
	}
	return d
}

// park frees the paths, keeping the active corpus's copy for later.
func (d *trialDirs) park() error {
	if d.active == nil {
		return workspace.Remove(d.dir)
	}
	parked := d.active.parked
	d.active = nil
	return moveIfPresent(d.dir, parked)
}

// create lays out folders in which no hook has run.
func (d *trialDirs) create() error {
	err := errors.Join(d.park(), os.MkdirAll(d.corpora, 0o700), os.MkdirAll(d.vars["TMPDIR"], 0o700))
	for _, settings := range []string{".claude", ".codex"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(d.session.Home, settings), 0o755))
	}
	return errors.Join(err, writeFiles(d.session.Files()))
}

func writeFiles(files map[string]string) error {
	for path, text := range files {
		if err := makeRoom(path); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func link(target, path string) error { return errors.Join(makeRoom(path), os.Symlink(target, path)) }

// makeRoom removes what is at the path, which may be a link to a file of the checkout.
func makeRoom(path string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), workspace.Remove(path))
}

// dropOldTranscripts removes those of earlier sessions, which every trial would otherwise have to restore.
func (d *trialDirs) dropOldTranscripts() error {
	entries, err := os.ReadDir(d.transcripts)
	for _, entry := range entries {
		if path := filepath.Join(d.transcripts, entry.Name()); path != d.session.TranscriptPath() {
			err = errors.Join(err, workspace.Remove(path))
		}
	}
	return err
}

// enter puts a fresh copy of the corpus at the paths.
func (d *trialDirs) enter(c *corpus) error {
	if d.active != c {
		if err := d.park(); err != nil {
			return err
		}
		if err := moveIfPresent(c.parked, d.dir); err != nil {
			return err
		}
		d.active = c
	}
	return c.saved.Restore(d.dir)
}

func moveIfPresent(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
