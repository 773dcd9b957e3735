package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// shift is one metric going one way in one variant. When dozens of cells move
// for one reason they form one shift, which a few rows can show.
type shift struct {
	status    result.Status
	total     *reading  // when it moved too
	confirmed []reading // the largest change first
	carried   []reading // unconfirmed, but went the way of the total
}

// lead is the reading that stands for the shift.
func (s shift) lead() reading {
	if s.total != nil && len(s.confirmed)+len(s.carried) != 1 || len(s.confirmed) == 0 {
		return *s.total
	}
	return s.confirmed[0]
}

// findShifts lists what moved: worse before better, scores before costs, large before small.
func findShifts(cells []*cell) []shift {
	var candidates []reading
	for _, c := range cells {
		for _, r := range readings(c) {
			if r.Status.Moved() || r.WithTotal {
				candidates = append(candidates, r.onBasis())
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b reading) int { return cmp.Compare(b.size(), a.size()) })
	type key struct {
		total  result.CellID
		metric result.Metric
	}
	var shifts []shift
	for _, alike := range lists.GroupBy(candidates, func(r reading) key { return key{r.cell.Total(), r.spec.Name} }) {
		for _, status := range []result.Status{result.Worse, result.Better} {
			if s := collectShift(alike, status); s.total != nil || len(s.confirmed) > 0 {
				shifts = append(shifts, s)
			}
		}
	}
	slices.SortStableFunc(shifts, func(a, b shift) int {
		x, y := a.lead(), b.lead()
		return cmp.Or(
			trueFirst(a.status == result.Worse, b.status == result.Worse),
			trueFirst(x.isScore(), y.isScore()),
			trueFirst(!x.cell.isSized(), !y.cell.isSized()),
			cmp.Compare(y.size(), x.size()),
		)
	})
	return shifts
}

func collectShift(alike []reading, status result.Status) shift {
	s := shift{status: status}
	for i, r := range alike {
		switch {
		case r.Status == status && r.cell.isTotal():
			s.total = &alike[i]
		case r.Status == status:
			s.confirmed = append(s.confirmed, r)
		case !r.Status.Moved():
			s.carried = append(s.carried, r)
		}
	}
	if s.total == nil {
		s.carried = nil
	}
	return s
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

const under = "↳ "

// movedTable shows only what is better or worse.
func (v view) movedTable() []page.Block {
	var rows [][]page.Span
	for _, s := range v.shifts {
		rows = append(rows, s.rows(v.perShift)...)
	}
	header := []string{"case", "variant", "metric", "base", "head", "change (95% interval)", "status", "flags"}
	blocks := table(header, rows, v.movedRows)
	if slices.ContainsFunc(v.shifts, shift.isPartial) {
		blocks = append(blocks, paragraph("These figures are of the runs that showed each change. Other tables cover every run.")...)
	}
	return blocks
}

func (s shift) isPartial() bool {
	return s.total != nil && s.total.isPartial() || slices.ContainsFunc(slices.Concat(s.confirmed, s.carried), reading.isPartial)
}

func (s shift) rows(mostConfirmed int) [][]page.Span {
	const mostCarried, mostScripted = 2, 20
	var rows [][]page.Span
	prefix := ""
	if s.total != nil {
		rows, prefix = append(rows, movedRow("", *s.total)), under
	}
	named := s.confirmed
	if s.lead().cell.suite.Scripted || s.lead().cell.isScripted() {
		mostConfirmed = min(mostConfirmed, mostScripted)
	}
	if len(named) > mostConfirmed+1 { // a row that stands for one cell would save nothing
		named = named[:mostConfirmed]
	}
	for _, r := range named {
		rows = append(rows, movedRow(prefix, r))
	}
	if rest := s.confirmed[len(named):]; len(rest) > 0 {
		rows = append(rows, summaryRow(prefix, rest, true))
	}
	if len(s.carried) > mostCarried {
		return append(rows, summaryRow(prefix, s.carried, len(named) > 0))
	}
	for _, r := range s.carried {
		rows = append(rows, movedRow(prefix, r))
	}
	return rows
}

func movedRow(prefix string, r reading) []page.Span {
	base, head := r.base(), r.head()
	if r.contradictsStatus() {
		base, head = "", ""
	}
	row := page.Texts(prefix+r.cell.caseName(), r.cell.variantName(), r.label(), base, head, r.changeWithInterval())
	return append(row, r.statusSpan(), flagsSpan(r.cell))
}

// summaryRow stands for several cells. It has no figures, and so no change.
func summaryRow(prefix string, rest []reading, more bool) []page.Span {
	r := rest[0]
	noun := r.cell.suite.CaseNoun
	if more {
		noun = "more " + noun
	}
	return append(page.Texts(prefix+count(len(rest), noun), r.cell.variantName(), r.label(), "", "", ""),
		page.Text(r.status()).In(statusTone(r.status())))
}

// flagCodes lists a cell's flags, less noise, which a status already shows, and those that have a section of their own.
func flagCodes(c *cell) string {
	codes := lists.Keys(c.Flags, func(f result.Flag) string { return name(string(f.Code)) })
	codes = slices.DeleteFunc(codes, func(code string) bool {
		return code == string(result.Noise) || hasOwnSection(result.FlagCode(code))
	})
	return strings.Join(first(codes, 4), ", ")
}
