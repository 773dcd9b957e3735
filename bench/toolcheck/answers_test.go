package toolcheck

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/testing/uncontainable"
)

const (
	nothing = `{"content": []}`
	image   = `{"content": [{"type": "image", "mimeType": "image/png", "data": "AAAA"}]}`
)

func replying(tool int, reply string) func(*spec) {
	return func(s *spec) { s.Tools[tool].Reply = reply }
}

func TestACallThatWorkedAndNowFailsIsWorse(t *testing.T) {
	t.Parallel()
	throws, optionalID := replying(getItem, thrown), redeclare(getItem, `["id"]`, "[]")
	for name, c := range map[string]struct {
		base, head spec
		want       string // nothing, if the change is harmless
	}{
		"it throws":  {base: shop(), head: shop(throws), want: `get_item {"id":1} worked, and now fails with "boom"`},
		"it says so": {base: shop(), head: shop(replying(getItem, textReply("Error: boom"))), want: `now fails with "Error: boom"`},
		"its schema allows a call that it refuses": {
			base: shop(), head: shop(throws, optionalID), want: `get_item {}, the plainest call that head's schema allows, fails`,
		},
		"its validator wants what its schema does not": {
			base: shop(), head: shop(replying(getItem, textReply("Error: input validation error: id is required")), optionalID),
			want: "id is required",
		},
		"it now takes one of two arguments": {
			base: shop(), head: shop(replying(getItem, textReply("Error: give an id or a name")), optionalID),
		},
		"it returns nothing": {
			base: shop(), head: shop(replying(getItem, nothing)), want: `returned "a hat", and now returns nothing`,
		},
		"it returns an empty wrapper": {
			base: shop(), head: shop(replying(getItem, `{"content": [], "structuredContent": {"result": ""}}`)), want: "returns nothing",
		},
		"it returns an image":         {base: shop(), head: shop(replying(getItem, image))},
		"it returned nothing before":  {base: shop(replying(getItem, nothing)), head: shop()},
		"it is mended":                {base: shop(throws), head: shop()},
		"an argument became optional": {base: shop(), head: shop(optionalID)},
		"a refusal gained its mark":   {base: shop(replying(getItem, textReply("Item 1 was not found"))), head: shop(throws)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			compared := comparison{base: c.base, head: c.head, cases: []string{surface.CallsCase}}
			if c.want == "" {
				compared.judge(t).wantVerdict(t, result.NoChange)
			} else {
				compared.wantBroken(t, map[string]string{surface.CallsCase: c.want})
			}
		})
	}
}

func TestAScriptsCallThatNowFailsInWordsIsWorse(t *testing.T) {
	t.Parallel()
	sound, broken := shop(), shop(replying(addItem, textReply("Error: disk full")))
	c := comparison{base: sound, head: broken, cases: []string{sequence.Prefix}}
	c.keys = "scripts: {id: add, calls: {tool: add_item, arguments: {name: hat}, expect: {contains: [d]}}}"
	c.judge(t).wantWorse(t, map[string]string{"script/add": `add_item returned "Error: disk full"`})
	c.base, c.head = broken, sound
	c.judge(t).wantVerdict(t, result.NoChange)
}

func TestADroppedOutputSchemaIsWorseAndANewShapeIsListed(t *testing.T) {
	t.Parallel()
	dropped := redeclare(countItems, "outputSchema", "_meta")
	c := comparison{base: shop(), head: shop(dropped), cases: []string{"interface/outputs", surface.CallsCase}}
	c.wantBroken(t, map[string]string{"interface/outputs": "the output schema of count_items is gone"})

	c.base, c.head = shop(dropped), shop()
	c.judge(t).wantVerdict(t, result.NoChange)

	c.head = shop(dropped, replying(countItems, `{"content": [], "structuredContent": {"count": "2", "unit": "hats"}}`))
	j := c.judge(t)
	j.wantVerdict(t, result.NoChange)
	wantText(t, j.flagged(result.Listed), "count_items {} changed shape: count was a number and is now a text; unit is new")
}

func TestTypesThatReferToEachOtherHideNoLoss(t *testing.T) {
	t.Parallel()
	var links, types []string
	for i := range 30 {
		links = append(links, fmt.Sprintf(`"t%d": {"$ref": "#/$defs/T%d"}`, i, i))
	}
	for i := range 30 {
		types = append(types, fmt.Sprintf(`"T%d": {"type": "object", "title": "%d", "properties": {%s}}`, i, i, strings.Join(links, ",")))
	}
	with := func(arguments string) spec {
		return shop(offering(`{"name": "run_filter", "inputSchema": {"type": "object", "$defs": {` + strings.Join(types, ",") + `},
			"properties": {` + links[0] + arguments + `}}}`))
	}
	c := comparison{base: with(`, "limit": {}`), head: with(""), cases: []string{"interface/arguments"}}
	c.wantBroken(t, map[string]string{"interface/arguments": "the argument limit of run_filter is gone"})
}

