package store

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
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

// readText takes a file that is gone for an empty one, since a daemon may rotate it at any time.
func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

func (t textFiles) Each(_ context.Context, visit func(Record)) error {
	for _, file := range t.Files() {
		text, err := readText(file)
		if err != nil {
			return err
		}
		for _, record := range parse(file, text) {
			visit(record)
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
	var now, before []Record
	for _, file := range slices.Compact(files) {
		text, err := readText(file)
		old, oldErr := readText(s.saved + strings.TrimPrefix(file, s.live.Root))
		if err = errors.Join(err, oldErr); err != nil {
			return Writes{}, err
		}
		if text == old {
			continue
		}
		if appended, ok := strings.CutPrefix(text, old); ok && strings.HasSuffix(old, "\n") && !isJSON(file) {
			text, old = appended, ""
		}
		now, before = append(now, parse(file, text)...), append(before, parse(file, old)...)
	}
	return Writes{Records: without(now, before)}, nil
}

func isJSON(path string) bool { return strings.HasSuffix(path, ".json") }

func parse(file, text string) []Record {
	if isJSON(file) && gjson.Valid(text) {
		return split(file, gjson.Parse(text))
	}
	var records []Record
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case line[0] == '{' && gjson.Valid(line):
			records = append(records, newRecord(file, fieldsOf(gjson.Parse(line))))
		default:
			record := newRecord(file, []Field{{Name: "text", Value: line, IsText: true}})
			record.Malformed = isJSON(file) || IsJSONLines(file) && !gjson.Valid(line)
			records = append(records, record)
		}
	}
	return records
}

// split makes a record of each item of a JSON file's arrays, and of the plain values of each object above them.
func split(file string, value gjson.Result) []Record {
	var records []Record
	var plain []Field
	value.ForEach(func(key, item gjson.Result) bool {
		switch {
		case value.IsArray():
			records = append(records, newRecord(file, fieldsOf(item)))
		case item.Type == gjson.JSON:
			records = append(records, split(file, item)...)
		default:
			plain = append(plain, fieldOf(key.Str, item))
		}
		return true
	})
	if len(plain) > 0 {
		records = append(records, newRecord(file, plain))
	}
	return records
}

// fieldsOf takes an object's keys for the columns of a row, so that their names cost no tokens.
func fieldsOf(value gjson.Result) []Field {
	if !value.IsObject() {
		return []Field{fieldOf("text", value)}
	}
	var fields []Field
	value.ForEach(func(key, item gjson.Result) bool {
		if item.Type != gjson.Null {
			fields = append(fields, fieldOf(key.Str, item))
		}
		return true
	})
	return fields
}

func fieldOf(name string, value gjson.Result) Field {
	return Field{Name: name, Value: value.String(), IsText: value.Type == gjson.String || value.Type == gjson.JSON}
}

var keySeed = maphash.MakeSeed()

func newRecord(file string, fields []Field) Record {
	var key maphash.Hash
	key.SetSeed(keySeed)
	for _, field := range fields {
		maphash.WriteComparable(&key, field.Value)
	}
	return Record{File: file, Fields: fields, key: key.Sum64()}
}
