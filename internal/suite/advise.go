package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/benchbot/benchbot/internal/lists"
)

// AdviseCase says what to write in place of a name that is no case. Suites have hundreds of cases,
// so those that share a prefix, such as edit/, are shown as one glob.
func AdviseCase(bad string, cases []string) string {
	const longestGroup = 12
	var choices []string
	for _, group := range lists.GroupBy(cases, groupOf) {
		if len(group) > longestGroup {
			group = []string{groupOf(group[0]) + "/*"}
		}
		choices = append(choices, group...)
	}
	advice := "choose from " + strings.Join(choices, ", ")

	bad = strings.ToLower(bad[:min(len(bad), 200)])
	nearest, limit := "", min(3, len(bad)/3)
	for _, name := range cases {
		distance := levenshtein.ComputeDistance(bad, strings.ToLower(name))
		if distance <= limit {
			nearest, limit = name, distance-1
		}
	}
	if nearest != "" {
		return fmt.Sprintf("did you mean %q? Or %s", nearest, advice)
	}
	return advice
}

// AdviseName says what to write in place of a name that is none of these. It offers the nearest, however far.
func AdviseName(bad string, names []string) string {
	if len(names) == 0 {
		return "there is none to choose from"
	}
	bad = strings.ToLower(bad[:min(len(bad), 200)])
	distance := func(name string) int { return levenshtein.ComputeDistance(bad, strings.ToLower(name)) }
	return fmt.Sprintf("did you mean %q?", slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) }))
}

func groupOf(name string) string {
	group, _, _ := strings.Cut(name, "/")
	return group
}
