package suite

import (
	"fmt"
	"math"
	"strings"

	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/phrase"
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
	if nearest := phrase.Nearest(bad, cases, min(3, len(bad)/3)); nearest != "" {
		return fmt.Sprintf("did you mean %q? Or %s", nearest, advice)
	}
	return advice
}

// AdviseName says what to write in place of a name that is none of these. It offers the nearest, however far.
func AdviseName(bad string, names []string) string {
	if len(names) == 0 {
		return "there is none to choose from"
	}
	return fmt.Sprintf("did you mean %q?", phrase.Nearest(bad, names, math.MaxInt))
}

func groupOf(name string) string {
	group, _, _ := strings.Cut(name, "/")
	return group
}
