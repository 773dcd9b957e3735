package fileserver

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const someEncodings = "latin1, windows-1252, GBK, Shift_JIS or UTF-16LE"

var errNotUTF8 = errors.New("it is not valid UTF-8; give encoding, such as " + someEncodings)

// namedEncoding returns the encoding that a call names. With no name it is encoding.Nop, which leaves UTF-8 as it is.
func namedEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return encoding.Nop, nil
	}
	named, _ := ianaindex.IANA.Encoding(name) // it is nil for a name that is unknown or not supported
	if named == nil {
		return nil, fmt.Errorf("unknown encoding %q; spell it as IANA does, such as UTF-8, %s", name, someEncodings)
	}
	return named, nil
}

// textReader gives a file's text as UTF-8. It fails with errNotUTF8 at the first byte that cannot be given so.
type textReader struct {
	decoded io.Reader
	// binaryType is the media type of a file that is not text at all. Its bytes are then given as they are.
	binaryType string
}

// newTextReader decodes a file by its byte order mark, and else by the named encoding. It guesses nothing.
func newTextReader(file io.Reader, named encoding.Encoding) textReader {
	raw := bufio.NewReaderSize(file, bufferBytes)
	decoder := unicode.BOMOverride(named.NewDecoder())
	head, _ := raw.Peek(sniffBytes) // a failure shows again at the first read
	head, _, _ = transform.Bytes(decoder, head)
	if mediaType := binaryType(head); mediaType != "" && named == encoding.Nop {
		return textReader{decoded: raw, binaryType: mediaType}
	}
	return textReader{decoded: transform.NewReader(raw, transform.Chain(decoder, encoding.UTF8Validator))}
}

func (r textReader) Read(into []byte) (int, error) {
	count, err := r.decoded.Read(into)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = errNotUTF8
	}
	return count, err
}

// encodingOf returns the encoding that turns a file's text back into exactly its bytes, or nil if a byte is damaged.
func encodingOf(data, text []byte, named encoding.Encoding) encoding.Encoding {
	for _, each := range []encoding.Encoding{
		named, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if again, err := each.NewEncoder().Bytes(text); err == nil && bytes.Equal(again, data) {
			return each
		}
	}
	return nil
}
