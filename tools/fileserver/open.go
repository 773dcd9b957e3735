package fileserver

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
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

// binaryType returns the media type of a file that starts with head, or "" if it is text.
func binaryType(head []byte) string {
	mediaType, _, _ := strings.Cut(http.DetectContentType(head), ";")
	if bytes.IndexByte(head, 0) >= 0 {
		return mediaType
	}
	// A signature alone is not enough: text may well start with "BM" or "ID3".
	if len(head) > 0 { // it may end inside a character
		head = head[:runeStart(head, len(head)-1)]
	}
	if !utf8.Valid(head) && (mediaType == "application/pdf" || slices.ContainsFunc(head, isControl)) {
		return mediaType
	}
	return ""
}

// isControl is true for the control characters that text does not hold.
func isControl(b byte) bool {
	return b < ' ' && !strings.ContainsRune("\a\b\t\n\v\f\r\x1a\x1b", rune(b))
}

func binaryError(name, mediaType string, size int64) error {
	advice := ""
	if mediaType == "application/octet-stream" {
		advice = "; if it is UTF-16 with no byte order mark, give encoding"
	}
	return fmt.Errorf("%s is a binary file (%s, %d bytes), not text%s", name, mediaType, size, advice)
}

// runeStart moves an index back to the start of the character that it is in.
func runeStart(text []byte, at int) int {
	for back := 0; back < utf8.UTFMax-1 && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
