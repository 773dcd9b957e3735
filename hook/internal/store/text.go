package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// textFiles is a store in JSON Lines, JSON or plain text.
type textFiles struct{ Location }

var bookkeeping = []string{".lock", ".pid", ".tmp", ".gitignore"}

func isText(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || slices.Contains(bookkeeping, filepath.Ext(path)) {
		return false
	}
	if strings.HasSuffix(path, "-wal") || strings.HasSuffix(path, "-shm") || strings.HasSuffix(path, "-journal") {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	// Binary formats have a NUL in their header. Further on, it may be an event's.
	start, _ := io.ReadAll(io.LimitReader(file, 16))
	return !bytes.Contains(start, []byte{0})
}

// IsJSONLines reports whether the file's name promises one JSON value on each line.
func IsJSONLines(path string) bool {
	return strings.HasSuffix(path, ".jsonl") || strings.HasSuffix(path, ".ndjson")
}

func (textFiles) Kind() Kind                  { return Text }
func (textFiles) Flush(context.Context) error { return nil }

func (t textFiles) Files() []string {
	return slices.DeleteFunc(t.Matches(), func(path string) bool { return !isText(path) })
}

func (t textFiles) Each(_ context.Context, visit func(Record)) error {
	for _, file := range t.Files() {
		if err := eachRecord(file, 0, visit); err != nil {
			return err
		}
	}
	return nil
}

func (t textFiles) Count(ctx context.Context) (int, error) {
	count := 0
	err := t.Each(ctx, func(Record) { count++ })
	return count, err
}

func (t textFiles) Since(saved string) Baseline {
	copied := t
	copied.Root = saved
	return savedText{live: t, saved: saved, files: copied.Files()}
}

type savedText struct {
	live  textFiles
	saved string
	files []string // under saved
}

func (savedText) Close() error { return nil }

// Added sets all files against all, so that a record which moved to another file is not new.
func (s savedText) Added(context.Context, bool) (Writes, error) {
	files := s.live.Files()
	for _, file := range s.files {
		files = append(files, s.live.Root+strings.TrimPrefix(file, s.saved))
	}
	slices.Sort(files)
	var oldKeys []uint64
	changedFrom := map[string]int64{}
	for _, file := range slices.Compact(files) {
		old := s.saved + strings.TrimPrefix(file, s.live.Root)
		from, changed, err := firstChange(old, file)
		if err == nil && changed {
			changedFrom[file] = from
			err = eachRecord(old, from, func(record Record) { oldKeys = append(oldKeys, record.key) })
		}
		if err != nil {
			return Writes{}, err
		}
	}
	var added []Record
	before := newMultiset(oldKeys)
	keepIfNew := func(record Record) {
		if !before.take(record.key) {
			added = append(added, record)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(changedFrom)) {
		if err := eachRecord(file, changedFrom[file], keepIfNew); err != nil {
			return Writes{}, err
		}
	}
	return Writes{Records: added}, nil
}

// multiset holds the keys of millions of records in less memory than a map would.
type multiset struct {
	keys  []uint64 // sorted
	taken []uint32 // of each key, at its first index
}

func newMultiset(keys []uint64) multiset {
	slices.Sort(keys)
	return multiset{keys, make([]uint32, len(keys))}
}

// take removes one of that key, and reports whether there was one.
func (m multiset) take(key uint64) bool {
	first, found := slices.BinarySearch(m.keys, key)
	if !found {
		return false
	}
	next := first + int(m.taken[first])
	if next == len(m.keys) || m.keys[next] != key {
		return false
	}
	m.taken[first]++
	return true
}

var errRewritten = errors.New("the file was not only appended to")

// firstChange says from which offset two versions of a file must be read: the older one's end, if lines were only added.
func firstChange(oldPath, newPath string) (from int64, changed bool, err error) {
	old, oldErr := openText(oldPath)
	defer old.close()
	now, err := openText(newPath)
	defer now.close()
	if err = errors.Join(err, oldErr); err != nil {
		return 0, false, err
	}
	const pageSize = 64 << 10
	err = workspace.DiffPages(old, now, pageSize, func(_ int64, page, newPage []byte) error {
		if !bytes.HasPrefix(newPage, page) {
			return errRewritten
		}
		return nil
	})
	switch {
	case errors.Is(err, errRewritten):
		return 0, true, nil
	case err != nil || now.Size() == old.Size():
		return 0, false, err
	case isJSON(newPath) || !old.endsLine():
		return 0, true, nil
	}
	return old.Size(), true, nil
}
