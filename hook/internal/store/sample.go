package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/copies"
)

// Sample is what a store gained during one session. Copies of it stand in for other sessions.
type Sample interface {
	// End notes what the store has gained since BeginSample.
	End(ctx context.Context) error
	// Copy adds that count times more. Copy n has its ids and texts changed by rename(n).
	Copy(ctx context.Context, count int, rename func(n int) *strings.Replacer) error
}

type sample struct {
	store Store
	older map[string]copies.Gain // by file
	// newFiles holds what the session created, by path. A hook may keep a file for each session or record.
	newFiles map[string]string
	made     int // copies so far
}

// BeginSample notes the state of the store. No process may be writing to it, now or at the sample's later steps.
func BeginSample(ctx context.Context, s Store) (Sample, error) {
	begun := &sample{store: s, older: map[string]copies.Gain{}, newFiles: map[string]string{}}
	begin := copies.BeginText
	if s.Kind() == SQLite {
		begin = copies.BeginSQLite
	}
	for _, file := range s.Files() {
		gain, err := begin(ctx, file)
		if err != nil {
			return nil, err
		}
		begun.older[file] = gain
	}
	return begun, nil
}

func (s *sample) End(ctx context.Context) error {
	if err := s.store.Flush(ctx); err != nil {
		return err
	}
	files := s.store.Files()
	for file := range s.older {
		if !slices.Contains(files, file) {
			return errors.New("it renames or removes the files of its store")
		}
	}
	for _, file := range files {
		var err error
		if gain, old := s.older[file]; old {
			err = gain.End(ctx)
		} else {
			var content []byte
			content, err = os.ReadFile(file)
			s.newFiles[file] = string(content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sample) Copy(ctx context.Context, count int, rename func(n int) *strings.Replacer) error {
	// A batch bounds the memory of a corpus of millions.
	const batch = 500
	for first := 0; first < count; first += batch {
		var each []copies.Copy
		for n := first; n < min(count, first+batch); n++ {
			s.made++
			each = append(each, copies.Copy{Number: s.made, Renamer: rename(n)})
		}
		if err := s.copyBatch(ctx, each); err != nil {
			return err
		}
	}
	return nil
}

func (s *sample) copyBatch(ctx context.Context, each []copies.Copy) error {
	for _, gain := range s.older {
		if err := gain.Repeat(ctx, each); err != nil {
			return err
		}
	}
	for file, content := range s.newFiles {
		for _, c := range each {
			path, text := c.Path(file), content
			if s.store.Kind() == Text {
				text = c.Renamer.Replace(content)
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
