package agent

import (
	"testing"

	"github.com/benchbot/benchbot/internal/model/wire"
)

func TestAResultAnswersOnlyItsOwnCall(t *testing.T) {
	t.Parallel()
	calls := []wire.Call{{ID: callPrefix + "7"}}
	for id, answers := range map[string]bool{
		callPrefix + "7": true,
		"renamed_1":      true,
		callPrefix + "6": false, // the agent has sent an earlier request again
	} {
		results, found := resultsOf(calls, []wire.ToolResult{{CallID: id, Text: "text"}})
		if found != answers || found && results[0].Text != "text" {
			t.Errorf("%s: %v, %v", id, results, found)
		}
	}
}
