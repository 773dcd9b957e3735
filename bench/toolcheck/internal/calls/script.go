package calls

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/conditions"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/secrets"
)

var notInID = lazy.Pattern(`[^a-z0-9]+`)

// script prints the faults as entries of the config's scripts.
func (c *toolCase) script(faults []*fault) string {
	var text strings.Builder
	for _, f := range faults {
		id := notInID().ReplaceAllString(strings.ToLower(c.tool+" "+f.Key.Check().Name), "-")
		id = strings.Trim(id, "-")
		for slices.ContainsFunc(c.sides[len(c.sides)-1].Config.Scripts, func(kept toolcheckconfig.Script) bool { return kept.ID == id }) {
			id += "-again"
		}
		fmt.Fprintf(&text, "- id: %s\n", id)
		if c.uncontained == nil {
			text.WriteString("  contained: true\n")
		}
		text.WriteString("  calls:\n")
		expects := f.expectations()
		for _, step := range f.scene.Steps {
			fmt.Fprintf(&text, "    - tool: %s\n", flow(step.Tool))
			if step.When != "" {
				fmt.Fprintf(&text, "      when: %s\n", step.When)
			}
			fmt.Fprintf(&text, "      arguments: %s\n", renumbered(flow(step.Arguments), f.scene))
			for i, reply := range f.repliesUsed(step) {
				if i == 0 {
					text.WriteString("      replies:\n")
				}
				fmt.Fprintf(&text, "        - %s\n", flow(reply))
			}
			if expect := expects[step.Number]; len(expect) > 0 {
				fmt.Fprintf(&text, "      expect: %s\n", flow(expect))
			}
		}
	}
	return text.String()
}

// repliesUsed leaves out those of a step's replies that neither side asked for.
func (f *fault) repliesUsed(step scene.Step) []upstream.Reply {
	var asked []string
	for _, made := range f.shows {
		for _, exchange := range made.takes[0][step.Number].Exchanges {
			asked = append(asked, flow(exchange.Reply))
		}
	}
	return slices.DeleteFunc(slices.Clone(step.Replies), func(reply upstream.Reply) bool { return !slices.Contains(asked, flow(reply)) })
}

// flow gives a value as JSON, which YAML reads too. It escapes what a report would otherwise alter.
func flow(value any) string {
	text, _ := json.Marshal(value) // it was JSON before
	return strings.NewReplacer("##[", `#\u0023[`, "\x7f", `\u007f`).Replace(string(text))
}

// renumbered has references count the steps that are left of the scene.
func renumbered(text string, s scene.Scene) string {
	return toolcheckconfig.ReplaceReferences(text, func(r toolcheckconfig.Reference) string {
		r.Call = 1 + slices.IndexFunc(s.Steps, func(step scene.Step) bool { return step.Number == r.Call })
		return r.String()
	})
}

// expectation is a call's `expect`, by key.
type expectation map[string]any

// expectations gives, by step, what the sound side meets and the faulty one does not.
func (f *fault) expectations() map[int]expectation {
	faulty := f.shows[len(f.shows)-1].takes[0]
	if len(f.shows) == 1 {
		return map[int]expectation{f.Row.Step: f.expectationAlone()}
	}
	sound := f.shows[0].takes[0]
	expects := map[int]expectation{}
	isTold := false
	for _, step := range f.scene.Steps {
		want, got := sound[step.Number].Reply, faulty[step.Number]
		if want.IsError {
			expects[step.Number] = expectation{"error": true}
		}
		isTold = isTold || want.IsError != got.Reply.IsError || got.Reply.Lost() || got.Unbound != "" || got.Reply.Invalid+got.Reply.Stray != ""
	}
	if told, found := f.conditionOnRequests(sound[f.Row.Step], faulty[f.Row.Step]); found {
		expects[f.Row.Step] = told.addedTo(expects[f.Row.Step])
		return expects
	}
	if isTold {
		return expects
	}
	// The step with the break is the likeliest to tell. One of several pages may have to do.
	steps := slices.Concat([]scene.Step{*f.scene.Step(f.Row.Step)}, f.scene.Steps)
	for _, candidate := range append(f.conditions(), condition{"same", ""}) {
		for _, step := range steps {
			want, got := sound[step.Number].Reply.Text, faulty[step.Number].Reply.Text
			if (step.Reads || step.Number == f.Row.Step || !step.Writes) && candidate.tells(want, got) {
				expects[step.Number] = candidate.addedTo(expects[step.Number])
				return expects
			}
		}
	}
	expects[f.Row.Step] = condition{"same", ""}.addedTo(expects[f.Row.Step])
	return expects
}

