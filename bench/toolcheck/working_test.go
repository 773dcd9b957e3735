package toolcheck

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface"
	"github.com/benchbot/benchbot/internal/testing/uncontainable"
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

// unmarked takes the hints away, so that only a contained call is made up.
func unmarked(s *spec) {
	for i := range s.Tools {
		s.Tools[i].Declaration = strings.Replace(s.Tools[i].Declaration, "annotations", "_meta", 1)
	}
}

// workingCase is a comparison whose verdict depends on whether a tool works.
type workingCase struct {
	base, head spec
	keys       string
	passes     bool
}

const addScript = "scripts: {id: add, calls: {tool: add_item, arguments: {name: hat}}}"

// check wants a pass, or a doubt that offers the remedy, of pairs and of labels.
func (c workingCase) check(t *testing.T, remedy string) {
	t.Helper()
	compared := comparison{base: c.base, head: c.head, keys: c.keys, cases: []string{surface.StartsCase, surface.CallsCase}}
	for _, j := range []judged{compared.judge(t), compared.judgeAsLabels(t)} {
		if c.passes {
			j.wantVerdict(t, result.NoChange)
			continue
		}
		j.wantVerdict(t, result.Inconclusive)
		wantText(t, j.Reason, "0 of 3 tools worked", remedy, "toolcheck.scripts", "skip: [calls/*]")
	}
}

func TestARunPassesOnlyIfAToolWorksOnHead(t *testing.T) {
	t.Parallel()
	inWords := answering(`{"content": [], "structuredContent": {"count": 0, "result": "Error: 401 Unauthorized"}}`)
	for name, c := range map[string]workingCase{
		"every tool throws":      {base: shop(answering(thrown)), head: shop(answering(thrown))},
		"every tool says so":     {base: shop(inWords), head: shop(inWords), keys: addScript},
		"every tool is silent":   {base: shop(answering(nothing)), head: shop(answering(nothing))},
		"a script may be silent": {base: shop(answering(nothing)), head: shop(answering(nothing)), keys: addScript, passes: true},
		"every tool is skipped":  {base: shop(), head: shop(), keys: "skip: [calls/add_item, calls/get_item, calls/count_items]"},
		"head is mended":         {base: shop(answering(thrown)), head: shop(), passes: true},
		"a generated call works": {base: shop(unmarked), head: shop(unmarked), passes: true},
		"the case is skipped":    {base: shop(answering(thrown)), head: shop(answering(thrown)), keys: "skip: interface/calls"},
		"the interface will do":  {base: shop(unmarked), head: shop(unmarked), keys: "skip: calls/*", passes: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.check(t, "toolcheck.values")
		})
	}
}

func TestWithNoContainmentOnlyAHarmlessToolOrAScriptCanWork(t *testing.T) {
	t.Parallel()
	uncontainable.Run(t, func(t *testing.T) {
		for name, c := range map[string]workingCase{
			"a harmless tool works":   {base: shop(), head: shop(), passes: true},
			"no tool may be called":   {base: shop(unmarked), head: shop(unmarked)},
			"only base's were called": {base: shop(), head: shop(unmarked)},
			"the script is skipped":   {base: shop(unmarked), head: shop(unmarked), keys: "skip: script/*, " + addScript},
			"a script works":          {base: shop(unmarked), head: shop(unmarked), keys: addScript, passes: true},
		} {
			t.Run(name, func(t *testing.T) { c.check(t, "can be contained") })
		}
	})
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
