package planted_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func TestWordsInFindsEveryWordInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		between := rapid.String().Filter(func(text string) bool { return !strings.ContainsAny(text, "xX") })
		text := between.Draw(t, "start")
		var words []string
		for _, draw := range rapid.SliceOf(rapid.Uint64()).Draw(t, "draws") {
			word := planted.Word(draw)
			words = append(words, word)
			if rapid.Bool().Draw(t, "upper") {
				word = strings.ToUpper(word)
			}
			text += word + between.Draw(t, "between")
		}
		if found := planted.WordsIn(text); !slices.Equal(found, words) {
			t.Fatalf("found %q in %q, want %q", found, text, words)
		}
	})
}

func TestOrdinaryWordsAreNotTakenForPlantedOnes(t *testing.T) {
	if found := planted.WordsIn("The appendix, a paradox, an orthodox complex, and half of akoremix."); found != nil {
		t.Errorf("found %q", found)
	}
}

// drawScene returns a scene, and the numbers of some of its steps.
