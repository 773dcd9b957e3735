package toolcheck

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

const scripts = `scripts: [
  {id: text, calls: [{tool: get_item, arguments: {id: 1}, expect: {contains: hat, matches: '^a ', not_matches: cap}}]},
  {id: refusal, calls: [{tool: get_item, expect: {error: true}}]},
  {id: disk, workspace: evals, calls: [
    {tool: add_item, arguments: {name: $WORKSPACE/crème}, expect: {
      contains: $WORKSPACE/crème,
      files: {items.json: {contains: crème}, kept.txt: kept, backup.json: {exists: false}}}}]},
  {id: same, calls: [{tool: count_items, expect: {same: true}}]}]`

func compareScripts(base, head spec) comparison {
	return comparison{
		base: base, head: head, keys: scripts, cases: []string{scriptPrefix}, files: map[string]string{"evals/kept.txt": "kept"},
	}
}

func counting(count string) func(*spec) {
	return func(s *spec) {
		s.Tools[countItems].Reply = `{"content": [], "structuredContent": {"count": ` + count + `, "took": $RANDOM}}`
	}
}

func TestEachKindOfExpectationCanBreak(t *testing.T) {
	t.Parallel()
	head := shop(counting("3"), func(s *spec) {
		s.Tools[getItem].Reply, s.Tools[getItem].Invalid = textReply("the cap"), textReply("id?")
		s.Tools[addItem].Writes = "backup.json"
	})
	c := compareScripts(shop(counting("2")), head)
	for _, j := range []judged{c.judge(t), c.judgeAsLabels(t)} {
		j.wantWorse(t, map[string]string{
			"script/text":    `call 1 contains "hat": get_item returned "the cap"`,
			"script/refusal": `get_item returned "id?" as a success`,
			"script/disk":    "items.json is missing",
			"script/same":    `returned "{\"count\":2,\"took\":<varies>}" and now returns "{\"count\":3,`,
		})
		wantText(t, j.moved(result.Worse)["script/text"], `matches "^a "`, `does not match "cap"`)
		wantText(t, j.moved(result.Worse)["script/disk"], "backup.json is there")
	}
}

func TestUnchangedScriptsPassWhateverIsVolatile(t *testing.T) {
	t.Parallel()
	withClock := shop(counting(`2, "at": "$CLOCK"`))
	c := compareScripts(withClock, withClock)
	for _, j := range []judged{c.judge(t), c.judgeAsLabels(t)} {
		j.wantVerdict(t, result.NoChange)
		for _, cell := range j.Cells {
			if len(cell.Checks) > 0 {
				t.Errorf("%s fails %+v", cell.Case, cell.Checks)
			}
		}
	}
}

func TestOnlyAScriptShowsWhatAChangingToolPrints(t *testing.T) {
	t.Parallel()
	c := compareScripts(shop(), shop(func(s *spec) { s.Tools[addItem].Prints = "saved" }))
	c.judge(t).wantWorse(t, map[string]string{"script/disk": `call of add_item, the server printed "saved"`})

	c = compareScripts(shop(), shop(func(s *spec) { s.Tools[getItem].Prints = "cache miss" }))
	c.cases = []string{"script/text", "interface/stdout"}
	c.judge(t).wantWorse(t, map[string]string{"interface/stdout": "cache miss"})
}

func TestACrashCostsItsOwnScript(t *testing.T) {
	t.Parallel()
	j := compareScripts(shop(), shop(func(s *spec) { s.Tools[addItem].Crashes = true })).judge(t)
	j.wantWorse(t, map[string]string{"script/disk": "exited with code 7"})
}

func TestAScriptThatWorksOnNeitherSideIsNoPass(t *testing.T) {
	t.Parallel()
	j := comparison{base: shop(), head: shop(), keys: "scripts: {id: bare, calls: {tool: add_item}}"}.judge(t)
	j.wantVerdict(t, result.Inconclusive)
	wantText(t, j.flagged(result.Unseen), "no call of the script bare worked")
}

func TestAScriptsWorkspaceMustBeAFolder(t *testing.T) {
	_, _, err := comparison{keys: "scripts: {id: s, workspace: nowhere, calls: {tool: t}}"}.open(t)
	if err == nil || !strings.Contains(err.Error(), `script s: workspace "nowhere" is not a folder`) {
		t.Error(err)
	}
}

func TestTheMiddleOfALongResultIsComparedUnlessItVaries(t *testing.T) {
	t.Parallel()
	around := func(middle string) spec {
		filler := strings.Repeat(strings.Repeat("x", 999)+`\n`, longText/1000)
		return shop(replying(getItem, textReply(filler+middle+filler)))
	}
	c := comparison{base: around("a hat "), head: around("a  hat"), cases: []string{scriptPrefix}}
	c.keys = "scripts: {id: long, calls: {tool: get_item, arguments: {id: 1}, expect: {same: true}}}"
	c.judge(t).wantWorse(t, map[string]string{"script/long": "a  hat"})
	c.judgeAsLabels(t).wantWorse(t, map[string]string{"script/long": "changed in its middle"})
	c.base, c.head = around("$CLOCK"), around("$CLOCK")
	c.judge(t).wantVerdict(t, result.NoChange)
	c.judgeAsLabels(t).wantVerdict(t, result.NoChange)
}
