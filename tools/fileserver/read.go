package fileserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
)

const (
	pageLines = 500
	// resultBytes is about the most that any tool returns.
	resultBytes = 50 << 10
	lineBytes   = 2000
)

type readInput struct {
	Path     string `json:"path" jsonschema:"Relative to the workspace"`
	Offset   int    `json:"offset,omitempty" jsonschema:"First line, 1-based. Negative counts from the end"`
	Limit    int    `json:"limit,omitempty" jsonschema:"Number of lines"`
	Tail     int    `json:"tail,omitempty" jsonschema:"Return only this many last lines"`
	Column   int    `json:"column,omitempty" jsonschema:"For a line that was cut: the byte to go on from"`
	Encoding string `json:"encoding,omitempty" jsonschema:"Default: UTF-8"`
}

func (input readInput) check() error {
	switch {
	case input.Limit < 0:
		return fmt.Errorf("limit is %d, and must be positive; for the last lines, give tail", input.Limit)
	case input.Tail < 0 || input.Column < 0:
		return errors.New("tail and column must be positive")
	case input.Tail > 0 && input.Offset != 0:
		return errors.New("give tail or offset, not both")
	}
	return nil
}

func (w *workspace) read(ctx context.Context, input readInput) (string, error) {
	if err := input.check(); err != nil {
		return "", err
	}
	named, err := namedEncoding(input.Encoding)
	if err != nil {
		return "", err
	}
	file, err := w.resolve(input.Path)
	if err != nil {
		return "", err
	}
	if file.mode.IsDir() {
		return w.listPage(ctx, file, w.newPage(input))
	}
	if kind := specialKind(file.mode); kind != "" && w.settings.Enabled("special_file_guard") {
		return "", fmt.Errorf("%s is %s, not a regular file; reading it could block for ever", file.name, kind)
	}
	lines, err := w.readPage(ctx, w.newPage(input), func() (io.Reader, io.Closer, error) {
		opened, err := w.root.Open(file.real)
		if err != nil {
			return nil, nil, plainError(file.name, err)
		}
		text := newTextReader(opened, named)
		if text.binaryType == "" || !w.settings.Enabled("sniff_binary") {
			return text, opened, nil
		}
		defer opened.Close()
		info, err := opened.Stat()
		if err != nil {
			return nil, nil, err
		}
		return nil, nil, binaryError(file.name, text.binaryType, info.Size())
	})
	if errors.Is(err, errNotUTF8) {
		return "", fmt.Errorf("%s was not read: %w", file.name, err)
	}
	return lines, err
}

// newPage returns an empty page with the bounds that the call and the settings give it.
func (w *workspace) newPage(input readInput) page {
	p := page{first: cmp.Or(input.Offset, -input.Tail, 1), maxLines: cmp.Or(input.Limit, input.Tail, math.MaxInt),
		maxBytes: math.MaxInt, maxLineBytes: math.MaxInt, numbered: true}
	if w.settings.Enabled("paging") {
		p.maxLines, p.maxBytes = cmp.Or(input.Limit, input.Tail, pageLines), resultBytes
	}
	if w.settings.Enabled("clamp_long_lines") {
		p.maxLineBytes = lineBytes
	}
	if input.Column > 0 {
		p.skipBytes, p.maxLines, p.maxLineBytes = input.Column-1, 1, max(p.maxLineBytes, resultBytes)
	}
	return p
}

// opener opens a text from its start. Counting from the end needs it twice: once to count the lines.
type opener func() (io.Reader, io.Closer, error)

func (w *workspace) readPage(ctx context.Context, p page, open opener) (string, error) {
	if p.first < 0 {
		var counted page
		if err := counted.fill(ctx, open); err != nil {
			return "", err
		}
		p.first = max(1, counted.total+p.first+1)
	}
	if err := p.fill(ctx, open); err != nil {
		return "", err
	}
	return string(p.text) + w.note(p), nil
}

// note says what the lines alone would leave a model to guess.
func (w *workspace) note(p page) string {
	last := p.first + p.shown - 1
	switch {
	case p.total == 0 && w.settings.Enabled("empty_note"):
		return "[The file is empty.]"
	case p.total > 0 && p.shown == 0 && w.settings.Enabled("past_end_note"):
		return fmt.Sprintf("[Offset %d is past the end: the file has %d lines.]", p.first, p.total)
	case p.shown > 0 && last < p.total:
		return fmt.Sprintf("[Lines %d-%d of %d. Continue with offset=%d.]", p.first, last, p.total, last+1)
	}
	return ""
}
