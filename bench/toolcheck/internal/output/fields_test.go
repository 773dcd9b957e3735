package output_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

// layout is a way to list records that have an id and a name.
type layout struct{ before, record, between, after string }

var layouts = []layout{
	{before: "[", record: `{"id": %q, "name": %q}`, between: ", ", after: "]"},
	{before: `{"items": [`, record: `{"name": %[2]q, "id": %[1]q}`, between: ",\n", after: `], "total": 2}`},
	{before: "[", record: `{'id': '%s', 'name': '%s'}`, between: ", ", after: "]"},
	{record: "id: %s, name: %s", between: "\n"},
	{record: "id=%s name=%s", between: "\n"},
	{record: "ID: %s | Name: %s", between: "\n"},
	{before: "Found these.\n\n", record: "**Name:** %[2]s\n**ID:** %[1]s", between: "\n\n"},
	{record: "- name: %[2]s\n  id: %[1]s", between: "\n"},
}

func TestEachRecordsFieldsAreFoundInAnyLayout(t *testing.T) {
	anyID := rapid.StringMatching(`[1-9]\d{0,8}|[a-f0-9]{8}-[a-f0-9]{4}|[A-Z]{1,4}-\d{1,4}`)
	rapid.Check(t, func(t *rapid.T) {
		shown := rapid.SampledFrom(layouts).Draw(t, "layout")
		names := rapid.Permutation([]string{"walrus", "heron", "crème", "ibex"}).Draw(t, "names")
		ids := rapid.SliceOfNDistinct(anyID, 1, len(names), rapid.ID).Draw(t, "ids")
		var records []string
		for i, id := range ids {
			records = append(records, fmt.Sprintf(shown.record, id, names[i]))
		}
		text := shown.before + strings.Join(records, shown.between) + shown.after
		read := output.Read(text)

		var listed []string
		for _, field := range output.FieldsOf(read.Lines()) {
			if output.IsID(field.Label) {
				listed = append(listed, field.Value)
			}
		}
		if !slices.Equal(listed, ids) {
			t.Errorf("%q has the ids %q", text, listed)
		}
		for i, id := range ids {
			gotID, _ := read.Find("id", names[i], "{}")
			gotName, _ := read.Find("name", names[i], "{}")
			if gotID != id || gotName != names[i] {
				t.Errorf("near %s, %q has the id %q and the name %q", names[i], text, gotID, gotName)
			}
		}
		if got, found := read.Find("id", "otter", "{}"); found {
			t.Errorf("near a word that it lacks, %q has the id %q", text, got)
		}
	})
}

func TestAFieldOfAnyTextComesFromItsLine(t *testing.T) {
	piece := rapid.SampledFrom([]string{"id", "é", "7", ":", ": ", "=", " ", " | ", "\n", `"`, "'", "*", "{", "}, {", "#", "\xff", "\r"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "pieces"), "")
		lines := strings.Split(text, "\n")
		for _, field := range output.FieldsOf(lines) {
			withNext := strings.Join(lines[field.Line:min(field.Line+2, len(lines))], "\n")
			if field.Label == "" || !strings.Contains(lines[field.Line], field.Label) || !strings.Contains(withNext, field.Value) {
				t.Errorf("%q has the field %+v", text, field)
			}
		}
		read := output.Read(text)
		if id, found := read.Find("id", "", "{}"); found && !strings.Contains(strings.Join(read.Lines(), "\n"), id) {
			t.Errorf("%q has the id %q", text, id)
		}
	})
}
