package upstream_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
)

// wantBoundedStudy studies a tool that always fails. In its error and its clues, # stands for the number of the call,
// so that they can ask for something new each time. It hangs after a few calls, which ends the study.
func wantBoundedStudy(t *testing.T, f failer, failure, lines string) {
	const mostCalls, mostValues = 8, 10_000
	spy, clues := loadedSpy(t)
	desk, study := upstream.NewDesk(bookOf(f, t.TempDir(), toolcheckconfig.Upstream{}), spy), upstream.NewStudy()
	calls := 0
	study.Learn(asking(desk, study, getThings, object{"name": "bakoremix"}, func([]byte) upstream.Outcome {
		calls++
		_, err := clues.WriteString(strings.ReplaceAll(lines, "#", fmt.Sprint(calls)) + "\n")
		must(f, err)
		return upstream.Outcome{Text: strings.ReplaceAll(failure, "#", fmt.Sprint(calls)), Lost: calls >= mostCalls}
	}), true)
	for _, route := range study.Routes {
		upstream.Blamed(route.Parts(), failure)
		if _, given := route.Shape.Fill(upstream.Filling{Paging: true, Failing: true}); len(given) > mostValues {
			f.Fatal("the reply has ", len(given), " values")
		}
	}
}

// The ways in which validators and spies speak of the part at a path, which is given with dots and then as JSON.
var (
	errorForms = []string{
		"%[1]s: Required", "Expected array, received string at %[1]s", "%[1]s must be object", "%[1]s.map is not a function",
		"1 validation error for Thing\n%[1]s\n  Field required [type=missing]", "%[1]s\n  Input should be a valid integer",
		"json: cannot unmarshal string into Go struct field Thing.%[1]s of type []int", "json: cannot unmarshal object into Go value of type []Thing",
		`[{"path": %[2]s, "expected": "object", "received": "undefined"}]`, `[{"path": %[2]s, "options": [{}, [1], "a"]}]`,
		`{"error": "%[1]s: Required"}`,
	}
	uses = []string{"read", "required", "equals", "scalar", "sized", "text", "number", "list", "object", "default list", "default text", "?"}
)

func TestNoErrorAndNoClueUpsetsAStudy(t *testing.T) {
	paths := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "items", "0", "f#", "error", "next", "status", ""}), 0, 4)
	errors := rapid.Custom(func(t *rapid.T) string {
		path := paths.Draw(t, "path")
		listed, _ := asJSON(t, path)
		return fmt.Sprintf(rapid.SampledFrom(errorForms).Draw(t, "form"), strings.Join(path, "."), listed)
	})
	clues := rapid.Custom(func(t *rapid.T) string {
		line, _ := asJSON(t, object{
			"id": rapid.IntRange(-1, 4).Draw(t, "id"), "path": paths.Draw(t, "path"), "use": rapid.SampledFrom(uses).Draw(t, "use"),
			"value": rapid.SampledFrom([]any{nil, "OK", "bakoremix", 1, true, object{}, []any{}}).Draw(t, "value"),
			"near":  rapid.SampledFrom([]string{"", "Array.isArray(r.a)", "r.status === 'OK'", "switch (r.a) { case 'b':"}).Draw(t, "near"),
		})
		return line
	})
	rapid.Check(t, func(r *rapid.T) {
		failure := strings.Join(rapid.SliceOfN(rapid.OneOf(errors, rapid.String()), 0, 6).Draw(r, "errors"), "\n")
		wantBoundedStudy(t, r, failure, strings.Join(rapid.SliceOfN(rapid.OneOf(clues, rapid.String()), 0, 8).Draw(r, "clues"), "\n"))
	})
}

func TestAFloodOfErrorsOrCluesGrowsAShapeOnlySoFar(t *testing.T) {
	repeated := func(count int, form string) (text string) {
		lines := make([]string, count)
		for i := range lines {
			lines[i] = fmt.Sprintf(form, i, i%40)
		}
		return strings.Join(lines, "\n")
	}
	t.Run("errors", func(t *testing.T) { wantBoundedStudy(t, t, repeated(400, "f#x%dy%d: Required"), "") })
	t.Run("clues", func(t *testing.T) {
		wantBoundedStudy(t, t, "", repeated(2000, `{"id": %[2]d, "path": ["f#x%[1]d", "a"], "use": "text"}`))
	})
}

func TestADecodersComplaintGivesTheWholeReplyItsKind(t *testing.T) {
	for _, into := range []any{new([]int), new(float64), new(bool), new(string)} {
		desk, study := upstream.NewDesk(bookOf(t, t.TempDir(), toolcheckconfig.Upstream{}), nil), upstream.NewStudy()
		var last string
		got := study.Learn(asking(desk, study, getThings, nil, func(body []byte) upstream.Outcome {
			if err := json.Unmarshal(body, into); err != nil {
				last = string(body)
				return upstream.Outcome{Text: err.Error()}
			}
			return upstream.Outcome{Worked: true}
		}), false)
		if !got.Worked {
			t.Errorf("no reply decoded into a %T; the last was %s: %s", into, last, got.Text)
		}
	}
}

func FuzzErrorsAndClues(f *testing.F) {
	for i, form := range errorForms {
		clue := fmt.Sprintf(`{"id": 0, "path": ["items", "0", "f#"], "use": %q, "value": "OK", "near": "items || []"}`, uses[i%len(uses)])
		f.Add(fmt.Sprintf(form, "items.0.f#", `["items", 0, "f#"]`), clue)
	}
	f.Fuzz(func(t *testing.T, failure, lines string) { wantBoundedStudy(t, t, failure, lines) })
}
