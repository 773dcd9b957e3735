package hook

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
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/hooktext"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/check"
)

// shortText is the length, in bytes, up to which a text's middle and end are looked for too.
const shortText = 200

func (t *trial) expectsRecord() bool { return valueOr(t.tc.expect.Stored, !t.tc.Unknown) }

func (t *trial) expectsText() bool {
	return t.tc.Marker != "" && valueOr(t.tc.expect.Marker, t.expectsRecord())
}

// looksComplete reports whether a late writer seems to be done with the event.
func (t *trial) looksComplete(written store.Writes) bool {
	holdsText := !t.expectsText() || !t.tc.Verbatim || haystackOf(written.Records).HoldsExactly(t.tc.Marker)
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
func (t *trial) checkWrites(f *firing, written store.Writes) {
	records, expect := written.Records, t.tc.expect
	stored := len(records) > 0
	if t.expectsRecord() {
		asked := expect.Stored != nil || t.side.storesNothing && t.tc.Verbatim
		t.checks.Expect(checks.RequiredIf(asked, checks.RowAdded), stored, "nothing is added to the store")
		t.checkRecords(records)
		t.checkFacts(f, records)
	} else {
		t.checks.Expect(checks.EarnedIf(expect.Stored != nil, checks.NothingStored.As(check.Required)), !stored, "records added or changed: %d", len(records))
	}
	if t.expectsText() {
		t.checkText(records)
	}
	if ceiling := t.ceiling(); ceiling > 0 {
		text := longestText(written.Observations, t.tc.Marker)
		got, want := utf8.RuneCountInString(text), min(ceiling, utf8.RuneCountInString(t.tc.Text))
		t.checks.Expect(checks.RequiredIf(stored, checks.CutAtCeiling), got == want, "%d characters are kept, not %d", got, want)
	}
	if t.side.config.Links != "" && t.side.store.Kind() != store.Text && t.tc.everySize {
		want := 0
		if valueOr(expect.Link, t.expectsRecord() && t.tc.Resource) {
			want = 1
		}
		t.checks.Expect(checks.RequiredIf(stored || expect.Link != nil, checks.LinkCount), written.Links == want,
			"%d links are added, not %d", written.Links, want)
	}
	if expect.Fields != nil {
		t.checkFields(records)
	}
}

// checkRecords makes the checks that hold for whatever is stored.
func (t *trial) checkRecords(records []store.Record) {
	damaged := func(r store.Record) bool { return slices.ContainsFunc(r.Texts(), hooktext.Damaged) }
	if !t.tc.Malformed {
		t.checks.Expect(checks.EarnedIf(len(records) > 0, checks.ValidUTF8), !slices.ContainsFunc(records, damaged), "the stored text holds half a character")
	}
	if t.side.store.Kind() == store.Text {
		malformed := func(r store.Record) bool { return r.Malformed }
		t.checks.Expect(checks.EarnedIf(len(records) > 0, checks.WellFormed), !slices.ContainsFunc(records, malformed), "a stored line is not valid JSON")
	}
}

func (t *trial) checkText(records []store.Record) {
	stored, text := haystackOf(records), t.tc.Text
	asked := t.tc.own || t.tc.expect.Marker != nil || t.tc.Verbatim && len(records) > 0
	t.checks.Expect(checks.RequiredIf(asked, checks.TextKept), stored.HoldsExactly(t.tc.Marker), "no new record holds the event's text")
	if len(text) > shortText || len(text) <= len(t.tc.Marker) {
		return
	}
	middle, end := hooktext.Pieces(text)
	length := utf8.RuneCountInString(text)
	t.checks.Expect(checks.MiddleKept, stored.Holds(middle), "the middle of a text of %d characters is lost", length)
	t.checks.Expect(checks.EndKept, stored.Holds(end), "the end of a text of %d characters is lost", length)
	// A store may have to change line ends and control characters.
	if t.tc.scripted && !strings.ContainsFunc(text, unicode.IsControl) {
		t.checks.Expect(checks.TextUnchanged, stored.HoldsExactly(text), "%q is not stored as it was sent", text[len(t.tc.Marker)+1:])
	}
}

// checkFacts looks for what places a record: its file or command, its tool and its session.
func (t *trial) checkFacts(f *firing, records []store.Record) {
	stored, payload := haystackOf(records), f.event.Payload
	if t.tc.Large {
		size := 0
		for _, record := range records {
			size += len(strings.Join(record.Texts(), ""))
		}
		const most = 100 << 10
		t.checks.Expect(checks.SizeBounded, size < most, "%d KB are stored for one event", size>>10)
	}
	if t.tc.scripted && !t.tc.Rare {
		return // the timed events show these
	}
	input, _ := payload["tool_input"].(map[string]any)
	if path := cmp.Or(scalar(input["file_path"]), scalar(input["notebook_path"])); path != "" {
		name := filepath.Base(path)
		t.checks.Expect(checks.PathKept, stored.Holds(name), "no new record names the file %s", name)
	}
	if tool := scalar(payload["tool_name"]); tool == "Bash" {
		command := scalar(input["command"])
		t.checks.Expect(checks.CommandKept, stored.Holds(command), "no new record holds the command `%s`", t.side.hide(command))
	}
	if tool := scalar(payload["tool_name"]); strings.HasPrefix(tool, "mcp__") {
		name := tool[strings.LastIndex(tool, "__")+len("__"):]
		t.checks.Expect(checks.ToolKept, stored.Holds(name), "no new record names the tool %s", name)
	}
	if t.tc.everySize && !t.tc.own && len(records) > 0 {
		id, _, _ := strings.Cut(scalar(payload["session_id"]), "-")
		inName := slices.ContainsFunc(records, func(r store.Record) bool { return strings.Contains(r.File, id) })
		t.checks.Expect(checks.SessionKept, inName || stored.Holds(id), "no new record says which session it is from")
	}
}

// checkFields wants one record that has all the user's values.
func (t *trial) checkFields(records []store.Record) {
	nearest := []string{"nothing is added to the store"}
	for i, record := range records {
		var wrong []string
		for _, name := range slices.Sorted(maps.Keys(t.tc.expect.Fields)) {
			got, found := fieldOf(record, name)
			want := t.side.dirs.vars.Expand(t.tc.expect.Fields[name])
			if !found {
				wrong = append(wrong, "the new record has no "+name)
			} else if got != want {
				wrong = append(wrong, fmt.Sprintf("%s is %.80q, not %.80q", name, t.side.hide(got), t.side.hide(want)))
			}
		}
		if i == 0 || len(wrong) < len(nearest) {
			nearest = wrong
		}
	}
	t.checks.Expect(checks.FieldsStored, len(nearest) == 0, "%s", strings.Join(nearest, "; "))
}

// fieldOf finds a column or key. After a dot, the name goes on within a value that is JSON.
func fieldOf(record store.Record, name string) (value string, found bool) {
	for _, field := range record.Fields {
		if field.Name == name {
			return field.Value, true
		}
		if path, within := strings.CutPrefix(name, field.Name+"."); within {
			nested := gjson.Get(field.Value, path)
			return nested.String(), nested.Exists()
		}
	}
	return "", false
}

// ceiling returns the length to which the event's text must be cut, or 0.
func (t *trial) ceiling() int {
	cfg := t.side.config
	switch {
	case cfg.Observation == "" || cfg.Ceilings == nil || !t.expectsRecord() || t.side.store.Kind() == store.Text:
		return 0
	case t.tc.Ceiling == fixtures.PromptCeiling:
		return cfg.Ceilings.Prompt
	case t.tc.Ceiling == fixtures.ResponseCeiling:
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
