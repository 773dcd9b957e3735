package fileserver

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// page is a run of lines.
type page struct {
	first, maxLines, maxBytes int
	// Of each line, skipBytes are left out and then at most maxLineBytes are shown.
	skipBytes, maxLineBytes int
	numbered                bool

	text         []byte
	shown, total int
}

// fill reads to the end, in order to count the lines, but keeps only the page in memory.
func (p *page) fill(ctx context.Context, open opener) error {
	source, file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	text := bufio.NewReaderSize(source, bufferBytes)
	var line []byte
	for length := 0; ; {
		piece, err := text.ReadSlice('\n')
		partial := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !partial && !errors.Is(err, io.EOF) {
			return err
		}
		wanted := p.total+1 >= p.first && p.shown < p.maxLines && len(p.text) < p.maxBytes
		// A little more than fits is kept, to tell a line that is too long from one that ends there.
		if wanted && len(line)-utf8.UTFMax <= p.maxLineBytes {
			skip := min(max(0, p.skipBytes-length), len(piece))
			line = append(line, piece[skip:]...)
		}
		length += len(piece)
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

// add appends a line, of which only a part may be at hand.
func (p *page) add(line []byte, length int) {
	p.shown++
	if p.numbered {
		p.text = fmt.Appendf(p.text, "%d\t", p.total)
	}
	if bare, ended := bytes.CutSuffix(line, []byte("\n")); ended {
		line = bytes.TrimSuffix(bare, []byte("\r"))
	}
	if len(line) <= p.maxLineBytes {
		p.text = fmt.Appendf(p.text, "%s\n", line)
		return
	}
	end := runeStart(line, p.maxLineBytes)
	p.text = fmt.Appendf(p.text, "%s [line cut: it has %d bytes; read this line from column=%d]\n",
		line[:end], length, p.skipBytes+end+1)
}
