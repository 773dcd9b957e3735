package toolcheck

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/internal/check"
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
		base: base, head: head, keys: scripts, cases: []string{sequence.Prefix}, files: map[string]string{"evals/kept.txt": "kept"},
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
	c.cases = []string{"script/disk", "interface/stdout"}
	c.judge(t).wantWorse(t, map[string]string{"script/disk": `call of add_item, the server printed "saved"`})

	c = compareScripts(shop(), shop(func(s *spec) { s.Tools[getItem].Prints = "cache miss" }))
	c.cases = []string{"script/text", "interface/stdout"}
	c.wantBroken(t, map[string]string{"interface/stdout": "cache miss"})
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
	_, err := comparison{keys: "scripts: {id: s, workspace: nowhere, calls: {tool: t}}"}.open(t)
	if err == nil || !strings.Contains(err.Error(), `script s: workspace "nowhere" is not a folder`) {
		t.Error(err)
	}
}

func TestTheMiddleOfALongResultIsComparedUnlessItVaries(t *testing.T) {
	t.Parallel()
	around := func(middle string) spec {
		filler := strings.Repeat(strings.Repeat("x", 999)+`\n`, live.LongText/1000)
		return shop(replying(getItem, textReply(filler+middle+filler)))
	}
	c := comparison{base: around("a hat "), head: around("a  hat"), cases: []string{sequence.Prefix}}
	c.keys = "scripts: {id: long, calls: {tool: get_item, arguments: {id: 1}, expect: {same: true}}}"
	c.wantBroken(t, map[string]string{"script/long": "a  hat"})
	c.judgeAsLabels(t).wantWorse(t, map[string]string{"script/long": "changed in its middle"})
	c.base, c.head = around("$CLOCK"), around("$CLOCK")
	c.judge(t).wantVerdict(t, result.NoChange)
	c.judgeAsLabels(t).wantVerdict(t, result.NoChange)
}

func TestATimeThatMovesByAnHourIsNotTheSame(t *testing.T) {
	t.Parallel()
	now := time.Now()
	for name, spell := range map[string]func(time.Time) string{
		"date and time": func(moment time.Time) string { return moment.Format(time.RFC3339) },
		"milliseconds":  func(moment time.Time) string { return fmt.Sprint(moment.UnixMilli()) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The first tool tells the real time, in the same words.
			converting := func(moment time.Time) spec {
				return shop(replying(addItem, textReply("time: $CLOCK")), replying(getItem, textReply("time: "+spell(moment))))
			}
			c := comparison{base: converting(now), head: converting(now.Add(time.Hour)), cases: []string{sequence.Prefix}}
			c.keys = `scripts: {id: convert, calls: [{tool: add_item, arguments: {name: a}, expect: {same: true}},
				{tool: get_item, arguments: {id: 1}, expect: {same: true}}]}`
			for _, j := range []judged{c.judge(t), c.judgeAsLabels(t)} {
				j.wantWorse(t, map[string]string{"script/convert": "call 2 gives base's result"})
				if got := j.moved(result.Worse)["script/convert"]; len(got) > 200 {
					t.Errorf("the real clock counts too: %s", got)
				}
			}
		})
	}
}

func TestARunningClockThatBecomesANumberIsNotTheSame(t *testing.T) {
	t.Parallel()
	// The server's $CLOCK has fractions of a second, so it differs in every run.
	c := comparison{base: shop(replying(getItem, textReply("$CLOCK"))), cases: []string{sequence.Prefix}}
	c.keys = "scripts: {id: now, calls: {tool: get_item, arguments: {id: 1}, expect: {same: true}}}"
	c.head = c.base
	c.judge(t).wantVerdict(t, result.NoChange)
	c.head = shop(replying(getItem, textReply("$RANDOM")))
	c.wantBroken(t, map[string]string{"script/now": "call 1 gives base's result"})
}

func TestAFixedTimeThatMovesByASecondIsNotTheSameInAPair(t *testing.T) {
	t.Parallel()
	c := comparison{base: shop(replying(getItem, textReply("00:01:29"))), head: shop(replying(getItem, textReply("00:01:30")))}
	c.keys, c.cases = "scripts: {id: length, calls: {tool: get_item, arguments: {id: 1}, expect: {same: true}}}", []string{sequence.Prefix}
	c.wantBroken(t, map[string]string{"script/length": "00:01:30"})
}

