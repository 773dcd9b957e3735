package bench

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func TestFirstDifference(t *testing.T) {
	read := func(path, text string) result.Step { return result.Step{Tool: "read", Arguments: path, Text: text} }
	steps := func(steps ...result.Step) result.Transcript { return result.Transcript{Steps: steps} }
	long := strings.Repeat("界", 200)
	for name, c := range map[string]struct {
		base, head result.Transcript
		want       *result.Difference
	}{
		"only the model differs": {steps(read("a", "x"), result.Step{Text: "one"}), steps(read("b", "y"), result.Step{Text: "two"}), nil},
		"a result, after other choices": {steps(read("a", "same"), read("b", "1\n2\n3\n")), steps(read("b", "1\ntwo\n3\n")),
			&result.Difference{Kind: result.InToolResult, Where: "read b", Diff: " 1\n-2\n+two", BaseStep: 1, Base: "1\n2\n3\n", Head: "1\ntwo\n3\n"}},
		"a new tool": {result.Transcript{}, result.Transcript{Tools: []result.Tool{{Name: "tail", Description: "Last lines", Schema: "{}"}}},
			&result.Difference{Kind: result.InToolDescription, Where: "tail", Diff: "+Last lines\n+{}"}},
		"the end of a long line": {result.Transcript{System: long + "old"}, result.Transcript{System: long + "new"},
			&result.Difference{Kind: result.InPrompt, Where: "system prompt", Diff: "-…" + long[:42] + "old\n+…" + long[:42] + "new"}},
	} {
		differ, _ := newDiffer(nil)
		got := differ.first(new(variant), result.Pair{Base: &result.Trial{Transcript: &c.base}, Head: &result.Trial{Transcript: &c.head}})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestShortDiffIsShortValidAndNeverEmpty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.SampledFrom([]rune("aab界畍\n")), 0, 400, -1)
		common := text.Draw(t, "common")
		base, head := common+text.Draw(t, "base"), common+text.Draw(t, "head")
		diff := "\n" + shortDiff(base, head)
		if changed := strings.Contains(diff, "\n-") || strings.Contains(diff, "\n+"); changed != (base != head) || len(diff) > 1500 || !utf8.ValidString(diff) {
			t.Fatalf("got %q", diff)
		}
	})
}
