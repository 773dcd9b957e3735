package facts

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// This file judges what a call made of the API's replies.

func (o *observer) observeWeb(step scene.Step, got *reading) {
	web := step.Web
	exchanges := web.Foreground(got.Exchanges)
	o.row.When, o.row.isDoubtful = web.When, step.MayRefuse
	if web.NeedsToken && len(exchanges) > 0 {
		o.note(renews, "", slices.ContainsFunc(exchanges, func(e upstream.Exchange) bool { return upstream.IsTokenExchange(e.Request) }))
	}
	if web.Failure == 0 {
		o.requests(step, got, exchanges)
	}
	switch {
	case web.OnlyRequests && len(exchanges) > 0:
		return
	case web.Lacks && mayBeMalformed(web, got):
		if !got.Failed() {
			o.repliesShown(web, got, labelsOf(web, got))
		}
		return
	case web.Failure != 0:
		o.failure(step, got, exchanges)
	default:
		o.ending(step, got)
		delete(o.row.Facts, refused) // the API may be left to refuse it
	}
	if got.Reply.Lost() {
		return
	}
	o.cleanliness(got)
	if got.Failed() || step.MustRefuse || web.Failure != 0 {
		return
	}
	o.row.Size = len(got.Reply.Text)
	known := labelsOf(web, got)
	o.repliesShown(web, got, known)
	if !o.side.IsLabel { // whose figures may follow from the day, or from another reply
		o.row.Figures = figuresOf(web, got, known)
		o.addUnlabelled(step, got)
	}
	if plain := o.readings[web.Plain]; plain != nil && len(plain.Exchanges) > 0 && showsItem(o.scene.Step(web.Plain).Web, plain) {
		o.note(sifts, "", !showsItem(web, got), web.Plain)
	}
}

var bareKey = lazy.Pattern(`'\w+'\W*$`) // which is all that Python says of a missing one

// mayBeMalformed reports whether a reply that lacks a part tells nothing of whether the tool works. A reader that succeeds
// and shows nothing may have swallowed an error. And a tool may refuse, in its own words, a reply that has no records at all.
func mayBeMalformed(web *scene.Web, got *reading) bool {
	hasWords := slices.ContainsFunc(web.Given, func(given upstream.Given) bool { return given.Word != "" && given.IsInList })
	if !got.Failed() {
		return web.OnlyReads && hasWords && len(got.foundWords(got)) == 0
	}
	text := got.Reply.Text
	isCrash := got.Reply.Lost() || HasDebris(text) || looksUnhandled().MatchString(text) || bareKey().MatchString(text) || upstream.Complains(text)
	return web.LacksRecords && !isCrash
}

// showsItem reports whether a result has a word of any item in the replies' lists.
func showsItem(web *scene.Web, got *reading) bool {
	return slices.ContainsFunc(web.Given, func(given upstream.Given) bool { return given.IsInList && got.shows(given.Word) })
}

// failure notes what became of an error. A tool that asks again, or asks elsewhere, has not ignored it.
func (o *observer) failure(step scene.Step, got *reading, exchanges []upstream.Exchange) {
	web := step.Web
	at := slices.IndexFunc(exchanges, func(e upstream.Exchange) bool {
		return e.IsOwn && e.Reply.Times == 1 && (e.Reply.Status == web.Failure || e.Reply.HangUp)
	})
	o.note(survives, "", !got.Reply.Lost())
	if at < 0 || got.Reply.Lost() {
		return
	}
	failed, later := exchanges[at], exchanges[at+1:]
	again := slices.IndexFunc(later, func(e upstream.Exchange) bool { return e.Address() == failed.Address() })
	givesWord := slices.ContainsFunc(planted.WordsIn(plainjson.Text(failed.Reply.Body)), got.shows)
	if web.Failure == http.StatusOK { // the body has ordinary values too
		givesWord = slices.ContainsFunc(web.Given, func(given upstream.Given) bool { return got.shows(given.Word) })
	}
	givesStatus := web.Failure != http.StatusOK && slices.Contains(output.NumbersIn(got.Text()), web.Failure)
	isTold := got.Ending != mcp.Worked || givesWord || givesStatus
	if web.Failure == http.StatusTooManyRequests || web.Failure == http.StatusUnauthorized || web.OnlyReads && web.Failure >= 500 {
		o.note(recovers, "", again >= 0 && !got.Failed())
	}
	if again >= 0 {
		first, second := o.snapshotOf(step, got, failed), o.snapshotOf(step, got, later[again])
		o.note(resends, "", !slices.ContainsFunc(first.changesIn(second), func(key Key) bool { return !strings.Contains(string(key), upstream.HeaderPrefix) }))
		return
	}
	asksElsewhere := slices.ContainsFunc(later, func(e upstream.Exchange) bool { return !e.IsOwn })
	if !isTold && asksElsewhere {
		return
	}
	o.note(tells, "", isTold)
	if !isTold {
		return
	}
	o.note(marked, "", got.Reply.IsError)
	if web.Failure != scene.HangUp { // of which some clients say nothing
		o.note(explains, "", givesStatus || givesReason(step.Tool, got.Reply.Text))
	}
	if len(web.Given) > 0 && (web.Failure == http.StatusBadRequest || web.Failure == http.StatusOK) { // of any other status, the tool's own words will do
		o.note(passesOn, "", givesWord)
	}
	if web.Failure == http.StatusBadRequest && givesWord {
		known, numbers := labelsOf(web, got), output.NumbersIn(got.Text())
		for _, given := range web.Given {
			if !given.IsFiller {
				o.valueShown(got, given, numbers, known)
			}
		}
	}
}

