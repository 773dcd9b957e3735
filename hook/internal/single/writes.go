package single

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/hooktext"
	"github.com/benchbot/benchbot/hook/internal/store"
)

// shortText is the length, in bytes, up to which a text's middle and end are looked for too.
const shortText = 200

func (s sending) expectsRecord() bool { return valueOr(s.Expect.Stored, !s.Unknown) }

func (s sending) expectsText() bool {
	return s.Marker != "" && valueOr(s.Expect.Marker, s.expectsRecord())
}

// looksComplete reports whether a late writer seems to be done with the event.
func (s sending) looksComplete(written store.Writes) bool {
	holdsText := !s.expectsText() || !s.Verbatim || haystackOf(written.Records).HoldsExactly(s.Marker)
	return len(written.Records) > 0 && holdsText
}

// haystackOf takes the start of each text, which is where an event's marker is.
func haystackOf(records []store.Record) hooktext.Haystack {
	const searched = 32 << 10
	var all strings.Builder
	for _, record := range records {
		for _, text := range record.Texts() {
			all.WriteString(text[:min(len(text), searched)] + "\n")
		}
	}
	return hooktext.NewHaystack(all.String())
}

// checkWrites makes the same checks whatever was written, so that the sides' scores compare.
func (s sending) checkWrites(f *harness.Firing, written store.Writes) {
	records, expect := written.Records, s.Expect
	stored := len(records) > 0
	if s.expectsRecord() {
		asked := expect.Stored != nil || s.on.StoresNothing && s.Verbatim
		s.record.Expect(checks.RequiredIf(asked, checks.RowAdded), stored, "nothing is added to the store")
		s.record.CheckRecords(records, s.on.Store.Kind(), s.Wanted())
		s.checkPlacing(f, records)
	} else {
		s.record.Expect(checks.RequiredIf(expect.Stored != nil, checks.NothingStored), !stored, "records added or changed: %d", len(records))
	}
	if s.expectsText() {
		s.checkText(records)
	}
	if ceiling := s.ceiling(); ceiling > 0 {
		text := longestText(written.Observations, s.Marker)
		got, want := utf8.RuneCountInString(text), min(ceiling, utf8.RuneCountInString(s.Text))
		s.record.Expect(checks.RequiredIf(stored, checks.CutAtCeiling), got == want, "%d characters are kept, not %d", got, want)
	}
	if s.on.Config.Links != "" && s.on.Store.Kind() != store.Text && s.EverySize {
		want := 0
		if valueOr(expect.Link, s.expectsRecord() && s.Resource) {
			want = 1
		}
		s.record.Expect(checks.RequiredIf(stored || expect.Link != nil, checks.LinkCount), written.Links == want,
			"%d links are added, not %d", written.Links, want)
	}
	if expect.Fields != nil {
		s.checkFields(records)
	}
}

func (s sending) checkText(records []store.Record) {
	stored, text := haystackOf(records), s.Text
	asked := s.Own || s.Expect.Marker != nil || s.Verbatim && len(records) > 0
	s.record.Expect(checks.RequiredIf(asked, checks.TextKept), stored.HoldsExactly(s.Marker), "no new record holds the event's text")
	if len(text) > shortText || len(text) <= len(s.Marker) {
		return
	}
	middle, end := hooktext.Pieces(text)
	length := utf8.RuneCountInString(text)
	s.record.Expect(checks.MiddleKept, stored.Holds(middle), "the middle of a text of %d characters is lost", length)
	s.record.Expect(checks.EndKept, stored.Holds(end), "the end of a text of %d characters is lost", length)
	// A store may have to change line ends and control characters.
	if s.Scripted && !strings.ContainsFunc(text, unicode.IsControl) {
		s.record.Expect(checks.TextUnchanged, stored.HoldsExactly(text), "%q is not stored as it was sent", text[len(s.Marker)+1:])
	}
}

