package fileserver

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// charset is how a file stores its text.
type charset struct {
	name     string
	encoding encoding.Encoding
	bom      string
	// guessed is true for a legacy encoding, which nothing in a file declares.
	guessed bool
}

// plainUTF8 passes every byte through, so that an invalid one survives an edit.
var plainUTF8 = charset{name: "UTF-8", encoding: encoding.Nop}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// marked lists the charsets with a byte order mark. UTF-32LE is first, since its mark starts with that of UTF-16LE.
var marked = []charset{
	{name: "UTF-32LE", encoding: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), bom: "\xff\xfe\x00\x00"},
	{name: "UTF-32BE", encoding: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), bom: "\x00\x00\xfe\xff"},
	{name: "UTF-16LE", encoding: utf16LE, bom: "\xff\xfe"},
	{name: "UTF-16BE", encoding: utf16BE, bom: "\xfe\xff"},
	{name: "UTF-8", encoding: encoding.Nop, bom: "\xef\xbb\xbf"},
}

// unicodeCharset recognises a byte order mark, or UTF-16 without one, at the start of a file.
func unicodeCharset(head []byte) (charset, bool) {
	for _, candidate := range marked {
		if bytes.HasPrefix(head, []byte(candidate.bom)) {
			return candidate, true
		}
	}
	switch {
	case looksLikeUTF16(head, 0):
		return charset{name: "UTF-16LE", encoding: utf16LE}, true
	case looksLikeUTF16(head, 1):
		return charset{name: "UTF-16BE", encoding: utf16BE}, true
	}
	return charset{}, false
}

// looksLikeUTF16 reports whether most pairs of bytes are printable ASCII, and none is a control character.
// low is the index of the low byte in a pair.
func looksLikeUTF16(head []byte, low int) bool {
	if len(head) < 4 || len(head)%2 != 0 {
		return false
	}
	ascii := 0
	for at := 0; at < len(head); at += 2 {
		if head[at+1-low] != 0 {
			continue
		}
		if isControl(head[at+low]) {
			return false
		}
		if head[at+low] < utf8.RuneSelf {
			ascii++
		}
	}
	return ascii > len(head)/4
}

// isControl is true for the control characters that text does not hold.
func isControl(b byte) bool {
	return b < ' ' && !strings.ContainsRune("\a\b\t\n\v\f\r\x1a\x1b", rune(b))
}

// legacyCharset is an encoding from before Unicode, with what everyday text looks like in it.
type legacyCharset struct {
	name     string
	encoding encoding.Encoding
	// typical counts the bytes above ASCII that belong to the language's common characters.
	typical func(sample []byte) int
	// needs lists characters of which the text must hold one. It sets apart encodings that use the same bytes.
	needs string
}

// legacyCharsets is in order of preference, for a sample that fits several equally well.
var legacyCharsets = []legacyCharset{
	{name: "Windows-1252", encoding: charmap.Windows1252, typical: typicalOfLatin},
	{name: "EUC-KR", encoding: korean.EUCKR,
		typical: pairsIn(byteRange{0xa1, 0xa1}, byteRange{0xb0, 0xc8}, 0xa1),
		needs:   "이다는의에하고을를가지한로서은요"},
	{name: "GBK", encoding: simplifiedchinese.GBK,
		typical: pairsIn(byteRange{0xa1, 0xa3}, byteRange{0xb0, 0xd7}, 0xa1)},
	{name: "Shift_JIS", encoding: japanese.ShiftJIS,
		typical: pairsIn(byteRange{0x81, 0x83}, byteRange{0x88, 0x98}, 0x40)},
	{name: "EUC-JP", encoding: japanese.EUCJP,
		typical: pairsIn(byteRange{0xa1, 0xa5}, byteRange{0xb0, 0xcf}, 0xa1)},
	{name: "Big5", encoding: traditionalchinese.Big5,
		typical: pairsIn(byteRange{0xa1, 0xa1}, byteRange{0xa4, 0xc6}, 0x40)},
	{name: "Windows-1251", encoding: charmap.Windows1251, typical: typicalOfCyrillic},
}