// repliesShown looks for each value of the replies. Fields that we made up count only as a whole.
func (o *observer) repliesShown(web *scene.Web, got *reading, known labels) {
	numbers := output.NumbersIn(got.Text())
	showsFiller, hasFiller := false, false
	for _, given := range web.Given {
		switch {
		case given.IsFiller:
			hasFiller = true
		case !web.OnlyReads && !namesRecord(given.Name):
		default:
			o.valueShown(got, given, numbers, known)
		}
		showsFiller = showsFiller || got.shows(given.Word)
	}
	if hasFiller && web.OnlyReads {
		o.note(shown, "anything of the reply", showsFiller || len(got.foundWords(got)) > 0)
	}
}

// namesRecord reports whether a caller needs the field in order to find a record again.
func namesRecord(name string) bool {
	return output.IsID(name) || toolname.Has(name, "url", "link", "permalink", "number", "key", "ts")
}

func (o *observer) valueShown(got *reading, given upstream.Given, numbers []int, known labels) {
	text := fmt.Sprint(given.Value)
	subject := fmt.Sprintf("the reply's %s, %s", given.Path, phrase.Clip(plainjson.Text(given.Value), 40))
	number, isNumber := given.Value.(float64)
	switch {
	case given.Word != "":
		subject = fmt.Sprintf("the reply's %s, %q", given.Path, given.Word)
		o.note(shown, subject, got.shows(given.Word))
		if !got.shows(given.Word) {
			return
		}
		if strings.Contains(text, " ") {
			o.note(exact, subject, !slices.ContainsFunc(strings.Split(text, "\n"), got.lacksLine))
		}
		o.placement(known, given, subject)
	case isNumber && number >= 1e9:
		o.dayShown(got, subject, time.Unix(int64(number), 0).UTC().Format(time.DateOnly), got.Has(strconv.Itoa(int(number))))
	case isNumber && number >= 100:
		o.note(shown, subject, slices.Contains(numbers, int(number)))
	case startsAsDate().MatchString(text):
		o.dayShown(got, subject, text[:len(time.DateOnly)], false)
	case given.IsSpelledOut && upstream.IsTelling(given.Value):
		o.note(shown, subject, got.Has(text))
	}
}

// dayShown leaves it open where the result has only the year, which may be another layout or another day.
func (o *observer) dayShown(got *reading, subject, day string, isShown bool) {
	isShown = isShown || got.Has(day)
	if isShown || !got.Has(day[:len("2031")]) {
		o.note(shown, subject, isShown)
	}
}

var startsAsDate = lazy.Pattern(`^20\d\d-\d\d-\d\d`)

// labels has the names of the replies' fields, and the labels of a result by their values, all as stems.
type labels struct {
	ofReplies map[string]bool
	byValue   map[string][]string
}

func stemOf(name string) string { return strings.Join(toolname.Stems(name), " ") }

func labelsOf(web *scene.Web, got *reading) labels {
	found := labels{ofReplies: map[string]bool{}, byValue: map[string][]string{}}
	for _, name := range lists.Keys(web.Given, func(given upstream.Given) string { return given.Name }) {
		found.ofReplies[stemOf(name)] = true
	}
	for _, field := range got.fields {
		found.byValue[field.Value] = append(found.byValue[field.Value], stemOf(field.Label))
	}
	return found
}

// placement notes whether a value stands under its own name, where it stands under that of any field of the replies.
func (o *observer) placement(known labels, given upstream.Given, subject string) {
	over := known.byValue[fmt.Sprint(given.Value)]
	if slices.ContainsFunc(over, func(label string) bool { return known.ofReplies[label] }) {
		o.note(placed, subject, slices.Contains(over, stemOf(given.Name)))
	}
}