// checkPlacing looks for what places a record: its file or command, its tool and its session.
func (s sending) checkPlacing(f *harness.Firing, records []store.Record) {
	stored, payload := haystackOf(records), f.Event.Payload
	if s.Large {
		size := 0
		for _, record := range records {
			size += len(strings.Join(record.Texts(), ""))
		}
		const most = 100 << 10
		s.record.Expect(checks.SizeBounded, size < most, "%d KB are stored for one event", size>>10)
	}
	if s.Scripted && !s.Rare {
		return // the timed events show these
	}
	input, _ := payload["tool_input"].(map[string]any)
	if path := cmp.Or(cases.Text(input["file_path"]), cases.Text(input["notebook_path"])); path != "" {
		name := filepath.Base(path)
		s.record.Expect(checks.PathKept, stored.Holds(name), "no new record names the file %s", name)
	}
	tool := cases.Text(payload["tool_name"])
	if tool == "Bash" {
		command := cases.Text(input["command"])
		s.record.Expect(checks.CommandKept, stored.Holds(command), "no new record holds the command `%s`", s.on.Hide(command))
	}
	if strings.HasPrefix(tool, "mcp__") {
		name := tool[strings.LastIndex(tool, "__")+len("__"):]
		s.record.Expect(checks.ToolKept, stored.Holds(name), "no new record names the tool %s", name)
	}
	if s.EverySize && !s.Own && len(records) > 0 {
		id, _, _ := strings.Cut(cases.Text(payload["session_id"]), "-")
		inName := slices.ContainsFunc(records, func(r store.Record) bool { return strings.Contains(r.File, id) })
		s.record.Expect(checks.SessionKept, inName || stored.Holds(id), "no new record says which session it is from")
	}
}

// checkFields wants one record that has all the user's values.
func (s sending) checkFields(records []store.Record) {
	nearest := []string{"nothing is added to the store"}
	for i, record := range records {
		var wrong []string
		for _, name := range slices.Sorted(maps.Keys(s.Expect.Fields)) {
			got, found := fieldOf(record, name)
			want := s.on.Folders.Vars.Expand(s.Expect.Fields[name])
			if !found {
				wrong = append(wrong, "the new record has no "+name)
			} else if got != want {
				wrong = append(wrong, fmt.Sprintf("%s is %.80q, not %.80q", name, s.on.Hide(got), s.on.Hide(want)))
			}
		}
		if i == 0 || len(wrong) < len(nearest) {
			nearest = wrong
		}
	}
	s.record.Expect(checks.FieldsStored, len(nearest) == 0, "%s", strings.Join(nearest, "; "))
}

// fieldOf finds a column or key. After a dot, the name goes on within a value that is JSON.
func fieldOf(record store.Record, name string) (value string, found bool) {
	for _, field := range record.Fields {
		if field.Name == name {
			return field.Value, true
		}
		path, within := strings.CutPrefix(name, field.Name+".")
		if !within {
			continue
		}
		if nested := gjson.Get(field.Value, path); nested.Exists() {
			return nested.String(), true
		}
	}
	return "", false
}

// ceiling returns the length to which the event's text must be cut, or 0.
func (s sending) ceiling() int {
	cfg := s.on.Config
	switch {
	case cfg.Observation == "" || cfg.Ceilings == nil || !s.expectsRecord() || s.on.Store.Kind() == store.Text:
		return 0
	case s.Ceiling == fixtures.PromptCeiling:
		return cfg.Ceilings.Prompt
	case s.Ceiling == fixtures.ResponseCeiling:
		return cfg.Ceilings.Response
	}
	return 0
}

// longestText returns the longest text that holds the marker, or else the longest of all.
func longestText(records []store.Record, marker string) string {
	var longest, marked string
	for _, record := range records {
		for _, text := range record.Texts() {
			if len(text) > len(longest) {
				longest = text
			}
			if len(text) > len(marked) && strings.Contains(text, marker) {
				marked = text
			}
		}
	}
	return cmp.Or(marked, longest)
}
