// Package resultlog appends to the log of results on a branch, with git.
//
// It never forces a push, so it can lose a race but not an entry. Package summary words what it appends.
package resultlog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/benchbot/benchbot/internal/archive/runlog"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/lazy"
)

// The files that are kept beside the summary.
const (
	HistoryName = "history.jsonl"
	ChartName   = "trend.svg"
)

// Every lost race is another writer's win, so writers that outnumber these tries are needed to exhaust them.
const maxTries = 60

// ErrForbidden means that the token may not push.
var ErrForbidden = errors.New("GitHub did not let the token push the results (403); add `contents: write` to the job's permissions")

// ErrProtected means that a ruleset or a branch protection refused the push, as one that wants signed commits does.
var ErrProtected = errors.New("a rule of the repository refused the push, so this run is not in the log")

// Log is a summary file on a branch.
type Log struct {
	Remote       *git.Remote
	Branch, Path string
	// Header starts a new summary.
	Header string
	// Chart draws the whole history.
	Chart func(history []byte) ([]byte, error)
}

// Entry is one run.
type Entry struct {
	// Marker is a part of Markdown that no other entry has. An entry whose marker is in the log is not added again.
	Marker   string
	Markdown string
	History  []byte // empty for a note that is no run
	Message  string // of the commit
}

var (
	lostRace  = lazy.Pattern(`\[rejected\]|fetch first|non-fast-forward|cannot lock ref|failed to (?:update ref|lock)|already exists|incorrect old value`)
	protected = lazy.Pattern(`\bGH0(?:06|13)\b|hook declined|repository rule violations`)
	forbidden = lazy.Pattern(`returned error: 403|Permission to .* denied|access to repository not granted`)
)

// Append adds an entry, creating the branch and the files if need be.
func (l Log) Append(ctx context.Context, entry Entry) error {
	dir, err := os.MkdirTemp("", "benchbot-log-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	// A repository of its own keeps this clear of the checkout, which a subject may have touched.
	w := writer{Log: l, repo: &git.Repo{Root: dir}}
	if _, err := w.git(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	pause := &backoff.ExponentialBackOff{
		InitialInterval: 200 * time.Millisecond, RandomizationFactor: 1, Multiplier: 1.3, MaxInterval: 5 * time.Second,
	}
	_, err = backoff.Retry(ctx, func() (struct{}, error) {
		err := git.Retry(ctx, func() error { return w.try(ctx, entry) })
		if err != nil && (!lostRace().MatchString(err.Error()) || protected().MatchString(err.Error())) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(maxTries))
	if err == nil {
		return nil
	}
	if protected().MatchString(err.Error()) {
		return fmt.Errorf("%w; exclude the branch `%s` from that rule, or set `summary_branch: none`", ErrProtected, l.Branch)
	}
	if forbidden().MatchString(err.Error()) {
		return ErrForbidden
	}
	return fmt.Errorf("could not append to %s on branch %s: %w", l.Path, l.Branch, err)
}

type writer struct {
	Log
	repo *git.Repo
}

func (w writer) git(ctx context.Context, args ...string) (string, error) {
	return w.repo.Git(ctx, append(git.Identity(""), w.Remote.Env...), args...)
}

func (w writer) try(ctx context.Context, entry Entry) error {
	tip, err := w.fetchTip(ctx)
	if err != nil {
		return err
	}
	files, err := w.appended(ctx, tip, entry)
	if err != nil || files == nil {
		return err
	}
	commit, err := w.commit(ctx, tip, files, entry.Message)
	if err != nil {
		return err
	}
	_, err = w.git(ctx, "push", "--quiet", "--", w.Remote.URL, commit+":refs/heads/"+w.Branch)
	return err
}

// fetchTip returns "" when the branch does not exist.
func (w writer) fetchTip(ctx context.Context) (string, error) {
	_, err := w.git(ctx, "fetch", "--quiet", "--no-tags", "--no-auto-gc", "--depth=1", "--",
		w.Remote.URL, "+refs/heads/"+w.Branch+":refs/tip")
	if err != nil {
		if strings.Contains(err.Error(), "couldn't find remote ref") {
			return "", nil
		}
		return "", err
	}
	return w.repo.Resolve(ctx, "refs/tip")
}

// appended returns the files as they should be, or nil when they hold the entry already.
func (w writer) appended(ctx context.Context, tip string, entry Entry) (map[string][]byte, error) {
	if held, err := w.holds(ctx, tip, entry.Marker); err != nil || held {
		return nil, err
	}
	dir := path.Dir(w.Path)
	read := func(name string) ([]byte, error) { return w.read(ctx, tip, path.Join(dir, name)) }
	logFiles, err := runlog.Log{Name: path.Base(w.Path), Header: w.Header, Read: read}.Append(entry.Markdown)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, file := range logFiles {
		files[path.Join(dir, file.Name)] = file.Text
	}
	if len(entry.History) == 0 {
		return files, nil
	}
	history, err := read(HistoryName)
	if err != nil {
		return nil, err
	}
	history = endLine(append(endLine(history), entry.History...))
	files[path.Join(dir, HistoryName)] = history
	// The chart can be drawn again from the history, so it is never worth losing an entry for.
	if chart, err := w.Chart(history); err == nil {
		files[path.Join(dir, ChartName)] = chart
	}
	return files, nil
}

// holds looks for a marker in the log, and in the numbered files that its older entries moved to.
func (w writer) holds(ctx context.Context, tip, marker string) (bool, error) {
	if tip == "" || marker == "" {
		return false, nil
	}
	listed, err := w.git(ctx, "grep", "-z", "--files-with-matches", "--fixed-strings", "-e", marker, tip, "--",
		":(literal)"+path.Dir(w.Path))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return false, nil // no file has it
	}
	for name := range strings.SplitSeq(listed, "\x00") {
		name = strings.TrimPrefix(name, tip+":")
		if name == w.Path || runlog.IsNumbered(w.Path, name) {
			return true, nil
		}
	}
	return false, err
}

func endLine(text []byte) []byte {
	if len(text) == 0 || bytes.HasSuffix(text, []byte("\n")) {
		return text
	}
	return append(text, '\n')
}

func (w writer) read(ctx context.Context, tip, name string) ([]byte, error) {
	if tip == "" {
		return nil, nil
	}
	data, err := w.repo.ReadFile(ctx, tip, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// commit works on the index alone, so the branch's other files stay, and no filter rewrites a byte.
func (w writer) commit(ctx context.Context, tip string, files map[string][]byte, message string) (string, error) {
	start, parent := "--empty", []string(nil)
	if tip != "" {
		start, parent = tip, []string{"-p", tip}
	}
	if _, err := w.git(ctx, "read-tree", start); err != nil {
		return "", err
	}
	staging := filepath.Join(w.repo.Root, "staging")
	update := []string{"update-index", "--add"}
	for name, data := range files {
		if err := os.WriteFile(staging, data, 0o644); err != nil {
			return "", err
		}
		blob, err := w.git(ctx, "hash-object", "-w", "--no-filters", staging)
		if err != nil {
			return "", err
		}
		update = append(update, "--cacheinfo", "100644,"+blob+","+name)
	}
	if _, err := w.git(ctx, update...); err != nil {
		return "", err
	}
	tree, err := w.git(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return w.git(ctx, append([]string{"commit-tree", "--no-gpg-sign", "-m", message, tree}, parent...)...)
}
