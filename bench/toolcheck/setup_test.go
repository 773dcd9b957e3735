package toolcheck

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
)

func TestSetupRunsOnceInEachFreshWorkspace(t *testing.T) {
	t.Parallel()
	server := spec{}
	withCommand("show_stock", `test "$(cat stock.txt)" = hat && echo one hat`)(&server)
	c := comparison{base: server, head: server, files: map[string]string{"evals/stock.txt": "hat"}}
	c.keys = `setup: 'cat "$REV/evals/stock.txt" >>stock.txt', scripts: [
		{id: plain, calls: [{tool: show_stock}, {tool: show_stock, when: after_restart}]},
		{id: upgraded, calls: [{tool: show_stock}, {tool: show_stock, when: after_upgrade}]},
		{id: contained, contained: true, calls: [{tool: show_stock}]}]`
	c.cases = []string{sequence.Prefix, calls.Prefix}
	j := c.judge(t)
	j.wantVerdict(t, result.NoChange)
	if reach := j.reachOf(t, "show_stock"); reach.Calls <= 5 || reach.Worked != reach.Calls {
		t.Errorf("the scripts' five calls and the generated ones gave %+v", reach)
	}
}

func TestASetupThatFailsIsNamedWithItsOutput(t *testing.T) {
	t.Parallel()
	c := comparison{base: shop(), head: shop(), keys: "setup: 'echo no schema >&2; exit 4'"}
	const want = `toolcheck.setup failed: it exited 4, and its stderr had "no schema"`
	if _, err := c.open(t); err == nil || !strings.Contains(err.Error(), "base: "+want) {
		t.Errorf("on both sides, it gives %v", err)
	}
	c.keys = `setup: 'case "$REV" in */head) echo no schema >&2; exit 4 ;; esac'`
	c.wantBroken(t, map[string]string{"interface/starts": want})
}

func TestAKeyOfValuesThatMatchesNothingIsNamed(t *testing.T) {
	t.Parallel()
	// Only base has size, and key is an argument of a list's items.
	c := comparison{base: shop(), head: shop(redeclare(addItem, `"size"`, `"width"`)), cases: []string{calls.Prefix}}
	c.keys = `skip: [calls/add_item, calls/count_items, calls/get_itme],
		values: {id: [7], add_item.name: [hat], size: [small], add_item.key: [k], namme: [hat], get_itme.id: [7], get_item: {id: 7}}`
	got := judged{Report: &result.Report{Flags: c.mustOpen(t).run.Flags}}.runFlag(result.MatchesNothing)
	want := `toolcheck.values: "get_item" matches no argument or tool.argument; give each argument a key of its own, as in "get_item.id". ` +
		`toolcheck.values: "get_itme.id" matches no argument or tool.argument; did you mean "get_item.id"? ` +
		`toolcheck.values: "namme" matches no argument or tool.argument; did you mean "name"? ` +
		`toolcheck.skip: "calls/get_itme" matches no tool; did you mean "calls/get_item"?`
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
