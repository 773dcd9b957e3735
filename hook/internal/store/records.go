package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/hook/internal/hooktext"
)

// A text store may be far larger than our memory, so its files are read one record at a time.

// openedText is a file as far as it had been written when it was opened.
type openedText struct {
	*io.SectionReader
	file *os.File
}

// openText takes a file that is gone for an empty one, since a daemon may rotate it at any time.
func openText(path string) (openedText, error) {
	empty := openedText{SectionReader: io.NewSectionReader(strings.NewReader(""), 0, 0)}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return empty, nil
	} else if err != nil {
		return empty, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	return openedText{io.NewSectionReader(file, 0, size), file}, err
}

func (o openedText) close() { _ = o.file.Close() } // it was only read, and may be nil

func (o openedText) from(offset int64) io.Reader {
	return io.NewSectionReader(o, offset, o.Size()-offset)
}

func (o openedText) endsLine() bool {
	last := make([]byte, 1)
	_, err := o.ReadAt(last, o.Size()-1)
	return err == nil && last[0] == '\n'
}

func isJSON(path string) bool { return strings.HasSuffix(path, ".json") }

// eachRecord visits a file's records, from the line that starts at the offset.
func eachRecord(file string, offset int64, visit func(Record)) error {
	text, err := openText(file)
	defer text.close()
	if err != nil {
		return err
	}
	if isJSON(file) && splitDocument(text.from(0), func(gjson.Result) {}, func([]Field) {}) == nil {
		visitFields := func(fields []Field) { visit(newRecord(file, fields)) }
		return splitDocument(text.from(0), func(item gjson.Result) { visitFields(fieldsOf(item)) }, visitFields)
	}
	return hooktext.EachLine(text.from(offset), func(raw []byte) {
		line := strings.TrimSpace(string(raw))
		switch {
		case line == "":
		case line[0] == '{' && gjson.Valid(line):
			visit(newRecord(file, fieldsOf(gjson.Parse(line))))
		default:
			record := newRecord(file, []Field{{Name: "text", Value: line, IsText: true}})
			record.Malformed = isJSON(file) || IsJSONLines(file) && !gjson.Valid(line)
			visit(record)
		}
	})
}

// splitter makes a record of each item of a JSON file's arrays, and of the plain values of each object above them.
type splitter struct {
	*json.Decoder
	visitItem  func(gjson.Result)
	visitPlain func([]Field)
}

var errNotOneDocument = errors.New("the file is not one JSON document")

// maxNesting bounds the objects above a file's records, and so our stack.
const maxNesting = 1000

func splitDocument(text io.Reader, visitItem func(gjson.Result), visitPlain func([]Field)) error {
	s := splitter{json.NewDecoder(text), visitItem, visitPlain}
	s.UseNumber()
	plain, err := s.value("", 0)
	if err != nil {
		return err
	}
	if len(plain) > 0 {
		visitPlain(plain)
	}
	if _, err := s.Token(); !errors.Is(err, io.EOF) {
		return errNotOneDocument
	}
	return nil
}

// value reads the next one. A plain value is returned as a field of that name, and any other is visited.
func (s splitter) value(name string, depth int) ([]Field, error) {
	token, err := s.Token()
	switch {
	case err != nil:
		return nil, err
	case depth > maxNesting:
		return nil, errNotOneDocument
	case token == json.Delim('['):
		return nil, s.items()
	case token == json.Delim('{'):
		return nil, s.members(depth)
	case token == nil:
		return []Field{{Name: name}}, nil
	}
	_, isText := token.(string)
	return []Field{{Name: name, Value: fmt.Sprint(token), IsText: isText}}, nil
}

func (s splitter) items() error {
	for s.More() {
		var item json.RawMessage
		if err := s.Decode(&item); err != nil {
			return err
		}
		s.visitItem(gjson.ParseBytes(item))
	}
	_, err := s.Token()
	return err
}

func (s splitter) members(depth int) error {
	var plain []Field
	for s.More() {
		key, err := s.Token()
		if err != nil {
			return err
		}
		field, err := s.value(fmt.Sprint(key), depth+1)
		if err != nil {
			return err
		}
		plain = append(plain, field...)
	}
	if len(plain) > 0 {
		s.visitPlain(plain)
	}
	_, err := s.Token()
	return err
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
