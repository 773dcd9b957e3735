package fileserver

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

const (
	bufferBytes = 64 << 10
	sniffBytes  = 4 << 10
)

// specialKind names what a file is when opening or reading it could block for ever.
func specialKind(mode fs.FileMode) string {
	switch {
	case mode&fs.ModeNamedPipe != 0:
		return "a named pipe (FIFO)"
	case mode&fs.ModeSocket != 0:
		return "a socket"
	case mode&(fs.ModeDevice|fs.ModeIrregular) != 0:
		return "a device"
	}
	return ""
}

// wantRegular refuses a folder or a special file.
func wantRegular(name string, mode fs.FileMode) error {
	if mode.IsDir() {
		return fmt.Errorf("%s is a folder, not a file", name)
	}
	if kind := specialKind(mode); kind != "" {
		return fmt.Errorf("%s is %s, not a regular file", name, kind)
	}
	return nil
}

// textReader gives a file's text as UTF-8.
type textReader struct {
	raw *bufio.Reader
	// charset and decoded are set at the first byte above ASCII, however far into the file that is.
	charset charset
	decoded io.Reader
	// binaryType is the media type of a file that is not text at all.
	binaryType string
}

// newTextReader finds the charset from the file's bytes, unless one is given.
func newTextReader(file io.Reader, given *charset) *textReader {
	r := &textReader{raw: bufio.NewReaderSize(file, bufferBytes), charset: plainUTF8}
	head, _ := r.raw.Peek(sniffBytes) // a failure shows again at the first read
	found, isUnicode := unicodeCharset(head)
	switch {
	case given != nil && found.bom == "":
		r.use(*given)
	case isUnicode:
		r.use(found)
	default:
		r.binaryType = binaryType(head)
		if r.binaryType != "" {
			r.use(plainUTF8)
		}
	}
	return r
}

func (r *textReader) use(c charset) {
	_, _ = r.raw.Discard(len(c.bom))
	r.charset, r.decoded = c, r.raw
	if c.encoding != encoding.Nop {
		r.decoded = c.encoding.NewDecoder().Reader(r.raw)
	}
}

func (r *textReader) Read(into []byte) (int, error) {
	if r.decoded != nil {
		return r.decoded.Read(into)
	}
	if _, err := r.raw.Peek(1); err != nil {
		return 0, err
	}
	ahead, _ := r.raw.Peek(min(len(into), r.raw.Buffered()))
	if ascii := asciiPrefix(ahead); ascii > 0 || len(into) == 0 {
		return r.raw.Read(into[:ascii])
	}
	sample, _ := r.raw.Peek(sniffBytes)
	r.use(guessCharset(sample))
	return r.decoded.Read(into)
}

// asciiPrefix returns how many bytes of ASCII the data starts with. It takes eight at a time, since logs are long.
func asciiPrefix(data []byte) int {
	const highBits = 0x8080808080808080
	at := 0
	for at+8 <= len(data) && binary.LittleEndian.Uint64(data[at:])&highBits == 0 {
		at += 8
	}
	for at < len(data) && data[at] < utf8.RuneSelf {
		at++
	}
	return at
}

// binaryType returns the media type of a file that starts with head, or "" if it is text.
func binaryType(head []byte) string {
	mediaType, _, _ := strings.Cut(http.DetectContentType(head), ";")
	if bytes.IndexByte(head, 0) >= 0 {
		return mediaType
	}
	// A signature alone is not enough: text may well start with "BM" or "ID3".
	if len(head) == sniffBytes {
		head = head[:runeStart(head, len(head)-1)]
	}
	if !utf8.Valid(head) && (mediaType == "application/pdf" || slices.ContainsFunc(head, isControl)) {
		return mediaType
	}
	return ""
}

func binaryError(name, mediaType string, size int64) error {
	return fmt.Errorf("%s is a binary file (%s, %d bytes), not text", name, mediaType, size)
}

// runeStart moves an index back to the start of the character that it is in.
func runeStart(text []byte, at int) int {
	for back := 0; back < utf8.UTFMax-1 && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