func TestWhatCannotBeComparedIsADoubt(t *testing.T) {
	t.Parallel()
	head := shop(redeclare(addItem, `"required"`, `"dependentRequired": {"size": ["tags"]}, "required"`))
	c := comparison{base: shop(), head: head, cases: []string{"interface/required"}}
	for _, j := range []judged{c.judge(t), c.judgeAsLabels(t)} {
		j.wantVerdict(t, result.Inconclusive)
		wantText(t, j.Reason, `the input schema of add_item differs in its "dependentRequired"`)
	}
}

func TestAScriptsCallThatNowReturnsNothingIsWorse(t *testing.T) {
	t.Parallel()
	sound, silent := shop(), shop(replying(addItem, textReply(" ")))
	c := comparison{base: sound, head: silent, cases: []string{sequence.Prefix}}
	c.keys = "scripts: {id: add, calls: {tool: add_item, arguments: {name: hat}}}"
	c.judge(t).wantWorse(t, map[string]string{"script/add": "add_item returned nothing"})
	c.base, c.head = silent, sound
	c.judge(t).wantVerdict(t, result.NoChange)
}

func TestAToolThatIsNoLongerCalledIsADoubt(t *testing.T) {
	t.Parallel()
	uncontainable.Run(t, func(t *testing.T) {
		open := shop(redeclare(getItem, `, "openWorldHint": false`, ""))
		c := comparison{base: shop(), head: open, cases: []string{surface.CallsCase, calls.Prefix}}
		for _, j := range []judged{c.judge(t), c.judgeAsLabels(t)} {
			j.wantVerdict(t, result.Inconclusive)
			wantText(t, j.flagged(result.NotCompared), "get_item worked on base", "openWorldHint", "toolcheck.scripts", "calls/get_item")
		}
		for _, harmless := range []comparison{
			{base: shop(), head: open, keys: "scripts: {id: get, calls: {tool: get_item, arguments: {id: 1}}}"},
			{base: shop(), head: open, keys: "skip: calls/get_item"},
			{base: open, head: shop()},
			{base: shop(), head: shop(redeclare(getItem, "get_item", "get_thing"))}, // interface/tools reports that
		} {
			harmless.cases = []string{surface.CallsCase}
			harmless.judge(t).wantVerdict(t, result.NoChange)
		}
	})
}

func TestAToolThatLosesItsHintsIsNoDoubtWhereGeneratedCallsReachIt(t *testing.T) {
	t.Parallel()
	c := comparison{base: shop(), head: shop(redeclare(getItem, `, "openWorldHint": false`, "")), cases: []string{surface.CallsCase}}
	c.judge(t).wantVerdict(t, result.NoChange)
	c.judgeAsLabels(t).wantVerdict(t, result.NoChange)

	c.head.Tools[getItem].Reply, c.cases = thrown, []string{surface.CallsCase, "calls/get_item"}
	c.judge(t).wantWorse(t, map[string]string{"calls/get_item": "boom"})
}

func TestAnArgumentThatBaseAlwaysNeededMayBecomeRequired(t *testing.T) {
	t.Parallel()
	// Base's schema says that name is optional, and its code refuses a call without it.
	insisting := func(s *spec) {
		s.Tools[addItem].Runs = `case $ARGUMENTS in *'"name"'*) echo added ;; *) echo name is required; exit 1 ;; esac`
	}
	optional := redeclare(addItem, `["name"]`, "[]")
	c := comparison{base: shop(insisting, optional), head: shop(insisting), cases: []string{surface.RequiredCase}}
	j := c.judge(t)
	j.wantVerdict(t, result.NoChange)
	wantText(t, j.flagged(result.Listed), "name of add_item is newly required, and no call worked without it before")

	want := map[string]string{surface.RequiredCase: "name of add_item is newly required"}
	c.keys = "skip: calls/add_item"
	c.wantBroken(t, want)
	c.base, c.keys = shop(optional), ""
	c.wantBroken(t, want)
}

func TestAStoredLabelsCallOfAnOpenWorldToolIsNotMissed(t *testing.T) {
	base := &result.Trial{Stored: plainjson.Text(map[string]string{"web {}": `{"kind": "plain", "text": "a page"}`})}
	head := &result.Trial{Stored: plainjson.Text(map[string]string{"web": `{"kind": "none", "text": "it is open-world"}`})}
	id := result.CellID{Suite: suiteName, Case: surface.CallsCase}
	must(t, Definition.CompareLabels(result.Run{}, id, []*result.Trial{base}, []*result.Trial{head}))
	if len(head.Flags) > 0 || !head.Checks[0].Passed {
		t.Errorf("flags %v, checks %v", head.Flags, head.Checks)
	}
}
