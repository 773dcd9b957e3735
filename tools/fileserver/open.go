package fileserver

import (
	"bufio"
	"bytes"
	"io/fs"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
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

// decode returns a file's text as UTF-8, and its media type if it is not text at all.
func decode(file fs.File) (text *bufio.Reader, binaryType string) {
	text = bufio.NewReaderSize(file, bufferBytes)
	head, _ := text.Peek(sniffBytes) // a failure shows again at the first read
	if bytes.HasPrefix(head, []byte{0xff, 0xfe}) || bytes.HasPrefix(head, []byte{0xfe, 0xff}) {
		utf16 := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder()
		return bufio.NewReaderSize(utf16.Reader(text), bufferBytes), ""
	}
	mediaType, _, _ := strings.Cut(http.DetectContentType(head), ";")
	if bytes.IndexByte(head, 0) >= 0 {
		return text, mediaType
	}
	// A signature alone is not enough: text may well start with "BM" or "ID3".
	if len(head) == sniffBytes {
		head = head[:runeStart(head, len(head)-1)]
	}
	if !utf8.Valid(head) && !strings.HasPrefix(mediaType, "text/") {
		return text, mediaType
	}
	return text, ""
}

// runeStart moves an index back to the start of the character that it is in.
func runeStart(text []byte, at int) int {
	for back := 0; back < utf8.UTFMax-1 && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
