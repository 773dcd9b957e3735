package facts

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/lazy"
)

// This file notes the facts of one side's requests.

// requests notes the facts of a step's requests, and keeps their snapshot.
func (o *observer) requests(step scene.Step, got *reading, exchanges []upstream.Exchange) {
	isDoubtful := step.MayRefuse || step.MustRefuse || !o.side.Form(step.Tool).Takes(live.Decode[any](got.Call.Arguments))
	if len(exchanges) == 0 && (isDoubtful || !got.Failed() && step.Web.OnlyReads && step.Number > 1) { // a cache may spare one
		return
	}
	if !isDoubtful {
		o.note(sends, "", len(exchanges) > 0)
	}
	if len(exchanges) == 0 || step.MustRefuse {
		return
	}
	var values []string
	for _, exchange := range exchanges {
		sent := o.snapshotOf(step, got, exchange)
		if objection, known := o.side.Objection(exchange.Request); known {
			sent.Objection = live.Brief(o.side.Mask.Hide(objection))
			o.note(allowed, "", objection == "" && !o.isBroken(allowed))
		}
		o.row.Sent, values = append(o.row.Sent, sent), append(values, plainValues(exchange)...)
	}
	all := strings.Join(values, "\n")
	o.note(plainSent, "", !slices.ContainsFunc(values, sentDebris().MatchString))
	for name, text := range textsOf(step.Arguments) {
		for _, word := range planted.WordsIn(text) {
			subject := fmt.Sprintf("the %s %q", name, word)
			isSent := strings.Contains(strings.ToLower(all), word)
			o.note(carries, subject, isSent)
			if isSent && text != word {
				o.note(intact, subject, strings.Contains(all, text))
			}
		}
	}
	if usual := o.readings[step.Web.Usual]; usual != nil && len(usual.Exchanges) > 0 && o.side.Form(step.Tool).Properties[step.Web.Varied] != nil {
		o.heeding(step, got, usual)
	}
}

var sentDebris = lazy.Pattern(`^(undefined|None|NaN|Invalid Date|<nil>)$|\[object \w+\]|\bundefined\b|%!\w?\(|<[^<>]+ at 0x[0-9a-f]+>`)

// heeding notes whether an argument changes a request, or the result by more than its echo.
func (o *observer) heeding(step scene.Step, got, usual *reading) {
	earlier := *o.scene.Step(step.Web.Usual)
	var before []Sent
	for _, exchange := range step.Web.Foreground(usual.Exchanges) {
		before = append(before, o.snapshotOf(earlier, usual, exchange))
	}
	isSame := slices.EqualFunc(before, o.row.Sent, func(a, b Sent) bool { return a.Address == b.Address && maps.Equal(a.Fields, b.Fields) })
	_, echoes := differingArguments(got.Call.Arguments, usual.Call.Arguments)
	if len(echoes) == 0 {
		return
	}
	// Beside the same values of the replies, a word or two more is a remark on the argument, which may go.
	isSame = isSame && slices.Equal(got.foundWords(usual), usual.foundWords(got)) && got.Failed() == usual.Failed()
	mine, theirs := got.wordsBeside(echoes), usual.wordsBeside(echoes)
	const remark = 3 // words
	if isSame && !slices.Equal(mine, theirs) && max(len(mine)-len(theirs), len(theirs)-len(mine)) <= remark {
		return
	}
	o.note(heeds, step.Web.Varied, !isSame || !slices.Equal(mine, theirs), step.Web.Usual)
}

// textsOf yields each text in a call's arguments, with the name of its member.
func textsOf(arguments map[string]any) func(func(name, text string) bool) {
	return func(yield func(name, text string) bool) {
		walk("", arguments, func(name string, value any) {
			if text, isText := value.(string); isText {
				yield(name, text)
			}
		})
	}
}

func walk(name string, value any, visit func(name string, value any)) {
	visit(name, value)
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			walk(key, member, visit)
		}
	case []any:
		for _, item := range value {
			walk(name, item, visit)
		}
	}
}

// plainValues gives the parts of a request's path, its headers and its fields as a server would read them.
func plainValues(exchange upstream.Exchange) (values []string) {
	for part := range strings.SplitSeq(exchange.Path, "/") {
		text, _ := url.PathUnescape(part) // the stand-in has escaped it
		values = append(values, text)
	}
	for _, field := range exchange.Fields() {
		values = append(values, field.Name, textOf(field.Value))
	}
	return slices.Concat(values, exchange.Headers(), []string{exchange.Host})
}

// textOf unquotes a JSON string, and leaves any other JSON as it is.
func textOf(value string) string {
	if strings.HasPrefix(value, `"`) {
		return live.Decode[string](value)
	}
	return value
}
