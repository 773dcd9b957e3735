package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

var (
	gutter    = lazy.Pattern(`^\s*(?:\d+[\s:|→#]\s*)?`)
	entryName = lazy.Pattern(`^[@A-Za-z][\w@./-]*`)
)

// namesByLead returns the names in a page, by the text that leads up to each on its line.
func (o outcome) namesByLead() map[string][]string {
	const maxLines = 2 * windowLines
	names := map[string][]string{}
	lines := strings.SplitN(o.unwrapped(), "\n", maxLines+1)
	for _, line := range lines[:min(len(lines), maxLines)] {
		line = line[len(gutter().FindString(line)):]
		for _, lead := range leadsOf(line) {
			if name := entryName().FindString(line[len(lead):]); name != "" {
				names[lead] = append(names[lead], name)
			}
		}
	}
	return names
}

// leadsOf returns where a name may stand: at the line's start, after its first slash, or in its first quoted value.
func leadsOf(line string) []string {
	const longest = 40
	start := line[:min(len(line), longest)]
	leads := []string{line[:len(line)-len(strings.TrimPrefix(line, `"`))]}
	for _, end := range []string{"/", `= "`, `: "`} {
		if at := strings.Index(start, end); at >= 0 {
			leads = append(leads, start[:at+len(end)])
		}
	}
	return leads
}

// sortedRange returns the first and last of the names by which a page is in order, as a lockfile or an index is.
// Both are empty for a page that is in no order.
func (o outcome) sortedRange() (first, last string) {
	const fewest = 5
	byLead, most := o.namesByLead(), fewest-1
	for _, lead := range slices.Sorted(maps.Keys(byLead)) {
		names, rising, falling := byLead[lead], 0, 0
		for i := 1; i < len(names); i++ {
			if names[i] > names[i-1] {
				rising++
			} else if names[i] < names[i-1] {
				falling++
			}
		}
		if rising > most && rising > 10*falling {
			first, last, most = names[0], names[len(names)-1], rising
		}
	}
	return first, last
}
