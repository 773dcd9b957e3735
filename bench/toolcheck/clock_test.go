package toolcheck

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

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
			c := comparison{base: converting(now), head: converting(now.Add(time.Hour)), cases: []string{scriptPrefix}}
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

// labelAt is one trial of a label whose only call gave that text.
func labelAt(moment time.Time, text string) *result.Trial {
	return &result.Trial{
		Checks:     []result.Check{{Name: "call 1 " + isSame, Passed: true, Step: new(0)}},
		Transcript: &result.Transcript{Steps: []result.Step{{Tool: "now", Text: text}}},
		Stored:     plainjson.Text(record{Ran: volatile.Span{Began: moment.Unix(), Ended: moment.Unix() + 1}}),
	}
}

func labelsAgree(t rapid.TB, base, head *result.Trial) bool {
	id := result.CellID{Suite: suiteName, Case: "script/now"}
	if err := Definition.CompareLabels(result.Run{}, id, []*result.Trial{base}, []*result.Trial{head}); err != nil {
		t.Fatal(err)
	}
	return head.Checks[0].Passed
}

func TestAClockIsTheSameInTwoLabelsAndAnotherHourIsNot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", 15*60*rapid.IntRange(-48, 56).Draw(t, "quarters"))
		first := time.Unix(rapid.Int64Range(1_700_000_000, 1_900_000_000).Draw(t, "first"), 0).In(zone)
		second := first.Add(time.Second * time.Duration(rapid.IntRange(-40*86400, 40*86400).Draw(t, "seconds later")))
		layout := rapid.SampledFrom([]string{
			time.RFC3339, time.DateOnly, time.TimeOnly, "Monday 15:04", "2006-01-02 15:04:00", "2006-01-02T09:00",
		}).Draw(t, "layout")
		if !labelsAgree(t, labelAt(first, first.Format(layout)), labelAt(second, second.Format(layout))) {
			t.Fatal("the clock counts as a change")
		}
		wrong := second.Add(time.Hour).Format(time.RFC3339)
		if second.Add(time.Hour).Sub(first)%(24*time.Hour) != 0 && labelsAgree(t, labelAt(first, first.Format(time.RFC3339)), labelAt(second, wrong)) {
			t.Fatal("the hour is hidden")
		}
	})
}

func TestAStoredLabelsPlaceholdersMatchAnyTime(t *testing.T) {
	stored := func() *result.Trial {
		trial := labelAt(time.Time{}, `2 notes at $NOW+09:00, 1000000000001, in log-$ID2 and $ID3, since 1999-01-01`)
		trial.Stored = ""
		return trial
	}
	fresh := func(year string) *result.Trial {
		return labelAt(time.Now(), `2 notes at 2027-01-02T10:00:00+09:00, 1798848000000, in log-1798848000001 and $ID1, since `+year+"-01-01")
	}
	if !labelsAgree(t, stored(), fresh("1999")) || !labelsAgree(t, fresh("1999"), stored()) {
		t.Error("a placeholder differs from a time")
	}
	if labelsAgree(t, stored(), fresh("1998")) {
		t.Error("a date that was stored as it is has changed unseen")
	}
}
