package config

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	byteOrderMark = "\ufeff"
	noBreakSpace  = "\u00a0"
)

// readText gives the file as UTF-8 with Unix line ends, however it was saved.
func readText(data []byte, found *problems) string {
	if wide := wideEncoding(data); wide != nil {
		decoded, err := wide.NewDecoder().Bytes(data)
		if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) {
			found.add(fileStart, "the file is damaged UTF-16 or UTF-32; save it as UTF-8")
			return ""
		}
		data = decoded
	}
	text := strings.TrimLeft(string(data), byteOrderMark)
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	for offset, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)):
			found.add(positionAfter(text[:offset]), "byte 0x%02X is not UTF-8; save the file as UTF-8", text[offset])
			return ""
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			found.add(positionAfter(text[:offset]),
				"control character %U is not allowed; remove it, or write it as an escape in double quotes", r)
			return ""
		}
	}
	return text
}

// wideEncoding tells UTF-16 and UTF-32 as YAML does: by the byte order mark, or by the zeros around a first ASCII character.
func wideEncoding(data []byte) encoding.Encoding {
	if len(data) < 4 {
		return nil
	}
	switch head := string(data[:4]); {
	case head == "\x00\x00\xfe\xff", head[:3] == "\x00\x00\x00":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case head == "\xff\xfe\x00\x00", head[1:] == "\x00\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case head[:2] == "\xfe\xff", head[0] == 0:
		return utf.UTF16(utf.BigEndian, utf.IgnoreBOM)
	case head[:2] == "\xff\xfe", head[1] == 0:
		return utf.UTF16(utf.LittleEndian, utf.IgnoreBOM)
	}
	return nil
}
