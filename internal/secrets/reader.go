package secrets

import (
	"io"
	"strings"
)

// Reader hides the secrets in a stream, wherever its reads happen to end. It passes on each line once
// that is complete, since a server that has answered sends no more until it is called again.
func (s Set) Reader(from io.Reader) io.Reader {
	if len(s.secrets) == 0 {
		return from
	}
	return &reader{set: s, from: from}
}

type reader struct {
	set     Set
	from    io.Reader
	waiting string // read, and perhaps the start of a secret
	ready   string
	err     error
}

func (r *reader) Read(buffer []byte) (int, error) {
	for r.ready == "" && r.err == nil && len(buffer) > 0 {
		var n int
		n, r.err = r.from.Read(buffer)
		text := r.waiting + string(buffer[:n])
		end := len(text)
		if r.err == nil {
			end = r.set.settled(text)
		}
		r.ready, r.waiting = r.set.hideUpTo(text, end)
	}
	if r.ready == "" {
		return 0, r.err
	}
	n := copy(buffer, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// settled returns how much of the text's start stays the same whatever follows it.
func (s Set) settled(text string) int {
	lastLine := strings.LastIndexByte(text, '\n') + 1
	end := len(text)
	for _, each := range s.secrets {
		for _, spelling := range each.spellings {
			earliest := max(0, len(text)-len(spelling)+1)
			end = min(end, max(earliest, lastLine))
			if !strings.Contains(spelling, "\n") {
				continue
			}
			// A key of several lines may have begun on an earlier one. A lone brace is the end of a message.
			for at := earliest; at < end; at++ {
				if strings.HasPrefix(spelling, text[at:]) && strings.TrimSpace(text[at:]) != "}" {
					end = at
				}
			}
		}
	}
	return end
}
