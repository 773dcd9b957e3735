package copies

import (
	"context"
	"errors"
	"hash/maphash"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/hooktext"
)

// linesGain is for a file of lines. It knows the old ones by their hashes, since the file may be very large.
type linesGain struct {
	file   string
	before []uint64
	// added was put in after the lines of heading, or at the end if atEnd is set.
	added   string
	heading []uint64
	atEnd   bool
}

var lineSeed = maphash.MakeSeed()

// eachLine visits a file's lines, each with its number from 0.
func eachLine(path string, visit func(n int, line []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	n := 0
	return hooktext.EachLine(file, func(line []byte) {
		visit(n, line)
		n++
	})
}

func hashLines(file string) (hashes []uint64, err error) {
	err = eachLine(file, func(_ int, line []byte) { hashes = append(hashes, maphash.Bytes(lineSeed, line)) })
	return hashes, err
}

func beginLines(file string) (Gain, error) {
	before, err := hashLines(file)
	return &linesGain{file: file, before: before}, err
}

func (g *linesGain) End(context.Context) error {
	old := g.before
	now, err := hashLines(g.file)
	if err != nil || len(now) <= len(old) {
		return err // such as a summary that is written over
	}
	kept := 0
	for kept < len(old) && old[kept] == now[kept] {
		kept++
	}
	end := kept + len(now) - len(old)
	if !slices.Equal(old[kept:], now[end:]) {
		return errors.New("it rewrites its store as it adds to it")
	}
	var added strings.Builder
	err = eachLine(g.file, func(n int, line []byte) {
		if kept <= n && n < end {
			added.Write(line)
		}
	})
	g.added, g.heading, g.atEnd = added.String(), old[:kept], kept == len(old)
	return err
}

func (g *linesGain) Repeat(_ context.Context, each []Copy) error {
	if g.added == "" {
		return nil
	}
	var copied []byte
	for _, c := range each {
		copied = append(copied, c.Renamer.Replace(g.added)...)
	}
	file, err := os.OpenFile(g.file, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	at, err := g.place(size)
	if err != nil {
		return err
	}
	return insert(file, size, at, copied)
}

// place returns the offset after the heading, or the file's size if the copies go last or the heading is gone.
func (g *linesGain) place(size int64) (int64, error) {
	if g.atEnd {
		return size, nil
	}
	offset, matched := int64(0), 0
	err := eachLine(g.file, func(n int, line []byte) {
		if n < len(g.heading) && maphash.Bytes(lineSeed, line) == g.heading[n] {
			offset, matched = offset+int64(len(line)), matched+1
		}
	})
	if matched < len(g.heading) {
		return size, err
	}
	return offset, err
}

// insert moves what follows the offset back, last part first, and writes the text in the gap.
func insert(file *os.File, size, offset int64, text []byte) error {
	buffer := make([]byte, min(size-offset, 1<<20))
	for end := size; end > offset; {
		part := buffer[:min(end-offset, int64(len(buffer)))]
		end -= int64(len(part))
		if _, err := file.ReadAt(part, end); err != nil {
			return err
		}
		if _, err := file.WriteAt(part, end+int64(len(text))); err != nil {
			return err
		}
	}
	_, err := file.WriteAt(text, offset)
	return err
}
