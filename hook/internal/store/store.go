// Package store reads what a hook keeps, from outside: SQLite files, text files or nothing.
//
// It says which records are there and which are new. Packages single and scenario judge them.
package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

// Kind is a store's format.
type Kind string

// The kinds.
const (
	SQLite Kind = "SQLite"
	Text   Kind = "text"
	None   Kind = "none"
)

// Store is the files in which a hook keeps its records.
type Store interface {
	Kind() Kind
	// Files lists them as they are now.
	Files() []string
	// Each visits every record.
	Each(ctx context.Context, visit func(Record)) error
	// Count returns the number of records. It fails if the config's queries do not fit the store.
	Count(ctx context.Context) (int, error)
	// Flush readies the files to be saved. No process may have them open.
	Flush(ctx context.Context) error
	// Since compares the store with the copy of its root folder at saved.
	Since(saved string) Baseline
}

// Baseline is a saved state of a store.
type Baseline interface {
	// Added returns what the store holds beyond it. Observations are read only if asked for.
	Added(ctx context.Context, observe bool) (Writes, error)
	Close() error
}

// Record is a row, a line, or an object of a JSON file.
type Record struct {
	File   string
	Fields []Field
	// Malformed says that the record should be JSON, and is not.
	Malformed bool
	key       uint64 // equal for equal records, within one run
}

// Field is a column or a key. A line of plain text has one, named "text".
type Field struct {
	Name, Value string
	// IsText is false for numbers and the like, which cost no tokens to speak of.
	IsText bool
}

// Texts returns the values that are text.
func (r Record) Texts() []string {
	var texts []string
	for _, field := range r.Fields {
		if field.IsText {
			texts = append(texts, field.Value)
		}
	}
	return texts
}

// Writes is what a store has gained.
type Writes struct {
	Records, Observations []Record
	Links                 int
}

// Since leaves out what was written earlier.
func (w Writes) Since(earlier Writes) Writes {
	return Writes{
		Records:      without(w.Records, earlier.Records),
		Observations: without(w.Observations, earlier.Observations),
		Links:        w.Links - earlier.Links,
	}
}

// without returns records, less one for each of known.
func without(records, known []Record) []Record {
	left := map[uint64]int{}
	for _, record := range known {
		left[record.key]++
	}
	return slices.DeleteFunc(slices.Clone(records), func(record Record) bool {
		left[record.key]--
		return left[record.key] >= 0
	})
}

// Location is where a store's files are.
type Location struct {
	Root    string
	Pattern string // a glob, relative to Root
	// Foreign is a folder, relative to Root, whose files are not the hook's.
	Foreign string
}

// Matches never follows a symlink, which could lead out of the copy that we restore.
func (l Location) Matches() []string {
	if l.Pattern == "" {
		return nil
	}
	var paths []string
	names, _ := doublestar.Glob(os.DirFS(l.Root), l.Pattern, doublestar.WithNoFollow(), doublestar.WithFilesOnly())
	for _, name := range names {
		resolved, err := filepath.EvalSymlinks(filepath.Join(l.Root, name))
		if err == nil && strings.HasPrefix(resolved, l.Root+"/") && !l.isForeign(resolved) {
			paths = append(paths, resolved)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (l Location) isForeign(path string) bool {
	return l.Foreign != "" && strings.HasPrefix(path, filepath.Join(l.Root, l.Foreign)+"/")
}

// Fingerprint changes with every write, and costs no read.
func (l Location) Fingerprint() string {
	var text []byte
	for _, path := range l.Matches() {
		for _, file := range []string{path, path + "-wal"} {
			// Our own reads create an empty log and touch the -shm file.
			if info, err := os.Stat(file); err == nil && info.Size() > 0 && !strings.HasSuffix(file, "-shm") {
				text = fmt.Appendln(text, file, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return string(text)
}

// Open returns the store at the location, given the files that the hook has written so far.
// Beside a SQLite file, text files are taken for logs.
func Open(ctx context.Context, location Location, queries Queries, written []string) Store {
	own := slices.DeleteFunc(location.Matches(), func(path string) bool { return !slices.Contains(written, path) })
	switch {
	case slices.ContainsFunc(own, func(path string) bool { return hasTables(ctx, path) }):
		return &Database{Location: location, queries: queries}
	case slices.ContainsFunc(own, isText):
		return textFiles{location}
	}
	return Nothing{}
}

func hasTables(ctx context.Context, path string) bool {
	return sqlitediff.IsDatabase(path) && sqlitediff.HasTables(ctx, path)
}

// Nothing is the store of a hook that keeps none.
type Nothing struct{}

// Kind returns None.
func (Nothing) Kind() Kind { return None }

// Files returns none.
func (Nothing) Files() []string { return nil }

// Each visits nothing.
func (Nothing) Each(context.Context, func(Record)) error { return nil }

// Count returns 0.
func (Nothing) Count(context.Context) (int, error) { return 0, nil }

// Flush does nothing.
func (Nothing) Flush(context.Context) error { return nil }

// Since returns a baseline to which nothing is ever added.
func (Nothing) Since(string) Baseline { return nothingSaved{} }

type nothingSaved struct{}

func (nothingSaved) Added(context.Context, bool) (Writes, error) { return Writes{}, nil }
func (nothingSaved) Close() error                                { return nil }
