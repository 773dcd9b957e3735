package mcpclient

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func shorten(line []byte, pieceSize, limit int) []byte {
	s := newShortener(line, limit)
	for piece := range slices.Chunk(line, pieceSize) {
		s.write(piece)
	}
	return s.bytes()
}

// However a line arrives, it stays valid, short strings stay whole, and long ones keep their start.
func TestShortenerKeepsTheStartOfEachString(t *testing.T) {
	const limit = 24
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.StringOfN(rapid.SampledFrom([]rune("a\\\"\n\x00u")), 0, 80, -1)).Draw(t, "texts")
		line, _ := json.Marshal(map[string][]string{"texts": texts})
		var got struct{ Texts []string }
		short := shorten(line, rapid.IntRange(1, 50).Draw(t, "piece"), limit)
		if err := json.Unmarshal(short, &got); err != nil || len(got.Texts) != len(texts) {
			t.Fatalf("%s became %s: %v", line, short, err)
		}
		for i, text := range texts {
			kept := got.Texts[i]
			if !strings.HasPrefix(text, kept) || len(kept) < min(len(text), limit/6) || len(kept) > limit {
				t.Fatalf("%q became %q", text, kept)
			}
		}
	})
}

func FuzzShortener(f *testing.F) {
	f.Add([]byte(`{"a":"0123456\u0000\\\"789","b":[1,"x"]}`), uint8(3))
	f.Fuzz(func(t *testing.T, line []byte, piece uint8) {
		short := shorten(line, int(piece)+1, 8)
		if len(short) > len(line) || json.Valid(line) && line[0] == '{' && !json.Valid(short) {
			t.Errorf("%q became %q", line, short)
		}
	})
}
