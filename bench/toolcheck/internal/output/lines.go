package output

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Lines returns the result's lines, with any JSON spelled out. Records that Python prints on one line get one each,
// and the cells of a table, in Markdown or in CSV, get their headings for labels.
func (o Output) Lines() []string {
	lines := strings.Split(strings.ReplaceAll(o.flat, "}, {", "}\n{"), "\n")
	var headings []string
	for i, line := range lines {
		switch {
		case strings.Contains(line, ",") && csvHeadings().MatchString(line):
			return slices.Concat(lines[:i], labelledCSV(lines[i:]))
		case !strings.Contains(line, "|"):
			headings = nil
		case i > 0 && strings.Contains(line, "--") && strings.Trim(line, "|-:+ \r") == "":
			headings = cellsOf(lines[i-1])
		case len(headings) > 0:
			lines[i] = labelled(headings, cellsOf(line))
		}
	}
	return lines
}

var csvHeadings = lazy.Pattern(`^"?[A-Za-z_]\w*"?(,"?[A-Za-z_]\w*"?)+\r?$`)

func labelledCSV(lines []string) []string {
	reader := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
	reader.FieldsPerRecord, reader.LazyQuotes = -1, true
	rows, err := reader.ReadAll()
	if err != nil {
		return lines
	}
	spelled := []string{lines[0]}
	for _, row := range rows[1:] {
		spelled = append(spelled, strings.ReplaceAll(labelled(rows[0], row), "\n", " "))
	}
	return spelled
}

func labelled(headings, cells []string) string {
	for at := range min(len(cells), len(headings)) {
		cells[at] = strings.ReplaceAll(headings[at], " ", "_") + ": " + cells[at]
	}
	return strings.Join(cells, " | ")
}

func cellsOf(row string) []string {
	cells := strings.Split(strings.Trim(strings.TrimSpace(strings.ReplaceAll(row, `\|`, "/")), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}
