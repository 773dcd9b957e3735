package docs_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/check"
)

const checksFile = "checks.md"

const checksIntroduction = `# Checks

<!-- Generated from the checks' declarations by: go test ./docs -update -->

A check is one thing that should hold in a trial. Whatever its kind, a check that passes on base and fails on head makes
its case worse. A trial's score is the share of its checks that passed, leaving out the choices.

| Kind | Failing on both sides | Failing on base and passing on head |
|---|---|---|
| required | Is listed as a known gap | Makes the case better |
| optional | Is not listed, since a subject may leave it undone by design | Makes the case better |
| choice | Is not listed, since it is a design choice or a harm that a dead subject cannot do either | Changes nothing |

The tables give each check's usual kind. A case, or your config, may ask more or less of a subject.
`

func checksPage() string {
	var page strings.Builder
	page.WriteString(checksIntroduction)
	cell := strings.NewReplacer("|", `\|`, "\n", " ").Replace
	for _, definition := range plan.Suites() {
		if len(definition.Checks) > 0 {
			fmt.Fprintf(&page, "\n## %s\n", definition.Name())
		}
		for _, group := range definition.Checks {
			fmt.Fprintf(&page, "\n### %s\n\n| Check | Kind | What holds when it passes |\n|---|---|---|\n", group.Title)
			for _, c := range group.Checks() {
				fmt.Fprintf(&page, "| `%s` | %s | %s |\n", c.Name, c.Kind, cell(strings.TrimSpace(c.Sentence+". "+c.Note)))
			}
		}
	}
	return page.String()
}

func TestTheTablesOfChecksAreCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(checksFile, []byte(checksPage()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if read(t, checksFile) != checksPage() {
		t.Errorf("%s is out of date; run go test ./docs -update", checksFile)
	}
}

func TestEveryCheckIsDeclaredOnceAndInFull(t *testing.T) {
	for _, definition := range plan.Suites() {
		declared := map[string]bool{}
		for _, c := range definition.Checks.Checks() {
			if declared[c.Name] {
				t.Errorf("%s declares %s twice", definition.Name(), c.Name)
			}
			declared[c.Name] = true
			hasKind := c.Kind == check.Required || c.Kind == check.Optional || c.Kind == check.Choice
			if c.Name == "" || c.Sentence == "" || !hasKind {
				t.Errorf("%s has a check with no name, sentence or kind: %+v", definition.Name(), c)
			}
		}
	}
}
