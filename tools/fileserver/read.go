package fileserver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
)

const (
	pageLines = 500
	// resultBytes is about the most that any tool returns.
	resultBytes = 50 << 10
	lineBytes   = 2000
)

type readInput struct {
	Path   string `json:"path" jsonschema:"Relative to the workspace"`
	Offset int    `json:"offset,omitempty" jsonschema:"First line, 1-based. Negative counts from the end"`
	Limit  int    `json:"limit,omitempty" jsonschema:"Number of lines"`
}

func (w *workspace) read(ctx context.Context, input readInput) (string, error) {
	if input.Limit < 0 {
		return "", fmt.Errorf("limit is %d, and must be positive; for the last lines, give a negative offset", input.Limit)
	}
	name, info, err := w.resolve(input.Path)
	if err != nil {
		return "", err
	}
	if info.IsDir() {
		return w.list(name, input)
	}
	if kind := specialKind(info.Mode()); kind != "" && w.settings.Enabled("special_file_guard") {
		return "", fmt.Errorf("%s is %s, not a regular file; reading it could block for ever", name, kind)
	}
	return w.readPage(ctx, input, func() (*bufio.Reader, io.Closer, error) {
		file, err := w.root.Open(name)
		if err != nil {
			return nil, nil, err
		}
		text, binaryType := decode(file)
		if binaryType != "" && w.settings.Enabled("sniff_binary") {
			_ = file.Close()
			return nil, nil, fmt.Errorf("%s is a binary file (%s, %d bytes), not text", name, binaryType, info.Size())
		}
		return text, file, nil
	})
}

// list pages through a folder's names as if they were the lines of a file.
func (w *workspace) list(name string, input readInput) (string, error) {
	entries, err := fs.ReadDir(w.root.FS(), name)
	if err != nil {
		return "", err
	}
	if len(entries) == 0 {
		return "[The folder is empty.]", nil
	}
	var names strings.Builder
	for _, entry := range entries {
		names.WriteString(entry.Name())
		if entry.IsDir() {
			names.WriteString("/")
		}
		names.WriteString("\n")
	}
	return w.readPage(context.Background(), input, func() (*bufio.Reader, io.Closer, error) {
		return bufio.NewReader(strings.NewReader(names.String())), io.NopCloser(nil), nil
	})
}

// opener opens a text from its start. A negative offset needs it twice: once to count the lines.
type opener func() (*bufio.Reader, io.Closer, error)

func (w *workspace) readPage(ctx context.Context, input readInput, open opener) (string, error) {
	p := page{first: max(1, input.Offset), maxLines: cmp.Or(input.Limit, math.MaxInt),
		maxBytes: math.MaxInt, maxLineBytes: math.MaxInt}
	if w.settings.Enabled("paging") {
		p.maxLines, p.maxBytes = cmp.Or(input.Limit, pageLines), resultBytes
	}
	if w.settings.Enabled("clamp_long_lines") {
		p.maxLineBytes = lineBytes
	}
	if input.Offset < 0 {
		var counted page
		if err := counted.fill(ctx, open); err != nil {
			return "", err
		}
		p.first = max(1, counted.total+input.Offset+1)
	}
	if err := p.fill(ctx, open); err != nil {
		return "", err
	}
	return strings.ToValidUTF8(string(p.text), "\ufffd") + w.note(p), nil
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

// page is a run of numbered lines.
type page struct {
	first, maxLines, maxBytes, maxLineBytes int

	text         []byte
	shown, total int
}

// fill reads to the end, in order to count the lines, but keeps only the page in memory.
func (p *page) fill(ctx context.Context, open opener) error {
	text, file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	var line []byte
	for length := 0; ; {
		piece, err := text.ReadSlice('\n')
		partial := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !partial && !errors.Is(err, io.EOF) {
			return err
		}
		wanted := p.total+1 >= p.first && p.shown < p.maxLines && len(p.text) < p.maxBytes
		length += len(piece)
		if wanted && len(line) <= p.maxLineBytes {
			line = append(line, piece...)
		}
		if (partial || p.total%4096 == 0) && ctx.Err() != nil {
			return ctx.Err()
		}
		if partial {
			continue
		}
		if length == 0 {
			return nil
		}
		p.total++
		if wanted {
			p.add(line, length)
		}
		line, length = line[:0], 0
	}
}

// add appends a line, of which only the start may be at hand.
func (p *page) add(line []byte, length int) {
	p.shown++
	line = bytes.TrimRight(line, "\r\n")
	if len(line) <= p.maxLineBytes {
		p.text = fmt.Appendf(p.text, "%d\t%s\n", p.total, line)
		return
	}
	p.text = fmt.Appendf(p.text, "%d\t%s [line cut: it has %d bytes]\n", p.total,
		line[:runeStart(line, p.maxLineBytes)], length)
}
