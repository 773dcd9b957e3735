// Package runlog appends entries to SUMMARY.md, and moves older ones to numbered files so that GitHub still renders it.
//
// It never changes a byte of an entry. Package summary words the entries, and package resultlog keeps a log on a branch.
package runlog

import (
	"bytes"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

const (
	// maxBytes leaves a margin below 500 KB, near which GitHub stops rendering Markdown.
	maxBytes = 450_000
	// keptBytes of the newest entries stay in the log when the others move out.
	keptBytes = 100_000
)

// File is a file's whole text. Its name is in the log's folder.
type File struct {
	Name string
	Text []byte
}

// Log is a log and the numbered files beside it.
type Log struct {
	Name string
	// Header starts a new log.
	Header string
	// Read returns a file of the log's folder, or nil when there is none.
	Read func(name string) ([]byte, error)
}

// Append returns the files to write so that the log ends in the entry. The log is the last of
// them. Written in that order, an entry is at every moment in at least one file.
func (l Log) Append(entry string) ([]File, error) {
	text, err := l.Read(l.Name)
	if err != nil {
		return nil, err
	}
	if len(text) == 0 {
		text = []byte(l.Header)
	}
	text = endParagraph(text)
	var files []File
	if len(text)+len(entry) > maxBytes {
		if files, text, err = l.rotate(text); err != nil {
			return nil, err
		}
	}
	return append(files, File{Name: l.Name, Text: append(text, entry...)}), nil
}

// rotate moves all but the newest entries to numbered files, and returns those and what is left of the log.
func (l Log) rotate(text []byte) (files []File, rest []byte, err error) {
	preamble, entries := split(text)
	moved, kept := len(entries), 0
	for moved > 0 && kept+len(entries[moved-1]) <= keptBytes {
		moved--
		kept += len(entries[moved])
	}
	rest = bytes.Clone(preamble)
	number := 0
	for _, batch := range batches(entries[:moved]) {
		file := File{Text: fmt.Appendf(nil, "Older entries of %s, the newest last.\n\n%s", link(l.Name), batch)}
		if file.Name, number, err = l.nextName(number, file.Text, preamble); err != nil {
			return nil, nil, err
		}
		files = append(files, file)
		rest = fmt.Appendf(rest, "Older entries, part %d: %s\n\n", number, link(file.Name))
	}
	return files, append(rest, bytes.Join(entries[moved:], nil)...), nil
}

// nextName finds the first free number after the given one. It also takes a file that holds
// this very text and has no link yet, which is what a rotation that was killed leaves.
func (l Log) nextName(after int, text, preamble []byte) (name string, number int, err error) {
	for number = after + 1; ; number++ {
		name = numberedName(l.Name, fmt.Sprintf("%03d", number))
		if bytes.Contains(preamble, []byte(link(name))) {
			continue
		}
		held, err := l.Read(name)
		if err != nil || held == nil || bytes.Equal(held, text) {
			return name, number, err
		}
	}
}

func numberedName(name, number string) string {
	extension := path.Ext(name)
	return strings.TrimSuffix(name, extension) + "-" + number + extension
}

// IsNumbered reports whether name is that of one of the log's numbered files.
func IsNumbered(log, name string) bool {
	before, after, _ := strings.Cut(numberedName(log, "\x00"), "\x00")
	return regexp.MustCompile(`^` + regexp.QuoteMeta(before) + `\d{3,}` + regexp.QuoteMeta(after) + `$`).MatchString(name)
}

func link(name string) string { return "[" + name + "](" + url.PathEscape(name) + ")" }

const markerPattern = `<!-- benchbot run [^\n]*-->`

var runMarker = lazy.Pattern(`^` + markerPattern)

// An entry starts with its run's hidden marker, or else with its heading, which holds the date.
var entryStart = lazy.Pattern(`(?m)^(?:` + markerPattern + `\r?\n[^\n]|## (?:\d{4}-\d\d-\d\d|Run\b))`)

// split cuts a log into what precedes its entries, and the entries. Text that someone added goes with the entry above it.
func split(text []byte) (preamble []byte, entries [][]byte) {
	starts := entryStart().FindAllIndex(text, -1)
	if len(starts) == 0 {
		return text, nil
	}
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		entries = append(entries, text[start[0]:end])
	}
	return text[:starts[0][0]], entries
}

// batches joins entries, in order, into as few texts of at most maxBytes as it can. A larger entry stands alone.
func batches(entries [][]byte) [][]byte {
	var all [][]byte
	for _, entry := range entries {
		if len(all) == 0 || len(all[len(all)-1])+len(entry) > maxBytes {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], entry...)
	}
	return all
}

// endParagraph adds newlines until the text ends in a blank line.
func endParagraph(text []byte) []byte {
	for len(text) > 0 && !bytes.HasSuffix(text, []byte("\n\n")) {
		text = append(text, '\n')
	}
	return text
}