// guessCharset chooses between UTF-8 and the legacy encodings. The sample starts at a file's first byte above ASCII.
func guessCharset(sample []byte) charset {
	if mostlyUTF8(sample) {
		return plainUTF8
	}
	best, highest := legacyCharsets[0], 0
	for _, candidate := range legacyCharsets {
		text, err := candidate.encoding.NewDecoder().Bytes(sample)
		// The sample may end in the middle of a character.
		text = bytes.TrimSuffix(text, []byte("\ufffd"))
		if err != nil || bytes.Contains(text, []byte("\ufffd")) {
			continue
		}
		if candidate.needs != "" && !bytes.ContainsAny(text, candidate.needs) {
			continue
		}
		if score := candidate.typical(sample); score > highest {
			best, highest = candidate, score
		}
	}
	return charset{name: best.name, encoding: best.encoding, guessed: true}
}

// mostlyUTF8 tolerates stray bytes, as long as the characters of several bytes outnumber them.
func mostlyUTF8(sample []byte) bool {
	valid, invalid := 0, 0
	for len(sample) > 0 {
		_, size := utf8.DecodeRune(sample)
		if size > 1 {
			valid++
		} else if sample[0] >= utf8.RuneSelf {
			invalid++
		}
		sample = sample[size:]
	}
	return valid >= invalid
}

type byteRange [2]byte

func (r byteRange) has(b byte) bool { return b >= r[0] && b <= r[1] }

// pairsIn scores an encoding of two bytes a character. Its common characters have a first byte in the range for
// punctuation and kana or in that for letters, and a second byte of minTrail or more.
func pairsIn(signs, letters byteRange, minTrail byte) func([]byte) int {
	return func(sample []byte) int {
		count := 0
		for at := 0; at+1 < len(sample); at++ {
			lead, trail := sample[at], sample[at+1]
			if lead < utf8.RuneSelf {
				continue
			}
			at++
			if (signs.has(lead) || letters.has(lead)) && trail >= minTrail {
				count += 1 + int(trail/utf8.RuneSelf) // a second byte within ASCII does not count
			}
		}
		return count
	}
}

// typicalOfLatin counts accented letters and usual signs that stand alone or in twos among ASCII.
func typicalOfLatin(sample []byte) int {
	const signs = "€…‘’“”•–—™œ\u00a0¡£¥§©«®°±²µ·»½¿"
	return countInRuns(sample, func(b byte, run int) bool {
		return run <= 2 && (b >= 0xc0 || strings.ContainsRune(signs, charmap.Windows1252.DecodeByte(b)))
	})
}

// typicalOfCyrillic counts the letters of words that hold no ASCII.
func typicalOfCyrillic(sample []byte) int {
	return countInRuns(sample, func(b byte, run int) bool { return run > 2 && b >= 0xc0 })
}

// countInRuns counts the bytes above ASCII that are accepted, given the length of the run that each is in.
func countInRuns(sample []byte, accept func(b byte, run int) bool) int {
	count := 0
	for start := 0; start < len(sample); start++ {
		end := start
		for end < len(sample) && sample[end] >= utf8.RuneSelf {
			end++
		}
		for _, b := range sample[start:end] {
			if accept(b, end-start) {
				count++
			}
		}
		start = end
	}
	return count
}

// namedCharset returns the charset that a model asked for, or nil when it named none.
func namedCharset(name string) (*charset, error) {
	if name == "" {
		return nil, nil
	}
	known := []charset{plainUTF8, {name: "UTF-16LE", encoding: utf16LE}, {name: "UTF-16BE", encoding: utf16BE},
		{name: "Latin-1", encoding: charmap.ISO8859_1}, {name: "Windows-1250", encoding: charmap.Windows1250},
		{name: "KOI8-R", encoding: charmap.KOI8R}}
	for _, legacy := range legacyCharsets {
		known = append(known, charset{name: legacy.name, encoding: legacy.encoding})
	}
	bare := strings.NewReplacer("-", "", "_", "")
	var names []string
	for _, candidate := range known {
		if strings.EqualFold(bare.Replace(candidate.name), bare.Replace(name)) {
			return &candidate, nil
		}
		names = append(names, candidate.name)
	}
	return nil, fmt.Errorf("unknown encoding %q; choose from %s", name, strings.Join(names, ", "))
}
