package volatile_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func TestWhatOneSideVariesIsLeftOutAndNothingElse(t *testing.T) {
	for name, c := range map[string]struct {
		patterns      []string
		first, second string // from one side
		same, changed string // from the other
	}{
		"a duration in JSON": {
			first: `{"hits": 2, "search_time_ms": 23}`, second: `{"hits": 2, "search_time_ms": 7}`,
			same: `{"hits": 2, "search_time_ms": 104}`, changed: `{"hits": 3, "search_time_ms": 23}`},
		"a time of which only the seconds moved": {
			first: "at 2026-01-02T10:00:01.5Z\nok", second: "at 2026-01-02T10:00:04.25Z\nok",
			same: "at 2026-01-03T11:59:00Z\nok", changed: "at 2026-01-02T10:00:01.5Z\nfailed"},
		"an id": {
			first: "request 9f1c-ab02-77 done", second: "request e0aa-1b9c-03 done",
			same: "request abcd-ef01-aa done", changed: "request 9f1c-ab02-77 refused"},
		"a number that starts its line": {
			first: "3 files\n12 ms", second: "3 files\n9 ms", same: "3 files\n40 ms", changed: "4 files\n12 ms"},
		"a word where only numbers varied": {
			first: "took: 3", second: "took: 4", same: "took: 5", changed: "took: forever"},
		"the order of lines": {
			first: "a.go:1:x\nb.go:2:x\nc.go:3:x", second: "b.go:2:x\na.go:1:x\nc.go:3:x",
			same: "c.go:3:x\nb.go:2:x\na.go:1:x", changed: "a.go:1:x\nb.go:9:x\nc.go:3:x"},
		"the order of a list, and a time": {
			first: `{"files":["a","b","c"],"ms":1}`, second: `{"files":["b","a","c"],"ms":22}`,
			same: `{"files":["c","b","a"],"ms":333}`, changed: `{"files":["a","b","d"],"ms":1}`},
		"order that never varied": {
			first: "a\nb", second: "a\nb", same: "a\nb", changed: "b\na"},
		"the user's pattern": {patterns: []string{`build \w+`, `x*`},
			first: "build one ok", second: "build one ok", same: "build two ok", changed: "build one failed"},
	} {
		t.Run(name, func(t *testing.T) {
			filter, err := volatile.New(c.patterns)
			if err != nil {
				t.Fatal(err)
			}
			filter.Learn(c.first, c.second)
			if !filter.Same(c.first, c.same) {
				t.Errorf("%q differs from %q", filter.Hide(c.first), filter.Hide(c.same))
			}
			if filter.Same(c.first, c.changed) || filter.Hide(c.first) == filter.Hide(c.changed) {
				t.Errorf("the change to %q was hidden: %q", c.changed, filter.Hide(c.changed))
			}
		})
	}
}

func TestHidingKeepsTextValidAndALessonOfEqualTextsHidesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.SampledFrom([]rune("ab1 2:-.,\n界")), 0, 40, -1)
		first, second, other := text.Draw(t, "first"), text.Draw(t, "second"), text.Draw(t, "other")
		filter := new(volatile.Filter)
		filter.Learn(first, first)
		if filter.Hide(other) != other {
			t.Fatalf("hid %q", filter.Hide(other))
		}
		filter.Learn(first, second)
		if !utf8.ValidString(filter.Hide(other)) {
			t.Fatalf("got %q", filter.Hide(other))
		}
	})
}

func TestAStoredLessonTeachesWhatWasLearnt(t *testing.T) {
	text := rapid.StringMatching(`((id|took|é|[0-9]{1,2})[ :,\n]){1,8}`)
	rapid.Check(t, func(t *rapid.T) {
		learner, pupil := new(volatile.Filter), new(volatile.Filter)
		for range 3 {
			learner.Learn(text.Draw(t, "first"), text.Draw(t, "second"))
		}
		var stored volatile.Lesson
		if err := json.Unmarshal([]byte(plainjson.Text(learner.Lesson())), &stored); err != nil {
			t.Fatal(err)
		}
		pupil.Add(stored)
		other := text.Draw(t, "other")
		if got, want := pupil.Hide(other), learner.Hide(other); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
