package check_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

var (
	group    = &check.Group{Title: "Test"}
	answers  = group.Declare(check.Check{Name: "answers", Kind: check.Required})
	stores   = group.Declare(check.Check{Name: "stores", Kind: check.Optional})
	numbers  = group.Declare(check.Check{Name: "numbers", Kind: check.Choice})
	quiet    = group.Declare(check.Check{Name: "quiet", Kind: check.Required, OnlyWhenFailed: true})
	recalled = group.Declare(check.Check{Name: "recalled"}).ByBreak()

	rules = check.Rules{Checks: check.Groups{group}, Score: "score"}
)

func trialOf(looks ...result.Check) *result.Trial {
	var list check.List
	for _, look := range looks {
		list.Add(look)
	}
	return &result.Trial{Checks: list}
}

func compare(t rapid.TB, rules check.Rules, base, head *result.Trial) {
	t.Helper()
	if err := check.Compare(rules, check.Sides{Base: []*result.Trial{base}, Head: []*result.Trial{head}}); err != nil {
		t.Fatal(err)
	}
}

// outcomes gives each check as "name" if it passed, and as "name: detail" if not.
func outcomes(trial *result.Trial) (texts []string) {
	for _, outcome := range check.List(trial.Checks).Unexcused() {
		text := outcome.Name
		if !outcome.Passed {
			text += ": " + outcome.Detail
		}
		texts = append(texts, text)
	}
	return texts
}

func TestACheckFailsIfAnyLookDoesAndKeepsEachBreak(t *testing.T) {
	var list check.List
	list.Expect(answers, true, "unused")
	list.Expect(answers, false, "call %d hangs", 1)
	list.Expect(answers, true, "unused")
	list.Expect(answers, false, "call %d hangs", 3)
	got := list.Find(answers)
	if len(list) != 1 || got.Detail != "call 1 hangs" || !slices.Equal(got.AllBreaks(), []string{"call 1 hangs", "call 3 hangs"}) {
		t.Errorf("got %+v", list)
	}
	if list.Passed(answers) || list.Passed(stores) || list.AllPass() {
		t.Error("a check that failed, or was not made, counts as passed")
	}
}

func TestChoicesCountInNoScore(t *testing.T) {
	for _, choice := range []result.Check{numbers.Outcome(""), numbers.Outcome("none")} {
		if got := (check.List{answers.Outcome(""), stores.Outcome("lost"), choice}).Score(); got != 0.5 {
			t.Errorf("with %+v the score is %v", choice, got)
		}
		if got := (check.List{choice}).Score(); got != 1 {
			t.Errorf("%+v alone scores %v", choice, got)
		}
	}
}

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct {
		base, head         *result.Trial
		wantBase, wantHead []string
	}{
		"a required check that both fail stays, as a known gap": {
			base: trialOf(answers.Outcome("hangs")), head: trialOf(answers.Outcome("dies")),
			wantBase: []string{"answers: hangs"}, wantHead: []string{"answers: dies"},
		},
		"what neither does and neither need do is excused": {
			base: trialOf(stores.Outcome("no"), numbers.Outcome("no")), head: trialOf(stores.Outcome("no"), numbers.Outcome("no")),
		},
		"a check that only one side made is dropped": {
			base: trialOf(answers.Outcome("")), head: trialOf(answers.Outcome(""), stores.Outcome("no")),
			wantBase: []string{"answers"}, wantHead: []string{"answers"},
		},
		"a check that is made only when it fails has passed on the other side": {
			base: trialOf(answers.Outcome("")), head: trialOf(answers.Outcome(""), quiet.Outcome("prints")),
			wantBase: []string{"answers", "quiet"}, wantHead: []string{"answers", "quiet: prints"},
		},
		"a break that both have hides no new one": {
			base: trialOf(recalled.Outcome("a")), head: trialOf(recalled.Outcome("a"), recalled.Outcome("b")),
			wantBase: []string{"recalled"}, wantHead: []string{"recalled: b"},
		},
		"a side that crashed leaves the other's checks alone": {
			base: trialOf(stores.Outcome("no")), head: &result.Trial{Error: "died"},
			wantBase: []string{"stores: no"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			compare(t, rules, c.base, c.head)
			if !slices.Equal(outcomes(c.base), c.wantBase) || !slices.Equal(outcomes(c.head), c.wantHead) {
				t.Errorf("base has %q and head has %q", outcomes(c.base), outcomes(c.head))
			}
		})
	}
}

func TestAnExcusedCheckStaysAFailureForTheJudgeAndLowersNoScore(t *testing.T) {
	base, head := trialOf(answers.Outcome(""), stores.Outcome("no")), trialOf(answers.Outcome(""), stores.Outcome("no"))
	compare(t, rules, base, head)
	if outcome := check.List(head.Checks).Find(stores); outcome == nil || outcome.Passed || head.Values["score"] != 1 {
		t.Errorf("got %+v, with %v", head.Checks, head.Values)
	}
}

func TestAnErrorFromDecideIsReturned(t *testing.T) {
	failing := rules
	failing.Decide = func(check.Sides) error { return errors.ErrUnsupported }
	err := check.Compare(failing, check.Sides{Base: []*result.Trial{{}}, Head: []*result.Trial{{}}})
	if !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

var anyLooks = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) result.Check {
	declared := rapid.SampledFrom([]check.Check{answers, answers.As(check.Choice), stores, numbers, quiet, recalled}).Draw(t, "check")
	return declared.Outcome(rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "problem"))
}), 1, 8)

func TestTheSidesAreTreatedAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, second := anyLooks.Draw(t, "first"), anyLooks.Draw(t, "second")
		asBase, asHead := trialOf(first...), trialOf(first...)
		compare(t, rules, asBase, trialOf(second...))
		compare(t, rules, trialOf(second...), asHead)
		if diff := cmp.Diff(asBase, asHead); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestAStoredSideComparesAgainAsIfItWereFresh(t *testing.T) {
	marking := rules
	marking.Decide = func(sides check.Sides) error {
		head := sides.Head[0]
		head.Flags = append(head.Flags, result.Flag{Code: result.Listed, Message: sides.Base[0].Checks[0].Name})
		return nil
	}
	rapid.Check(t, func(t *rapid.T) {
		looks, earlier, later := anyLooks.Draw(t, "head"), anyLooks.Draw(t, "earlier"), anyLooks.Draw(t, "later")
		used, stored := trialOf(looks...), new(result.Trial)
		compare(t, marking, trialOf(earlier...), used)
		data, _ := json.Marshal(used)
		if err := json.Unmarshal(data, stored); err != nil {
			t.Fatal(err)
		}
		fresh := trialOf(looks...)
		compare(t, marking, trialOf(later...), stored)
		compare(t, marking, trialOf(later...), fresh)
		if diff := cmp.Diff(fresh, stored); diff != "" {
			t.Fatal(diff)
		}
	})
}
