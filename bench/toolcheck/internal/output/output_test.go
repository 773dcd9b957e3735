package output_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
)

// formats show lines 7 and 8 of a file, as 7 and as that number.
func formats(second string) map[string]string {
	all := map[string]string{
		"tab":             "7\t\twalrus \"a\"\nN\theron  ",
		"arrow":           "     7→\twalrus \"a\"\n     N→heron  \n",
		"brackets":        "[7] \twalrus \"a\"\n[N] heron  ",
		"hashed":          "7#a3|\twalrus \"a\"\nN#9f|heron  ",
		"row above":       "Line 7:\n\twalrus \"a\"\nLine N:\nheron  ",
		"records":         `{"lines": [{"text": "\twalrus \"a\"", "n": 7}, {"text": "heron  ", "n": N}], "total": 2}`,
		"rows":            `[[7, "\twalrus \"a\""], [N, "heron  "]]`,
		"gutter in JSON":  `{"content": "7: \twalrus \"a\"\nN: heron  \n"}`,
		"JSON in JSON":    `{"result": "{\"content\": \"7 \\twalrus \\\"a\\\"\\nN heron  \"}"}`,
		"stamp, and JSON": "[id 5f2a] {\"content\": \"7 \\twalrus \\\"a\\\"\\nN heron  \"}\ntook 3 ms",
	}
	for name, text := range all {
		if name != "row above" {
			text = strings.ReplaceAll(text, "N", second)
		}
		all[name] = strings.Replace(text, "Line N", "Line "+second, 1)
	}
	return all
}

func TestAnOutputReadsTheSameInAnyFormat(t *testing.T) {
	texts := []string{"\twalrus \"a\"", "heron  "}
	lines := []output.NumberedLine{{Number: 7, Text: texts[0]}, {Number: 8, Text: texts[1]}}
	for name, text := range formats("8") {
		got := output.Read(text)
		if got.Leading(texts) != 2 || got.Leading([]string{texts[1], texts[0]}) != 1 {
			t.Errorf("%s: the lines are not read in order from %q", name, got.Text())
		}
		if line, shown, wrong := got.Misnumbered(lines); wrong {
			t.Errorf("%s: line %d is taken for %d", name, line.Number, shown)
		}
	}
	for name, text := range formats("11") {
		if line, _, wrong := output.Read(text).Misnumbered(lines); !wrong || line.Number != 8 {
			t.Errorf("%s: a wrong number is not seen", name)
		}
	}
	for _, unnumbered := range []string{"\twalrus \"a\"\nheron  ", `{"start": 3, "content": "\twalrus \"a\"\nheron  "}`} {
		if _, _, wrong := output.Read(unnumbered).Misnumbered(lines); wrong {
			t.Errorf("%q has no line numbers, so none is wrong", unnumbered)
		}
	}
}

func TestJSONInAFileStaysAsItIs(t *testing.T) {
	const line = `heron {"a": [1, "b\n"]} marmot`
	for _, text := range []string{"1\t" + line, `{"content": "heron {\"a\": [1, \"b\\n\"]} marmot"}`} {
		if got := output.Read(text).Text(); !strings.Contains(got, line) {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestRemarksAreTheToolsOwnWords(t *testing.T) {
	remarks := func(text string) []string {
		return output.Read(text).Remarks(func(word string) bool { return word == "walrus" })
	}
	if one, other := remarks("walrus: 1 match at 12:01, id 9f3c-beef"),
		remarks("Walrus: 20 matches at 13:07, id aa41-face"); !slices.Equal(one, other) {
		t.Errorf("times, ids and plurals count: %v, %v", one, other)
	}
	if one, other := remarks(`{"cut": true, "done": false}`),
		remarks(`{"cut": false, "done": true}`); slices.Equal(one, other) {
		t.Errorf("two flags that swap do not count: %v", one)
	}
}

func FuzzOutput(f *testing.F) {
	for _, text := range formats("8") {
		f.Add(text)
	}
	f.Add(strings.Repeat(`[{"a":`, 500))
	f.Fuzz(func(t *testing.T, text string) {
		got := output.Read(text)
		if !got.Has(text) {
			t.Error("an output lacks its own text")
		}
		got.Misnumbered([]output.NumberedLine{{Number: 1, Text: "a"}, {Number: 2, Text: "b"}})
	})
}
