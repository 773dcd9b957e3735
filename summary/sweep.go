package summary

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// settingTables puts a sweep's settings side by side, for the totals or for the cells.
func (v view) settingTables(totals bool) []page.Block {
	const columnsPerTable, mostSettings = 4, 256
	cells := v.where(func(c *cell) bool { return c.Setting != "" && c.isTotal() == totals && !c.isScripted() })
	settings := lists.Keys(cells, func(c *cell) string { return c.Setting })
	if len(settings) < 2 {
		return nil
	}
	var all []reading
	for _, c := range cells {
		all = append(all, slices.DeleteFunc(readings(c), func(r reading) bool { return !r.spec.Decides })...)
	}
	groups := lists.GroupBy(all, func(r reading) [4]string {
		return [4]string{r.cell.Suite, r.cell.Case, r.cell.Variant, string(r.spec.Name)}
	})
	blocks := paragraph("An arrow goes from base to head under one setting. A row with " + strings.TrimSpace(under) +
		" compares the settings instead: head under each, against head under " + name(settings[0]) + ". That is not tested.")
	shown := first(settings, mostSettings)
	rowsPerTable := mostRows / len(shown)
	for columns := range slices.Chunk(shown, columnsPerTable) {
		header := []string{"case", "variant", "metric"}
		for _, setting := range columns {
			header = append(header, name(setting))
		}
		var rows [][]page.Span
		for _, group := range first(groups, rowsPerTable) {
			rows = append(rows, settingRows(group, columns, settings[0])...)
		}
		blocks = slices.Concat(blocks, table(header, rows, 2*rowsPerTable), leftOut(len(groups)-rowsPerTable, "more row"))
	}
	return append(blocks, leftOut(len(settings)-mostSettings, "more setting")...)
}

// settingRows keeps the two comparisons in two rows, so that no change stands beside figures that it is not of.
func settingRows(group []reading, settings []string, reference string) [][]page.Span {
	find := func(setting string) reading {
		if i := slices.IndexFunc(group, func(r reading) bool { return r.cell.Setting == setting }); i >= 0 {
			return group[i]
		}
		return reading{}
	}
	row := page.Texts(group[0].cell.caseName(), group[0].cell.variantAlone(), group[0].metric())
	below, differs := page.Texts("", "", under+"against the first"), false
	for _, setting := range settings {
		r := find(setting)
		across := reading{Comparison: result.Comparison{Base: find(reference).Head, Head: r.Head}, spec: r.spec}
		text := ""
		if setting != reference && across.hasBothSides() && across.base() != across.head() {
			text, differs = r.head()+" against "+find(reference).head(), true
		}
		// Only figures that repeat exactly need no test.
		if change, ok := across.change(); ok && text != "" && r.Exact && find(reference).Exact {
			text += " (" + signed(r.spec.Unit, change) + ")"
		}
		row, below = append(row, page.Text(r.values())), append(below, page.Text(text))
	}
	if differs {
		return [][]page.Span{row, below}
	}
	return [][]page.Span{row}
}
