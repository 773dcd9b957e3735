package toolcheck

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface"
)

const thrown = `{"isError": true, "content": [{"type": "text", "text": "boom"}]}`

// answering gives every tool that reply.
func answering(reply string) func(*spec) {
	return func(s *spec) {
		for i := range s.Tools {
			s.Tools[i].Reply = reply
		}
	}
}

// unmarked takes the hints away, so that no call is made up.
func unmarked(s *spec) {
	for i := range s.Tools {
		s.Tools[i].Declaration = strings.Replace(s.Tools[i].Declaration, "annotations", "_meta", 1)
	}
}

func TestARunPassesOnlyIfAToolWorksOnHead(t *testing.T) {
	t.Parallel()
	const script = "scripts: {id: add, calls: {tool: add_item, arguments: {name: hat}}}"
	inWords := answering(`{"content": [], "structuredContent": {"count": 0, "result": "Error: 401 Unauthorized"}}`)
	for name, c := range map[string]struct {
		base, head spec
		keys       string
		passes     bool
	}{
		"every tool throws":       {base: shop(answering(thrown)), head: shop(answering(thrown))},
		"every tool says so":      {base: shop(inWords), head: shop(inWords), keys: script},
		"every tool is silent":    {base: shop(answering(nothing)), head: shop(answering(nothing))},
		"a script may be silent":  {base: shop(answering(nothing)), head: shop(answering(nothing)), keys: script, passes: true},
		"no tool may be called":   {base: shop(unmarked), head: shop(unmarked)},
		"only base's were called": {base: shop(), head: shop(unmarked)},
		"the case is skipped":     {base: shop(), head: shop(), keys: "skip: interface/calls"},
		"the script is skipped":   {base: shop(unmarked), head: shop(unmarked), keys: "skip: script/*, " + script},
		"head is mended":          {base: shop(answering(thrown)), head: shop(), passes: true},
		"a script works":          {base: shop(unmarked), head: shop(unmarked), keys: script, passes: true},
		"the interface will do":   {base: shop(unmarked), head: shop(unmarked), keys: "skip: calls/*", passes: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			compared := comparison{base: c.base, head: c.head, keys: c.keys, cases: []string{surface.StartsCase, surface.CallsCase}}
			for _, j := range []judged{compared.judge(t), compared.judgeAsLabels(t)} {
				if c.passes {
					j.wantVerdict(t, result.NoChange)
					continue
				}
				j.wantVerdict(t, result.Inconclusive)
				wantText(t, j.Reason, "0 of 3 tools worked", "toolcheck.scripts", "skip: [calls/*]")
			}
		})
	}
}

func TestTheLastResultIsQuotedWhenNoToolWorks(t *testing.T) {
	t.Parallel()
	j := comparison{base: shop(answering(thrown)), head: shop(answering(thrown)), cases: []string{surface.CallsCase}}.judge(t)
	wantText(t, j.flagged(result.NothingWorked), `get_item returned "boom"`)
}

func TestAScriptThatShowsAWorkingToolIsNotRunTwice(t *testing.T) {
	t.Parallel()
	c := comparison{base: shop(unmarked), head: shop(unmarked), keys: "scripts: {id: count, calls: {tool: count_items}}"}
	c.cases = []string{surface.CallsCase, sequence.Prefix}
	j := c.judge(t)
	j.wantVerdict(t, result.NoChange)
	if calls := strings.Count(j.logs[result.Head], "call count_items"); calls != 1 {
		t.Errorf("it ran %d times", calls)
	}
}

func TestAnAgentNeedsAWorkingToolToo(t *testing.T) {
	t.Parallel()
	j, _ := onReference{agent: "--stream", cases: []string{surface.CallsCase, surface.StartsCase}}.judge(t)
	j.wantVerdict(t, result.NoChange)
	j, _ = onReference{agent: `--refuse "Not today."`, cases: []string{surface.CallsCase, surface.StartsCase}}.judge(t)
	j.wantVerdict(t, result.Inconclusive)
	wantText(t, j.Reason, "tools worked")
}