// conditionOnRequests finds a text that only one side sends, for a fault in a request. It prefers one that the break names.
func (f *fault) conditionOnRequests(sound, faulty sequence.Played) (condition, bool) {
	if !f.Key.IsAboutRequest() {
		return condition{}, false
	}
	web := f.scene.Step(f.Row.Step).Web
	wanted := f.shows[0].mask.Hide(strings.Join(upstream.Lines(web.Foreground(sound.Exchanges)), "\n"))
	got := f.shows[1].mask.Hide(strings.Join(upstream.Lines(web.Foreground(faulty.Exchanges)), "\n"))
	var all []condition
	add := func(key string, snapshots []facts.Sent, own, other string) {
		for _, sent := range snapshots {
			for _, text := range sent.Texts() {
				if strings.Contains(own, text) && !strings.Contains(other, text) {
					all = append(all, condition{key, text})
				}
			}
		}
	}
	add("sends", f.Before.Sent, wanted, got)
	add("never_sends", f.Row.Sent, got, wanted)
	if len(all) == 0 {
		return condition{}, false
	}
	named := slices.IndexFunc(all, func(c condition) bool {
		name, _, _ := strings.Cut(c.text, "=")
		name, _, _ = strings.Cut(name, ": ")
		return strings.Contains(string(f.Key), name) || slices.ContainsFunc(planted.WordsIn(c.text), f.Key.Names)
	})
	return all[max(named, 0)], true
}

// expectationAlone is for a fault that no base can be set against.
func (f *fault) expectationAlone() expectation {
	step := f.scene.Step(f.Row.Step)
	if step.MustRefuse || step.Web != nil && step.Web.Failure != 0 {
		return expectation{"error": true}
	}
	for _, mark := range f.marks() {
		if !f.isAbout(mark) {
			continue
		}
		if text, isText := mark.Value.(string); isText && f.Key.IsAboutText() {
			return expectation{"contains": []string{text}}
		}
		return expectation{"not_matches": []string{mark.Word}}
	}
	return nil
}

func (f *fault) isAbout(mark *scene.Mark) bool {
	return mark.Word != "" && strings.Contains(string(f.Key), mark.Word)
}

func (f *fault) marks() (marks []*scene.Mark) {
	for _, step := range f.scene.Steps {
		marks = append(marks, step.Plants...)
		if step.Web == nil {
			continue
		}
		for _, given := range step.Web.Given {
			marks = append(marks, &scene.Mark{Name: given.Name, Value: given.Value, Word: given.Word})
		}
	}
	return marks
}

// condition is one key of an expectation, with its text.
type condition struct{ key, text string }

// conditions lists those that planted values suggest, starting with the value that the break is about.
func (f *fault) conditions() (all []condition) {
	marks := f.marks()
	if at := slices.IndexFunc(marks, f.isAbout); at >= 0 {
		marks[0], marks[at] = marks[at], marks[0]
	}
	for _, mark := range marks {
		if mark.Word == "" {
			value := regexp.QuoteMeta(fmt.Sprint(mark.Value))
			all = append(all, condition{"matches", `(?i)` + regexp.QuoteMeta(mark.Name) + `\W+` + value + `\b`})
			continue
		}
		all = append(all, condition{"contains", mark.Word}, condition{"not_matches", mark.Word})
		for line := range strings.SplitSeq(fmt.Sprint(mark.Value), "\n") {
			all = append(all, condition{"contains", line})
		}
	}
	return all
}

// tells reports whether the condition holds for the one result and not for the other.
func (c condition) tells(sound, faulty string) bool {
	if c.key == "same" {
		return sound != faulty
	}
	holds := func(text string) bool {
		want := map[string]conditions.Text{
			"contains": {Contains: []string{c.text}}, "matches": {Matches: []string{c.text}}, "not_matches": {NotMatches: []string{c.text}},
		}
		checks, err := conditions.CheckResult(want[c.key], "", text, secrets.Set{})
		return err == nil && checks.AllPass()
	}
	return holds(sound) && !holds(faulty)
}

func (c condition) addedTo(expect expectation) expectation {
	if expect == nil {
		expect = expectation{}
	}
	expect[c.key] = []string{c.text}
	if c.key == "same" {
		expect[c.key] = true
	}
	return expect
}
