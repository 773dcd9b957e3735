package fileserver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
)

const (
	defaultHits = 100
	// hitContext is how many bytes of a long line are shown on each side of the match.
	hitContext = 150
	// searchLineBytes is the longest line that can be searched.
	searchLineBytes = 64 << 20
	maxContextLines = 100
)

type searchInput struct {
	Pattern    string `json:"pattern" jsonschema:"RE2 syntax, matched against each line"`
	Path       string `json:"path,omitempty" jsonschema:"File or folder. Default: the workspace"`
	Include    string `json:"include,omitempty" jsonschema:"Only files that match this glob, such as *.js"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Literal    bool   `json:"literal,omitempty" jsonschema:"Take the pattern as plain text"`
	Context    int    `json:"context,omitempty" jsonschema:"Lines to show before and after each match"`
	Limit      int    `json:"limit,omitempty" jsonschema:"Most matches to return. Default: 100"`
	Encoding   string `json:"encoding,omitempty" jsonschema:"Default: UTF-8"`
}

func (input searchInput) compile() (*regexp.Regexp, error) {
	pattern := input.Pattern
	if input.Literal {
		pattern = regexp.QuoteMeta(pattern)
	}
	// The first try has no flags, so that an error quotes only what the model wrote.
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, fmt.Errorf("%w; to search for plain text, set literal", err)
	}
	if input.IgnoreCase {
		pattern = "(?i)" + pattern
	}
	return regexp.Compile("(?m)" + pattern)
}

func (w *workspace) search(ctx context.Context, input searchInput) (string, error) {
	pattern, err := input.compile()
	if err != nil {
		return "", err
	}
	if input.Context < 0 || input.Context > maxContextLines {
		return "", fmt.Errorf("context is %d, and must be from 0 to %d", input.Context, maxContextLines)
	}
	named, err := namedEncoding(input.Encoding)
	if err != nil {
		return "", err
	}
	found, err := newMatches(input.Limit, defaultHits)
	if err != nil {
		return "", err
	}
	start, err := w.resolve(input.Path)
	if err != nil {
		return "", err
	}
	if !start.mode.IsDir() && !start.mode.IsRegular() {
		return "", wantRegular(start.name, start.mode)
	}
	include, err := w.newGlob(cmp.Or(input.Include, "*"), start, false)
	if err != nil {
		return "", fmt.Errorf("include: %w", err)
	}
	searched := map[string]bool{}
	err = w.walk(ctx, start, found, func(file entry) error {
		if !file.mode.IsRegular() || searched[file.real] || !include.matches(file.name) {
			return nil
		}
		searched[file.real] = true
		s := fileSearch{name: shown(file.name), pattern: pattern, context: input.Context, found: found,
			clamp: w.settings.Enabled("clamp_long_lines")}
		opened, err := w.root.Open(file.real)
		if err != nil {
			return err
		}
		defer opened.Close()
		text := newTextReader(opened, named)
		if text.binaryType == "" {
			return s.scan(ctx, text)
		}
		if file == start {
			return fmt.Errorf("it is a binary file (%s)", text.binaryType)
		}
		return nil
	})
	return found.String(), err
}

// fileSearch is the search of one file.
type fileSearch struct {
	name    string
	pattern *regexp.Regexp
	context int
	clamp   bool
	found   *matches

	number int      // of the last line that was seen
	before []string // the latest lines that were not shown, as context for the next match
	after  int      // how many more lines to show as context for the last match
}

// scan takes blocks of whole lines: one pass of the pattern over a block is far faster than one for each line.
func (s *fileSearch) scan(ctx context.Context, text io.Reader) error {
	blocks := bufio.NewScanner(text)
	blocks.Buffer(make([]byte, bufferBytes), searchLineBytes)
	blocks.Split(wholeLines)
	for !s.found.more && ctx.Err() == nil && blocks.Scan() {
		if blocks.Err() == nil { // else the block ends inside a line
			s.scanBlock(blocks.Bytes())
		}
	}
	return blocks.Err()
}

func wholeLines(data []byte, atEOF bool) (advance int, block []byte, err error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

func (s *fileSearch) scanBlock(block []byte) {
	if bytes.IndexByte(block, '\r') >= 0 {
		block = bytes.ReplaceAll(block, []byte("\r\n"), []byte("\n")) // so that $ matches
	}
	for len(block) > 0 && !s.found.more {
		start := len(block)
		if match := s.pattern.FindIndex(block); match != nil {
			start = bytes.LastIndexByte(block[:match[0]], '\n') + 1
		}
		s.passOver(block[:start])
		if start == len(block) {
			return
		}
		line, rest, _ := bytes.Cut(block[start:], []byte("\n"))
		// The match may have run over several lines, which does not count.
		if match := s.pattern.FindIndex(line); match != nil {
			s.addMatch(line, match[0])
		} else {
			s.passOver(block[start : len(block)-len(rest)])
		}
		block = rest
	}
}

func (s *fileSearch) addMatch(line []byte, at int) {
	s.number++
	s.found.add(strings.Join(s.before, "") + fmt.Sprintf("%s:%d: %s\n", s.name, s.number, s.excerpt(line, at)))
	s.before, s.after = nil, s.context
}

// passOver counts lines that do not match, and shows or keeps those that are context.
func (s *fileSearch) passOver(lines []byte) {
	if s.context == 0 {
		s.number += bytes.Count(lines, []byte("\n"))
		return
	}
	for line := range bytes.Lines(lines) {
		s.number++
		text := fmt.Sprintf("%s-%d- %s\n", s.name, s.number, s.excerpt(bytes.TrimSuffix(line, []byte("\n")), 0))
		if s.after > 0 {
			s.after--
			s.found.text.WriteString(text)
			continue
		}
		s.before = append(s.before, text)
		s.before = s.before[max(0, len(s.before)-s.context):]
	}
}

// excerpt cuts a long line down to the text around an index.
func (s *fileSearch) excerpt(line []byte, at int) []byte {
	if !s.clamp || len(line) <= 3*hitContext {
		return line
	}
	from, to := runeStart(line, max(0, at-hitContext)), runeStart(line, min(len(line), at+hitContext))
	return fmt.Appendf(nil, "%s [line cut: it has %d bytes]", line[from:to], len(line))
}
