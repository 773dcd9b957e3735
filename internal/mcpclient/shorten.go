package mcpclient

import "bytes"

// maxString is how much of one JSON string is kept. Even with every byte escaped in
// six, that is more than a model is shown. It is a multiple of 4, so base64 stays valid.
const maxString = 768 << 10

// shortener collects a line of JSON, and drops the ends of its long strings as they arrive.
type shortener struct {
	// pieces are joined only at the end: growing one slice would double the memory that a flood costs.
	pieces [][]byte
	isJSON bool
	limit  int

	inString bool
	escaped  bool // the next byte follows a backslash
	digits   int  // how many of a \u escape are still to come
	length   int  // of the current string, as far as it was kept
}

func newShortener(start []byte, limit int) *shortener {
	return &shortener{limit: limit, isJSON: bytes.HasPrefix(bytes.TrimSpace(start), []byte("{"))}
}

func (s *shortener) write(data []byte) {
	if !s.isJSON && len(s.pieces) > 0 {
		return
	}
	var kept []byte
	for len(data) > 0 {
		if s.full() {
			data = s.skip(data)
			if len(data) == 0 {
				break
			}
		}
		n := s.scan(data)
		kept, data = append(kept, data[:n]...), data[n:]
	}
	if len(kept) > 0 {
		s.pieces = append(s.pieces, kept)
	}
}

func (s *shortener) bytes() []byte { return bytes.Join(s.pieces, nil) }

// full reports whether the current string has reached its limit.
func (s *shortener) full() bool { return s.inString && s.length >= s.limit }

// scan returns how many bytes to keep: all, or those up to where a string fills up.
func (s *shortener) scan(data []byte) int {
	for i, c := range data {
		switch {
		case s.escaped:
			if s.escaped = false; c == 'u' {
				s.digits = 4
			}
		case s.digits > 0:
			s.digits--
		case c == '"':
			s.inString, s.length = !s.inString, -1
		case c == '\\':
			s.escaped = s.inString
		}
		if s.length++; s.inString && s.length >= s.limit {
			if !s.escaped && s.digits == 0 {
				return i + 1
			}
			s.length = s.limit - 1 // an escape is never split
		}
	}
	return len(data)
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