func TestWhatASideLearntStaysWithItsLaterTrials(t *testing.T) {
	t.Parallel()
	varying := shop(replying(getItem, textReply("took $RANDOM")))
	c := comparison{base: varying, head: varying, cases: []string{sequence.Prefix}}
	c.keys = "scripts: {id: get, calls: {tool: get_item, arguments: {id: 1}, expect: {same: true}}}"
	opened := c.mustOpen(t)
	cell := opened.run.Cells[0].CellID
	opened.pair(t, cell.Case, 1)
	base, head := opened.pair(t, cell.Case, 2)
	if calls := strings.Count(opened.log(t, result.Head), "call get_item"); calls != 3 {
		t.Errorf("two repetitions took %d calls", calls)
	}
	// With one trial a side, only what they store can tell that the number varies.
	must(t, Definition.CompareLabels(opened.run, cell, []*result.Trial{&base}, []*result.Trial{&head}))
	if !check.List(head.Checks).AllPass() {
		t.Errorf("head has %+v", head.Checks)
	}
}

func TestTwoLabelsAreNotListedAsChangedForTheirDates(t *testing.T) {
	t.Parallel()
	c := comparison{cases: []string{sequence.Prefix}, keys: "scripts: {id: today, calls: {tool: get_item, arguments: {id: 1}}}"}
	o := c.openLabel(t, shop(replying(getItem, textReply("2027-01-02"))))
	cell := o.run.Cells[0].CellID
	changedAfter := func(days int64) string {
		base, head := o.trials(t, cell.Case, 1, result.Head)[0], o.trials(t, cell.Case, 1, result.Head)[0]
		head.Transcript.Steps[0].Text = "2027-01-09"
		head.Ran.Began += days * 24 * 60 * 60
		head.Ran.Ended += days * 24 * 60 * 60
		pairs := []result.Pair{{Cell: cell, Rep: 1, Base: &base}, {Cell: cell, Rep: 1, Head: &head}}
		return judged{Report: bench.JudgeLabels(o.run, pairs)}.flagged(result.Changed)
	}
	if week, day := changedAfter(7), changedAfter(1); week != "" || day == "" {
		t.Errorf("a week later it says %q, and a day later %q", week, day)
	}
}

func TestAScriptCarriesEachSidesOwnID(t *testing.T) {
	t.Parallel()
	numbering := func(id string) spec {
		return shop(replying(addItem, textReply("Saved item "+id+".")), replying(getItem, textReply("$ARGUMENTS")))
	}
	c := comparison{base: numbering("41"), head: numbering("77"), cases: []string{sequence.Prefix}}
	c.keys = `scripts: {id: get, calls: [{tool: add_item, arguments: {name: hat}}, {tool: get_item, arguments: {id: "${call1.id}"}}]}`
	j := c.judge(t)
	j.wantVerdict(t, result.NoChange)
	wantText(t, j.logs[result.Base], `call get_item {"id":41}`)
	wantText(t, j.logs[result.Head], `call get_item {"id":77}`)

	c.head = shop(replying(addItem, textReply("Saved.")))
	c.wantBroken(t, map[string]string{"script/get": "the result of call 1 has nothing for ${call1.id}"})
}

// noting is a server whose tool adds its build's name and its process to a file in the workspace, and returns the file.
func noting(build string) spec {
	return shop(withCommand("note", "echo "+build+" $PPID >>notes && cat notes"))
}

func TestARestartKeepsTheWorkspaceAndAnUpgradeStartsFromBase(t *testing.T) {
	t.Parallel()
	for when, want := range map[string]struct {
		builds    string
		restarted bool
	}{
		"":                    {builds: "new new"},
		"when: at_once":       {builds: "new new"},
		"when: after_restart": {builds: "new new", restarted: true},
		"when: after_upgrade": {builds: "old new", restarted: true},
	} {
		c := comparison{base: noting("old"), head: noting("new"), keys: "scripts: {id: s, calls: [{tool: note}, {tool: note, " + when + "}]}"}
		_, head := c.mustOpen(t).pair(t, "script/s", 1)
		steps := head.Transcript.Steps
		notes := strings.Fields(max(steps[0].Text, steps[1].Text)) // of calls at once, either may be answered last
		if len(notes) != 4 || notes[0]+" "+notes[2] != want.builds || (notes[1] != notes[3]) != want.restarted {
			t.Errorf("with %q, head's notes are %q", when, notes)
		}
	}
}

func TestAHeadThatDoesNotStartOnBasesStateFailsOnlyTheUpgrade(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	c := comparison{keys: `scripts: [{id: upgrade, calls: [{tool: note}, {tool: note, when: after_upgrade}]},
		{id: restart, calls: [{tool: note}, {tool: note, when: after_restart}]}]`}
	c.checkOut(t, root, result.Base, noting("old"))
	c.checkOut(t, root, result.Head, noting("new"))
	refusing := c.startingAfter(`grep -qs old notes && exit 3`)
	o, _ := startOn(t, root, map[result.Side]string{result.Base: c.config(), result.Head: refusing}, func(id string) bool {
		return strings.HasPrefix(id, sequence.Prefix)
	})
	o.judge(t).wantWorse(t, map[string]string{"script/upgrade": "exited with code 3"})
}
