package depot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// answer is a result, before it is put in JSON or in prose.
type answer struct {
	Result
	// isVerbatim says that the result's text is final.
	isVerbatim bool
	// says is the first line of prose, or the message of an error.
	says   string
	fields []field
	// list names the rows. An answer with no list has none.
	list string
	rows [][]field
}

type field struct {
	name  string
	value any
}

func refuse(format string, values ...any) answer {
	return answer{Result: Result{IsError: true}, says: fmt.Sprintf(format, values...)}
}

// unmarked is a refusal that lacks the error mark.
func unmarked(reason string) answer {
	return answer{Result: Result{Text: "Error: " + reason}, isVerbatim: true}
}

// either returns the build's wording.
func (d *Depot) either(usual, reworded string) string {
	if d.has(Reworded) {
		return reworded
	}
	return usual
}

func (d *Depot) render(tool Tool, a answer) Result {
	if a.isVerbatim {
		return a.Result
	}
	if d.has(Timed) {
		a.fields = append(a.fields, field{"served_at", time.Now().UTC().Format(time.RFC3339Nano)})
	}
	if d.has(RequestIDs) {
		a.fields = append(a.fields, field{"request_id", randomID()})
	}
	if d.has(FieldsReversed) {
		slices.Reverse(a.fields)
		for _, row := range a.rows {
			slices.Reverse(row)
		}
	}
	if d.has(AllProse) || tool.inProse && !d.has(AllJSON) {
		a.Text = a.inProse()
		return a.Result
	}
	a.Text = a.inJSON()
	if d.has(Indented) {
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(a.Text), "", "  ") // it is valid
		a.Text = indented.String()
	}
	return a.Result
}

// inProse gives a line for each field, and a paragraph for each row.
func (a answer) inProse() string {
	var text strings.Builder
	text.WriteString(a.says + ".")
	for i, fields := range append([][]field{a.fields}, a.rows...) {
		if i > 0 {
			text.WriteString("\n")
		}
		for _, f := range fields {
			if number, isNumber := f.value.(float64); isNumber {
				f.value = strconv.FormatFloat(number, 'f', -1, 64)
			}
			fmt.Fprintf(&text, "\n%s%s: %v", strings.ToUpper(f.name[:1]), f.name[1:], f.value)
		}
	}
	return text.String()
}

func (a answer) inJSON() string {
	fields := a.fields
	if a.IsError {
		fields = append([]field{{"error", a.says}}, fields...)
	}
	if a.list != "" {
		rows := []json.RawMessage{}
		for _, row := range a.rows {
			rows = append(rows, object(row))
		}
		fields = append(fields, field{a.list, rows})
	}
	return string(object(fields))
}

// object keeps the fields' order, which a map would not.
func object(fields []field) json.RawMessage {
	var members [][]byte
	for _, f := range fields {
		value, _ := json.Marshal(f.value) // texts, flags and finite numbers cannot fail
		members = append(members, fmt.Appendf(nil, "%q:%s", f.name, value))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
}
