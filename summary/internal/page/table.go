package page

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
)

// cells returns the header and rows as text, without the columns that hold nothing.
func (t Table) cells(write func(Span) string) (header []string, rows [][]string) {
	rows = make([][]string, len(t.Rows))
	for column, title := range t.Header {
		filled := func(row []Span) bool { return column < len(row) && row[column].text != "" }
		if len(t.Rows) > 0 && !slices.ContainsFunc(t.Rows, filled) {
			continue
		}
		header = append(header, write(Text(title)))
		for i, row := range t.Rows {
			text := ""
			if filled(row) {
				text = write(row[column])
			}
			rows[i] = append(rows[i], text)
		}
	}
	return header, rows
}

func (t Table) draw(write func(Span) string, options ...tablewriter.Option) string {
	header, rows := t.cells(write)
	if len(header) == 0 {
		return ""
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out, append(options,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithRowAlignment(tw.AlignLeft),
	)...)
	table.Header(header)
	// Rows of strings written to a strings.Builder leave nothing that can fail.
	_ = table.Bulk(rows)
	_ = table.Render()
	return strings.TrimRight(out.String(), "\n")
}
