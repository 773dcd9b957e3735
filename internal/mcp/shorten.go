package mcp

import "bytes"

// maxString is how much of one JSON string is kept. Even with every byte escaped in
// six, that is more than a model is shown. It is a multiple of 4, so base64 stays valid.
const maxString = 600 << 10

// Further limits, as multiples of the limit on a string.
const (
	arrayFactor  = 2  // once a field of the result is this long, its arrays lose their later elements
	objectFactor = 4  // and then its objects their later members, which are likelier to be needed
	lineFactor   = 10 // a line that is still longer is taken for noise
)

// fieldDepth is the nesting inside a field of a response's result, such as its content.
const fieldDepth = 3

// shortener collects a line of JSON, and drops the ends of its long strings and lists as they arrive.
// What it keeps is still JSON, so a large reply costs little memory.
type shortener struct {
	limit int
	kept  []byte
	noise bool

	open       []byte // the brackets around the current byte
	fieldStart int    // where in kept the current field began
	dropping   int    // how many brackets must close before bytes are kept again

	inString bool
	escaped  bool // the next byte follows a backslash
	digits   int  // how many of a \u escape are still to come
	length   int  // of the current string
}

func (s *shortener) write(data []byte) {
	if len(s.kept) == 0 && !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		s.giveUp(data)
	}
	for ; len(data) > 0 && !s.noise; data = data[1:] {
		if s.inString && s.length >= s.limit {
			data = s.skip(data)
			if len(data) == 0 {
				return
			}
		}
		if s.inString {
			s.readString(data[0])
		} else {
			s.readStructure(data[0])
		}
		if s.dropping == 0 {
			s.kept = append(s.kept, data[0])
		}
		if len(s.kept) > lineFactor*s.limit {
			s.giveUp(s.kept)
		}
	}
}

// giveUp keeps only enough of a line to quote it.
func (s *shortener) giveUp(start []byte) {
	s.kept, s.open, s.noise = bytes.Clone(start[:min(len(start), maxQuote)]), nil, true
}

func (s *shortener) readString(c byte) {
	switch {
	case s.escaped:
		s.escaped = false
		if c == 'u' {
			s.digits = 4
		}
	case s.digits > 0:
		s.digits--
	case c == '"':
		s.inString = false
	case c == '\\':
		s.escaped = true
	}
	s.length++
	if s.escaped || s.digits > 0 {
		s.length = min(s.length, s.limit-1) // an escape is never split
	}
}

func (s *shortener) readStructure(c byte) {
	switch opens, closes := c == '[' || c == '{', c == ']' || c == '}'; {
	case c == '"':
		s.inString, s.length = true, 0
	case opens && s.dropping > 0:
		s.dropping++
	case opens:
		s.open = append(s.open, c)
		if len(s.open) == fieldDepth {
			s.fieldStart = len(s.kept)
		}
	case closes:
		s.dropping = max(s.dropping-1, 0)
		if s.dropping == 0 && len(s.open) > 0 {
			s.open = s.open[:len(s.open)-1]
		}
	case c == ',' && s.dropping == 0 && len(s.open) >= fieldDepth:
		size := len(s.kept) - s.fieldStart
		if size > objectFactor*s.limit || size > arrayFactor*s.limit && s.open[len(s.open)-1] == '[' {
			s.dropping = 1
		}
	}
}

// skip returns data from the quote that ends the current string, or nothing.
func (s *shortener) skip(data []byte) []byte {
	for {
		end := bytes.IndexByte(data, '"')
		before := data
		if end >= 0 {
			before = data[:end]
		}
		backslashes := len(before) - len(bytes.TrimRight(before, `\`))
		s.escaped = (backslashes%2 == 1) != (s.escaped && backslashes == len(before))
		if end < 0 {
			return nil
		}
		if !s.escaped {
			return data[end:]
		}
		s.escaped, data = false, data[end+1:]
	}
}
