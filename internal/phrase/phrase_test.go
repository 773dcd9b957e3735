package phrase_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/internal/phrase"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func TestClipKeepsWholeCharactersAndMarksACut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, most := rapid.String().Draw(t, "text"), rapid.IntRange(0, 10).Draw(t, "most")
		want := text
		if characters := []rune(text); len(characters) > most {
			want = string(characters[:most]) + "…"
		}
		if got := phrase.Clip(text, most); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestPhrases(t *testing.T) {
	choices := []string{"model", "models", "reps"}
	for _, c := range []struct{ got, want string }{
		{got: phrase.OneLine(" a\n\tb c", 5), want: "a b…"},
		{got: phrase.Count(1, "pair"), want: "1 pair"},
		{got: phrase.Count(0, "pair"), want: "0 pairs"},
		{got: phrase.Nearest("MODELSS", choices, 2), want: "models"},
		{got: phrase.Nearest("budget", choices, 2), want: ""},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
