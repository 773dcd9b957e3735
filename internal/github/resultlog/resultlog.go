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
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/benchbot/benchbot/internal/git"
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
	History  []byte
	Message  string // of the commit
}

var (
	lostRace  = regexp.MustCompile(`\[rejected\]|fetch first|non-fast-forward|cannot lock ref|failed to (?:update ref|lock)|already exists|incorrect old value`)
	forbidden = regexp.MustCompile(`returned error: 403|Permission to .* denied|access to repository not granted`)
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
		if err != nil && !lostRace.MatchString(err.Error()) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(maxTries))
	if err == nil {
		return nil
	}
	if forbidden.MatchString(err.Error()) {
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
	historyPath := path.Join(path.Dir(w.Path), HistoryName)
	summary, summaryErr := w.read(ctx, tip, w.Path)
	history, historyErr := w.read(ctx, tip, historyPath)
	if err := errors.Join(summaryErr, historyErr); err != nil {
		return nil, err
	}
	if entry.Marker != "" && bytes.Contains(summary, []byte(entry.Marker)) {
		return nil, nil
	}
	if len(summary) == 0 {
		summary = []byte(w.Header)
	}
	files := map[string][]byte{
		w.Path:      append(endWith(summary, "\n\n"), entry.Markdown...),
		historyPath: endWith(append(endWith(history, "\n"), entry.History...), "\n"),
	}
	// The chart can be drawn again from the history, so it is never worth losing an entry for.
	if chart, err := w.Chart(files[historyPath]); err == nil {
		files[path.Join(path.Dir(w.Path), ChartName)] = chart
	}
	return files, nil
}

// endWith adds newlines to text, unless it is empty, until it has the ending.
func endWith(text []byte, ending string) []byte {
	for len(text) > 0 && !bytes.HasSuffix(text, []byte(ending)) {
		text = append(text, '\n')
	}
	return text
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
