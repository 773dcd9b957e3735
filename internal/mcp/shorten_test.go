package mcp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func shorten(line []byte, pieceSize, limit int) *shortener {
	s := &shortener{limit: limit}
	for piece := range slices.Chunk(line, pieceSize) {
		s.write(piece)
	}
	return s
}

// However a reply arrives, it stays valid and small, and keeps the start of its text and the fields after it.
func TestShortenerKeepsTheStartOfAReply(t *testing.T) {
	const limit = 48
	type part struct{ Text, Type string }
	type reply struct {
		Result struct {
			Content []part
			IsError bool
		}
		ID int
	}
	rapid.Check(t, func(t *rapid.T) {
		sent := reply{ID: 7}
		sent.Result.IsError = true
		for _, text := range rapid.SliceOfN(rapid.StringOfN(rapid.SampledFrom([]rune("a\\\"\n\x00u],{")), 0, 200, -1), 1, 30).Draw(t, "texts") {
			sent.Result.Content = append(sent.Result.Content, part{text, "text"})
		}
		line, _ := json.Marshal(sent)
		short := shorten(line, rapid.IntRange(1, 50).Draw(t, "piece"), limit).kept
		var got reply
		if err := json.Unmarshal(short, &got); err != nil || got.ID != 7 || !got.Result.IsError || len(short) > 6*limit {
			t.Fatalf("%s became %s: %v", line, short, err)
		}
		if len(got.Result.Content) < min(len(sent.Result.Content), 2) {
			t.Fatalf("too little is left: %s", short)
		}
		for i, kept := range got.Result.Content {
			if text := sent.Result.Content[i].Text; kept.Type != "text" || !strings.HasPrefix(text, kept.Text) || len(kept.Text) < min(len(text), limit/6) {
				t.Fatalf("%q became %+v", text, kept)
			}
		}
	})
}

func FuzzShortener(f *testing.F) {
	f.Add([]byte(`{"result":{"a":["0123456\u0000\\\"789",1,2,3,4,{"x":[5]},6],"b":{"c":1}}}`), uint8(3))
	f.Fuzz(func(t *testing.T, line []byte, piece uint8) {
		short := shorten(line, int(piece)+1, 8)
		if len(short.kept) > len(line) || json.Valid(line) && !short.noise && !json.Valid(short.kept) {
			t.Errorf("%q became %q", line, short.kept)
		}
	})
}
