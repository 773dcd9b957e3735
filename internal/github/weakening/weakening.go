// Package weakening finds where a pull request's config may check less than the one that it replaces.
//
// A change counts unless its key's weaker tag says that it checks as much or more. The package does no I/O:
// package workflow reads the commits, and the judge makes a case of each key that is found.
package weakening

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/suite"
)

// Version is a config as one commit has it.
type Version struct {
	config *config.Config
	files  map[string]string // the id of each of the commit's files, by path
	cases  []result.CellID   // with no variant
}

// NewVersion takes a config, and the id of each file of its commit by path. It refuses a config that could not be run.
func NewVersion(cfg *config.Config, files map[string]string) (Version, error) {
	planned, err := plan.Make(cfg, suite.Selection{}, 0)
	if err != nil {
		return Version{}, err
	}
	cases := lists.Keys(planned.Run.Cells, func(cell result.PlannedCell) result.CellID {
		return result.CellID{Suite: cell.Suite, Case: cell.Case}
	})
	return Version{config: cfg, files: files, cases: cases}, nil
}

// Find lists where head may check less than every one of the earlier versions, in the words for the first.
// Given the merge base and the target's tip, it thus leaves out what the target has changed since.
func Find(head Version, earlier ...Version) []result.Weakening {
	var changes []change
	for i, before := range earlier {
		found := between(before, head)
		if i == 0 {
			changes = found
		}
		changes = alsoIn(changes, found)
	}
	var weakenings []result.Weakening
	for _, same := range lists.GroupBy(changes, func(c change) string { return c.key }) {
		weakenings = append(weakenings, summarise(same))
	}
	return weakenings
}

// Lost is the weakening of a pull request that leaves no config to run. The sentence says why.
func Lost(sentence string) []result.Weakening {
	return []result.Weakening{summarise([]change{{key: "file", sentence: sentence}})}
}

// change is one thing that may check less.
type change struct {
	key      string // the first two levels of its path, which name its case
	place    string // its whole path, with the user's own names
	value    string // what is there now
	sentence string
}

func alsoIn(changes, others []change) []change {
	places := map[string]bool{}
	for _, other := range others {
		places[other.place] = true
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !places[c.place] })
}

// summarise words the changes under one key. Its size is bounded, since a plan passes between jobs in a variable.
func summarise(changes []change) result.Weakening {
	const mostSentences, mostBreaks = 5, 300
	weakening := result.Weakening{Key: changes[0].key}
	var sentences []string
	for _, c := range changes {
		sentences = append(sentences, c.sentence)
		weakening.Breaks = append(weakening.Breaks, result.Digest(c.place, c.value))
	}
	if len(sentences) > mostSentences {
		sentences = append(sentences[:mostSentences], fmt.Sprintf("and %d more", len(sentences)-mostSentences))
	}
	if len(changes) > mostBreaks {
		weakening.Breaks = result.Condense(weakening.Breaks)
	}
	weakening.Detail = strings.Join(sentences, "; ")
	return weakening
}

// between compares two versions. How head is built and started is part of the change under test,
// so what must stay is how base is: as the earlier config starts either its own code or its base.
func between(before, after Version) []change {
	compare := func(old, now result.Side) comparer {
		c := comparer{before: before, after: after}
		c.fields(path{}, reflect.ValueOf(*before.view(old, before)), reflect.ValueOf(*after.view(now, before)))
		return c
	}
	onBase := alsoIn(compare(result.Head, result.Base).changes, compare(result.Base, result.Base).changes)
	head := compare(result.Head, result.Head)
	for i, c := range onBase {
		if !slices.Contains(head.changes, c) {
			onBase[i].key, onBase[i].sentence = "base", "under `base`, "+c.sentence
		}
	}
	droppedOnHead := slices.DeleteFunc(head.changes, func(c change) bool {
		return c.value != "" || !slices.Contains(head.eitherSide, c.key)
	})
	return lists.Unique(slices.Concat(
		withoutShared(onBase), droppedOnHead, ownBuildForBase(before, after), lostCheckout(before, after), lostCases(before, after),
	))
}

// view returns what one side runs under. Providers count only as far as the models of the reference use them.
func (v Version) view(side result.Side, reference Version) *config.Config {
	cfg := v.config.ForSide(side)
	cfg.Providers = nil
	models := slices.DeleteFunc(reference.config.Models(), func(model string) bool { return model == result.Probe })
	if len(models) == 0 || cfg.Models() == nil {
		return cfg
	}
	name := reference.config.ModelProvider()
	provider, _ := v.config.ResolveProvider(name) // if it is gone, the suite's provider has changed
	used := map[string]config.Model{}
	for _, model := range models {
		used[model] = provider.Models[model]
	}
	provider.Models = used
	cfg.Providers = map[string]config.Provider{name: provider}
	return cfg
}

// withoutShared leaves out what a suite only takes from the one whose subject it shares.
func withoutShared(changes []change) []change {
	type placedValue struct{ place, value string }
	taken := map[placedValue]bool{}
	for _, sharer := range plan.ConfigFormat {
		if sharer.Shares == nil {
			continue
		}
		subjectKeys := sharer.SubjectKeys()
		for _, c := range changes {
			rest, isLenders := strings.CutPrefix(c.place, sharer.Shares.Key+".")
			key, _, _ := strings.Cut(rest, ".")
			if isLenders && slices.Contains(subjectKeys, key) {
				taken[placedValue{sharer.Key + "." + rest, c.value}] = true
			}
		}
	}
	return slices.DeleteFunc(changes, func(c change) bool { return taken[placedValue{c.place, c.value}] })
}

// ownBuildForBase finds a build that is for base alone, and is not the one that it had.
func ownBuildForBase(before, after Version) []change {
	build := after.config.ForSide(result.Base).Build
	known := []string{after.config.Build, before.config.Build, before.config.ForSide(result.Base).Build}
	if slices.Contains(known, build) {
		return nil
	}
	sentence := fmt.Sprintf("base alone is now built with %s, in place of %s", brief(build), brief(before.config.Build))
	return []change{{key: "base", place: "base.build", value: build, sentence: sentence}}
}

// lostCheckout finds a head that may no longer run its own code, whatever base does.
func lostCheckout(before, after Version) []change {
	if before.config.ForSide(result.Head).RevUnused() || !after.config.ForSide(result.Head).RevUnused() {
		return nil
	}
	const sentence = "a suite's command no longer names `$REV`, which is the code under test"
	return []change{{key: "command", place: "$REV", sentence: sentence}}
}

// lostCases asks the suites about each case that ran before.
func lostCases(before, after Version) (changes []change) {
	for _, owner := range plan.ConfigFormat {
		old, now := before.config.Suites[owner.Key], after.config.Suites[owner.Key]
		if owner.LostCase == nil || now == nil {
			continue
		}
		for _, id := range before.cases {
			if id.Suite != owner.Key {
				continue
			}
			if sentence := owner.LostCase(old, now, id.Case, slices.Contains(after.cases, id)); sentence != "" {
				changes = append(changes, change{key: owner.Key + ".cases", place: id.String(), sentence: sentence})
			}
		}
	}
	return changes
}
