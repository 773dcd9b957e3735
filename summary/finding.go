package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// finding is one thing that got worse or better: all the readings that seem to have one cause.
type finding struct {
	status   result.Status
	readings []reading // the one that stands for it first
}

func (f finding) lead() reading { return f.readings[0] }

// cases returns a cell for each case of the finding, the lead's first.
func (f finding) cases() []*cell {
	var cells []*cell
	for _, same := range lists.GroupBy(f.readings, func(r reading) [2]string { return [2]string{r.cell.Suite, r.cell.Case} }) {
		if !same[0].cell.isTotal() {
			cells = append(cells, same[0].cell)
		}
	}
	return cells
}

// accepted returns the acceptance of a finding, which needs one for each reading that is worse.
func (f finding) accepted() (accepted *result.Accepted) {
	for _, r := range f.readings {
		if r.Status == result.Worse && r.Accepted == nil {
			return nil
		}
		accepted = cmp.Or(accepted, r.Accepted)
	}
	return accepted
}

// link is something that readings with one cause share.
type link struct {
	kind, suite, setting, value string
	accepted                    bool
}

// fewCases is the most cases in which a cost may move and still be taken to have a cause in each.
const fewCases = 3

// findFindings groups what went one way by its cause. What is still to be dealt with comes
// first, then what stopped working before what costs more, then the large before the small.
func findFindings(shifts []shift, status result.Status) []finding {
	shifts = slices.DeleteFunc(slices.Clone(shifts), func(s shift) bool { return s.status != status })
	var all []reading
	var links [][]link
	for _, family := range lists.GroupBy(shifts, shift.family) {
		members, broad := membersOf(family)
		for _, r := range members {
			all, links = append(all, r), append(links, linksOf(r, family[0].family(), broad))
		}
	}
	var findings []finding
	for _, group := range connected(links) {
		f := finding{status: status}
		for _, i := range group {
			f.readings = append(f.readings, all[i])
		}
		slices.SortStableFunc(f.readings, standsBefore)
		findings = append(findings, f)
	}
	slices.SortStableFunc(findings, func(a, b finding) int {
		x, y := a.lead(), b.lead()
		return cmp.Or(
			trueFirst(a.accepted() == nil, b.accepted() == nil),
			trueFirst(x.spec.Unit == result.Share, y.spec.Unit == result.Share),
			cmp.Compare(b.weight(), a.weight()),
		)
	})
	return findings
}

// weight orders findings: for a score how much stopped working, and for a cost the largest change.
func (f finding) weight() (weight float64) {
	for _, r := range f.readings {
		if f.lead().spec.Unit != result.Share {
			weight = max(weight, r.size())
		} else if r.spec.Unit == result.Share {
			weight += min(1, r.size())
		}
	}
	return weight
}

// family is the same for shifts of one metric in one suite. All times are one family, since one delay shows in each.
func (s shift) family() link {
	r := s.lead()
	family := link{kind: "metric", suite: r.cell.Suite, setting: r.cell.Setting, value: string(r.spec.Name)}
	if r.spec.IsTime() {
		family.kind, family.value = "time", ""
	}
	return family
}

// membersOf lists a family's readings, and says whether it moved so broadly that it has one cause.
// A total is left out when it only follows from a few cases.
func membersOf(family []shift) (members []reading, broad bool) {
	var totals []reading
	for _, s := range family {
		members = slices.Concat(members, s.confirmed, s.carried)
		broad = broad || len(s.carried) > 0 || len(s.confirmed) == 0
		if s.total != nil {
			totals = append(totals, *s.total)
		}
	}
	cases := lists.Keys(members, func(r reading) string { return r.cell.Case })
	broad = broad || len(cases) > fewCases && !family[0].lead().isScore()
	for _, total := range totals {
		// A total that is still to be accepted, when its cases are, must not vanish.
		open := func(r reading) bool { return r.Accepted == nil }
		if broad && len(cases) != 1 || total.Accepted == nil && !slices.ContainsFunc(members, open) {
			members = append(members, total)
		}
	}
	return members, broad
}

func linksOf(r reading, family link, broad bool) []link {
	c := r.cell
	family.accepted = r.Accepted != nil
	sharing := func(kind, suite, value string) link { return link{kind, suite, c.Setting, value, family.accepted} }
	if changed := changedLines(c.Difference); r.spec.Overhead && changed != "" {
		return []link{family, sharing("diff", "", changed)}
	}
	if c.isTotal() || broad && (!r.isScore() || r.WithTotal) {
		return []link{family}
	}
	links := []link{sharing("case", c.Suite, c.Case)}
	if r.spec.IsTime() {
		return append(links, family) // text does not explain a time
	}
	if described := c.suite.Cases[c.Case]; described != "" {
		links = append(links, sharing("description", "", described)) // two suites may try the same thing
	}
	if changed := changedLines(c.Difference); changed != "" {
		links = append(links, sharing("diff", "", changed))
	}
	if !r.isScore() {
		return links
	}
	for _, check := range c.checksThatAre(r.Status) {
		tool := toolOf(c.Difference)
		if check.Name == result.CheckApplies || check.Name == result.CheckFinishes {
			tool = ""
		}
		links = append(links, sharing("check", c.Suite, check.Name+" "+tool))
	}
	return links
}

// changedLines is a diff without its context.
func changedLines(difference *result.Difference) string {
	if difference == nil {
		return ""
	}
	lines := slices.Collect(strings.Lines(difference.Diff))
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line[0] == ' ' }), "")
}

func toolOf(difference *result.Difference) string {
	if difference == nil || difference.Kind != result.InToolResult {
		return ""
	}
	tool, _, _ := strings.Cut(difference.Where, " ")
	return tool
}

// connected groups the indexes of the items that share a link, directly or through others.
func connected(links [][]link) [][]int {
	parent := make([]int, len(links))
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	holder := map[link]int{}
	indexes := make([]int, len(links))
	for i, own := range links {
		parent[i], indexes[i] = i, i
		for _, l := range own {
			if other, held := holder[l]; held {
				parent[root(i)] = root(other)
			}
			holder[l] = i
		}
	}
	return lists.GroupBy(indexes, root)
}

// standsBefore puts first the reading that best shows a finding: a score before a cost, the wait before
// other times, a total before its cases, one with a check or a call to show, the largest change, then the simplest call.
func standsBefore(a, b reading) int {
	return cmp.Or(
		trueFirst(a.Status.Moved(), b.Status.Moved()),
		trueFirst(a.isScore(), b.isScore()),
		trueFirst(a.spec.Latency, b.spec.Latency),
		trueFirst(a.cell.isTotal(), b.cell.isTotal()),
		trueFirst(len(a.cell.Checks) > 0, len(b.cell.Checks) > 0),
		trueFirst(a.cell.Difference != nil, b.cell.Difference != nil),
		cmp.Compare(b.size(), a.size()),
		cmp.Compare(a.cell.callLength(), b.cell.callLength()),
	)
}

func (c *cell) callLength() int { return len(cmp.Or(c.Difference, &result.Difference{}).Where) }

// checksThatAre returns the cell's checks of that status. A design choice counts only when it broke.
func (c *cell) checksThatAre(status result.Status) []result.CheckComparison {
	const mostChecks = 64
	return slices.DeleteFunc(slices.Clone(first(c.Checks, mostChecks)), func(check result.CheckComparison) bool {
		return check.Status != status || check.Choice && status != result.Worse
	})
}
