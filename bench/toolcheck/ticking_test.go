package toolcheck

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
)

func TestARunningClockThatBecomesANumberIsNotTheSame(t *testing.T) {
	t.Parallel()
	// The server's $CLOCK has fractions of a second, so it differs in every run.
	c := comparison{base: shop(replying(getItem, textReply("$CLOCK"))), cases: []string{scriptPrefix}}
	c.keys = "scripts: {id: now, calls: {tool: get_item, arguments: {id: 1}, expect: {same: true}}}"
	c.head = c.base
	c.judge(t).wantVerdict(t, result.NoChange)
	c.head = shop(replying(getItem, textReply("$RANDOM")))
	c.judge(t).wantWorse(t, map[string]string{"script/now": "call 1 gives base's result"})
}

func TestAClockThatVariesOnEachSideStillTellsTheHour(t *testing.T) {
	inLayout := func(layout string) func(time.Time) string {
		return func(moment time.Time) string { return moment.UTC().Format(layout) }
	}
	spellings := []func(time.Time) string{
		func(moment time.Time) string { return fmt.Sprint(moment.UnixMilli()) },
		func(moment time.Time) string { return fmt.Sprint(moment.Unix()) },
		inLayout("2006-01-02T15:04:05.000000"), inLayout("2006-01-02T15:04:05.000Z"), inLayout("15:04:05.000"),
	}
	rapid.Check(t, func(t *rapid.T) {
		now := time.UnixMilli(rapid.Int64Range(1_700_000_000_000, 1_900_000_000_000).Draw(t, "now"))
		twice := func(spell func(time.Time) string, ahead ...time.Duration) (trials []*result.Trial) {
			for i := range 2 {
				now = now.Add(time.Millisecond * time.Duration(rapid.IntRange(1001, 500_000).Draw(t, "later")))
				trials = append(trials, labelAt(now, "at "+spell(now.Add(ahead[i%len(ahead)]))))
			}
			return trials
		}
		agree := func(base, head []*result.Trial, patterns ...string) bool {
			id := result.CellID{Suite: suiteName, Case: "script/now"}
			if err := Definition.CompareLabels(result.Run{Volatile: patterns}, id, base, head); err != nil {
				t.Fatal(err)
			}
			return head[0].Checks[0].Passed && head[1].Checks[0].Passed
		}
		spell := rapid.SampledFrom(spellings).Draw(t, "spelling")
		wrong := time.Hour * time.Duration(rapid.SampledFrom([]int{-1, 1, 25}).Draw(t, "hours"))
		switch {
		case !agree(twice(spell, 0), twice(spell, 0)):
			t.Fatal("the clock counts as a change")
		case !agree(twice(spell, 0, 10*time.Minute), twice(spell, wrong, 20*time.Minute)):
			t.Fatal("a time that follows no clock counts as a change")
		case !agree(twice(spell, 0), twice(spell, wrong), "at .*"):
			t.Fatal("a volatile pattern is ignored")
		case agree(twice(spell, 0), twice(spell, wrong)):
			t.Fatal("the hour is hidden")
		case agree(twice(spellings[0], 0), twice(spellings[1], 0)):
			t.Fatal("the unit is hidden")
		}
	})
}
