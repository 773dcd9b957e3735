package toolcheckconfig_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

var references = rapid.Custom(func(t *rapid.T) toolcheckconfig.Reference {
	return toolcheckconfig.Reference{
		Call:  rapid.IntRange(0, 999_999).Draw(t, "call"),
		Field: rapid.StringMatching(`[\pL\d_.#-]{1,12}`).Draw(t, "field"),
		Near:  rapid.StringMatching(`[\pL\d_.&<' -]{0,12}`).Draw(t, "near"),
	}
})

func TestPrintedReferencesAreReadBackFromAnyText(t *testing.T) {
	between := rapid.SampledFrom([]string{"", " ", "$", "${", "}", `"`, `\`, "\n", "${call", "${HOME}", "crème", " near "})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(references, 0, 4).Draw(t, "references")
		text := between.Draw(t, "start")
		rest := text
		for _, reference := range want {
			after := between.Draw(t, "after")
			text, rest = text+reference.String()+after, rest+"•"+after
		}
		if got := toolcheckconfig.ReferencesIn(map[string]any{"a": []any{7, text}}); !slices.Equal(got, want) {
			t.Errorf("%q has %v", text, got)
		}
		if got := toolcheckconfig.ReplaceReferences(text, func(toolcheckconfig.Reference) string { return "•" }); got != rest {
			t.Errorf("%q becomes %q, want %q", text, got, rest)
		}
	})
}
