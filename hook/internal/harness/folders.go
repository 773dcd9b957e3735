package harness

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Folders is a set of paths in which hooks run: a home, a workspace and a temporary folder, all within Dir.
type Folders struct {
	Dir  string
	Vars subject.Vars
	// Session builds events that name these paths.
	Session fixtures.Session
	// transcripts holds the harness's own files, which are no part of a store.
	transcripts string
}

// NewFolders names the paths, and creates none.
func NewFolders(dir string) *Folders {
	session := fixtures.Session{Workspace: filepath.Join(dir, "workspace"), Home: filepath.Join(dir, "home")}
	return &Folders{
		Dir: dir, Session: session, transcripts: filepath.Dir(session.TranscriptPath()),
		Vars: subject.Vars{
			"WORKSPACE": session.Workspace, "HOME": session.Home,
			"TMPDIR": filepath.Join(dir, "tmp"), "DB": filepath.Join(dir, "store.db"),
		},
	}
}

// Create lays out folders in which no hook has run. Dir must not exist.
func (f *Folders) Create() error {
	err := os.MkdirAll(f.Vars["TMPDIR"], 0o700)
	for _, settings := range []string{".claude", ".codex"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(f.Session.Home, settings), 0o755))
	}
	return errors.Join(err, WriteFiles(f.Session.Files()))
}

// DropOldTranscripts removes those of earlier sessions, which every trial would otherwise have to restore.
func (f *Folders) DropOldTranscripts() error {
	entries, err := os.ReadDir(f.transcripts)
	for _, entry := range entries {
		if path := filepath.Join(f.transcripts, entry.Name()); path != f.Session.TranscriptPath() {
			err = errors.Join(err, workspace.Remove(path))
		}
	}
	return err
}

// WriteFiles writes each text at its path, in place of whatever is there.
func WriteFiles(files map[string]string) error {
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

// Link puts a symbolic link at the path, in place of whatever is there.
func Link(target, path string) error { return errors.Join(makeRoom(path), os.Symlink(target, path)) }

// makeRoom removes what is at the path, which may be a link to a file of the checkout.
func makeRoom(path string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), workspace.Remove(path))
}

// AppendFile adds text to a file, which it creates if need be.
func AppendFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
