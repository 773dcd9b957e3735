package cases

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/fixtures"
)

func TestEveryLineOfTheListsMakesASoundCall(t *testing.T) {
	session := fixtures.Session{Workspace: "/trial/workspace", Home: "/trial/home"}
	for _, harness := range []string{fixtures.ClaudeCode, fixtures.Codex} {
		for _, batch := range Batches() {
			calls := batch.Calls(session, harness, CommonCalls(session, harness))
			if len(calls) == 0 {
				t.Errorf("%s has no calls for %s", batch.Name, harness)
			}
			for _, c := range calls {
				stdin, err := c.Stdin()
				if err != nil || c.input() == nil {
					t.Errorf("%s: %s cannot be sent: %v", batch.Name, c.Call, err)
				}
				for _, name := range []string{"{command}", "quoted}", "{workspace}", "{home}", "{key}", "{script}", "⏎"} {
					if strings.Contains(string(stdin), name) {
						t.Errorf("%s: %s is not filled in %s", batch.Name, name, c.Call)
					}
				}
			}
		}
	}
}
