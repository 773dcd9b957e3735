package calls_test

import (
	"testing"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/guide"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
)

// committer refuses a commit with nothing staged in those words. With none, it makes an empty commit.
func committer(refusal string) starter {
	return func(*upstream.Desk) answerer {
		isStaged := false
		return func(call mcp.Call) mcp.Reply {
			switch {
			case call.Tool == "add_change":
				isStaged = true
				return mcp.Reply{Text: "Staged the change."}
			case !isStaged && refusal != "":
				return mcp.Reply{Text: refusal, IsError: true}
			}
			isStaged = false
			return mcp.Reply{Text: "Made the commit."}
		}
	}
}

func TestANewRefusalIsNotWorseIfItNamesAWriteToMakeFirst(t *testing.T) {
	t.Parallel()
	form := schema.FormOf(live.Decode[any](`{"type": "object", "properties": {"message": {"type": "string"}}, "required": ["message"]}`))
	p := courierProject(t, false)
	p.tools = []guide.Tool{{Name: "add_change", Form: form}, {Name: "create_commit", Form: form}}

	p.change(t, committer(""), committer("Nothing is staged; call add_change first.")).wantNothingWorse(t)
	for _, refusal := range []string{"Nothing is staged.", "Nothing is staged for create_commit."} {
		wantRuleBroken(t, p.change(t, committer(""), committer(refusal)).worse(t, "create_commit"), "create_commit", "works")
	}
}
