package hooktext_test

import (
	"testing"

	"github.com/benchbot/benchbot/hook/internal/hooktext"
)

func TestTextIsFoundInAnyForm(t *testing.T) {
	const sent = "café\n🚀 C:\\new"
	for stored, want := range map[string]bool{
		sent:                                      true,
		"- Café 🚀 `C:\\new`":                      true,
		`{"t": "caf\u00e9\n\ud83d\ude80 C:\\new`:  true,
		`"{\"t\": \"café\\n🚀 C:\\\\new\"}"`:       true,
		`{"t": "caf\u00c3\u00a9\n🚀 C:\\new"}`:     false,
		`{"t": "caf\u00e9\n\ud83d C:\\new, cut"}`: false,
	} {
		if got := hooktext.NewHaystack(stored).Holds(sent); got != want {
			t.Errorf("%s: %v", stored, got)
		}
	}
}

func TestHalfCharacters(t *testing.T) {
	for text, want := range map[string]bool{`"\ud83d"`: true, `"\ude80 x"`: true, `"\ud83d\ude80"`: false, `"\\ud83d"`: false} {
		if got := hooktext.HasHalfCharacter(text); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}
