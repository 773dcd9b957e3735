package sequence

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

const day = 24 * 60 * 60

// labelAt is one trial of a label whose only call gave that text.
func labelAt(moment time.Time, text string) *result.Trial {
	return &result.Trial{
		Checks:     []result.Check{{Name: nameAt(0, isSame.Name), Passed: true, Step: new(0)}},
		Transcript: &result.Transcript{Steps: []result.Step{{Tool: "now", Text: text}}},
		Ran:        result.Span{Began: moment.Unix(), Ended: moment.Unix() + 1},
	}
}

func labelsAgree(t rapid.TB, base, head *result.Trial) bool {
	if err := Decide(check.Sides{Base: []*result.Trial{base}, Head: []*result.Trial{head}}); err != nil {
		t.Fatal(err)
	}
	return head.Checks[0].Passed
}

func TestAClockIsTheSameInTwoLabelsAndAnotherHourIsNot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", 15*60*rapid.IntRange(-48, 56).Draw(t, "quarters"))
		first := time.Unix(rapid.Int64Range(1_700_000_000, 1_900_000_000).Draw(t, "first"), 0).In(zone)
		second := first.Add(time.Second * time.Duration(rapid.IntRange(-40*day, 40*day).Draw(t, "seconds later")))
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
		trial.Ran = result.Span{}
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
			if err := Decide(check.Sides{Base: base, Head: head, Volatile: patterns}); err != nil {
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
