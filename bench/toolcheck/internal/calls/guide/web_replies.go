package guide

import (
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/phrase"
)

// This file writes the scenes that vary the API's replies.

// sift is under for replies by which a reader may pass over records. A plain call follows, to show that it does.
func (w *webWriter) sift(when string, how upstream.Filling) *scene.Step {
	b, r := w.under(when, how)
	if !w.op.writes() && w.op.web.last().HasList() {
		_, plain := b.remote(w.op, w.op.least(), "", upstream.Filling{Salt: "plain"})
		plain.Web.Given, b.step(r).Web.Plain = plain.Web.Given[:min(len(plain.Web.Given), maxGivenAgain)], plain.Number
	}
	return b.step(r)
}

// values varies the values in the replies.
func (w *webWriter) values() {
	parts := w.op.web.parts()
	each := func(when string, matches func(upstream.Part) bool, change twist) {
		if matching := where(parts, len(parts), matches); len(matching) > 0 {
			w.under(when, upstream.Changing(matching, change))
		}
	}
	text := func(form string) func(any) any {
		return func(usual any) any {
			if word, _ := usual.(string); len(planted.WordsIn(word)) == 1 && planted.WordsIn(word)[0] == word {
				return fmt.Sprintf(form, word)
			}
			return usual
		}
	}
	isProse := func(p upstream.Part) bool {
		return p.Kind() == upstream.Text && ((&slot{name: p.Name}).isProse() || toolname.Has(p.Name, "title", "subject", "snippet", "answer"))
	}
	isAmount := func(p upstream.Part) bool { return p.Kind() == upstream.Number && p.MayLack() && len(p.Choices) == 0 }
	isFlag := func(p upstream.Part) bool {
		return p.Kind() == upstream.Flag && !toolname.Has(p.Name, "ok", "success", "last", "done")
	}
	each("the API's texts are awkward", isProse, text(awkwardProse))
	each("the API's texts are long", isProse, text(longText))
	each("the API's texts are empty", isProse, set(""))
	each("the API's numbers are 0", isAmount, set(0.0))
	if flags := where(parts, len(parts), isFlag); len(flags) > 0 {
		w.sift("the API's flags are the other way", upstream.Changing(flags, func(usual any) any { return usual != true }))
	}
	for when, how := range otherChoices(parts) {
		w.sift(when, how)
	}
	for _, name := range w.op.web.last().Withheld() {
		w.sift("the API gives "+name, upstream.Filling{Adding: name})
	}
}

// otherChoices yields a filling for each further value that the tool tests a part for, with the words for it.
func otherChoices(parts []upstream.Part) iter.Seq2[string, upstream.Filling] {
	return func(yield func(string, upstream.Filling) bool) {
		varied := 0
		for _, part := range parts {
			for _, choice := range part.OtherChoices() {
				when := fmt.Sprintf("the reply's %s is %v", part.Label, choice)
				varied++
				if varied > maxPartsVaried || !yield(when, upstream.Changing([]upstream.Part{part}, set(choice))) {
					return
				}
			}
		}
	}
}

// lacks leaves parts out of the replies.
func (w *webWriter) lacks() {
	web := w.op.web
	label := func(paths []string) string {
		var labels []string
		for _, part := range web.parts() {
			if slices.Contains(paths, part.Path) {
				labels = append(labels, part.Label)
			}
		}
		return phrase.Clip(strings.Join(labels, ", "), 100)
	}
	lack := func(how string, paths []string, value any) *scene.Web {
		b, r := w.under("the API "+how+" "+label(paths), web.lacking(paths, value))
		b.step(r).Web.Lacks = true
		return b.step(r).Web
	}
	if len(web.nullable) > 0 {
		lack("gives null for", web.nullable, nil)
	}
	if len(web.omittable) > 0 {
		lack("leaves out", web.omittable, upstream.Omitted{})
	}
	for _, part := range where(web.parts(), maxPartsVaried, func(part upstream.Part) bool { return part.IsContainer() && part.MayLack() }) {
		isOuterList := part.Kind() == upstream.List && !strings.Contains(part.Label, ".")
		lack("gives null for", []string{part.Path}, nil).LacksRecords = isOuterList
		lack("leaves out", []string{part.Path}, upstream.Omitted{}).LacksRecords = isOuterList
	}
	if slices.ContainsFunc(web.routes, (*upstream.Route).HasList) {
		w.under("the API's lists are empty", upstream.Filling{Items: new(0)})
		w.under("the API's lists have one item", upstream.Filling{Items: new(1)})
		w.under("the API's inner lists are empty", upstream.Filling{InnerItems: new(0)})
	}
	if w.op.writes() {
		b, r := w.under("the API answers 204", upstream.Filling{})
		b.interpose(r, len(web.usual)-1, upstream.Reply{Status: http.StatusNoContent})
		b.step(r).Web.Given = nil
	}
}

// pages has the last reply of a reader tell of another page, in its body and in its headers, or by being full.
func (w *webWriter) pages() {
	const largestPage = 3000 // values
	web, last := w.op.web, w.op.web.last()
	if w.op.writes() || last.Shape == nil || !last.Pages() && !last.HasList() {
		return
	}
	_, address, _ := strings.Cut(last.Match, " ")
	next := "https://" + strings.ReplaceAll(address, "*", "1")
	page := func(when string, items *int) {
		b, r := w.under(when, upstream.Filling{})
		how := upstream.Filling{Salt: fmt.Sprint(w.Seed, b.scene.Name, "first"), Arguments: r.values, Paging: true, NextPage: next, Items: items}
		body, given := last.Shape.Fill(how)
		headers := map[string]string{"Link": fmt.Sprintf(`<%s?page=2>; rel="next"`, next), "X-Next-Page": "2", "X-Total-Pages": "2"}
		b.interpose(r, slices.Index(web.usual, last.Match), upstream.Reply{Status: last.Status, Body: body, Headers: headers})
		signals := where(given, maxGiven, func(g upstream.Given) bool { return g.IsSignal })
		step := b.step(r)
		step.Web.Given = slices.Concat(signals, given[max(len(given)-maxGivenAgain, 0):], step.Web.Given)
	}
	page("the API has a second page", nil)
	if size := web.pageSize; size > 2 && size < largestPage/(len(last.Parts())+3) && len(web.usual) == 1 {
		page(fmt.Sprintf("the API has a full page of %d, and a second", size), &size)
	}
}

// failures has the last request fail in each way, and each of the others once.
func (w *webWriter) failures() {
	web := w.op.web
	if web.failure == nil {
		return
	}
	last := len(web.usual) - 1
	fail := func(request, status int, when string, how upstream.Filling) {
		name, waits := w.api.waiters[status]
		if waits && (name != w.op.name || request != last || how.Twist != nil) {
			return
		}
		b, r := w.under(when, upstream.Filling{})
		b.step(r).Web.Failure, b.step(r).Web.Given = status, b.fail(r, request, status, how)
	}
	for _, status := range []int{400, 401, 404, 429, 500} {
		fail(last, status, fmt.Sprint("the API answers ", status), upstream.Filling{})
	}
	fail(last, scene.HangUp, "the connection breaks", upstream.Filling{})
	for request := range min(last, maxRoutesFailed) {
		fail(request, http.StatusBadRequest, "the API answers 400 to "+web.usual[request], upstream.Filling{})
	}
	parts := web.failure.Parts()
	for _, part := range where(parts, maxPartsVaried, func(part upstream.Part) bool { return len(parts) > 1 && !strings.Contains(part.Label, ".") }) {
		fail(last, http.StatusBadRequest, "the API answers 400 with no "+part.Label, upstream.Changing([]upstream.Part{part}, set(upstream.Omitted{})))
	}
	for when, how := range otherChoices(parts) {
		fail(last, http.StatusBadRequest, "the API answers 400 and "+when, how)
	}
	if _, waits := w.api.waiters[http.StatusInternalServerError]; !waits {
		b, r := w.under("a proxy answers 502 in HTML", upstream.Filling{})
		b.interpose(r, last, upstream.Reply{Status: http.StatusBadGateway, Body: "<html><body>Bad Gateway</body></html>"})
		b.step(r).Web.Failure, b.step(r).Web.Given = http.StatusBadGateway, nil
	}
	if route := web.last(); route.TellsOfErrors() {
		b, r := w.under("the API tells of an error with the status 200", upstream.Filling{})
		body, given := route.Shape.Fill(upstream.Filling{Salt: fmt.Sprint(w.Seed, b.scene.Name), Failing: true})
		b.interpose(r, last, upstream.Reply{Status: http.StatusOK, Body: body})
		b.step(r).Web.Failure, b.step(r).Web.Given = http.StatusOK, where(given, maxGiven, func(g upstream.Given) bool { return g.IsSignal })
	}
}

// afterWrites asks a reader the same after each write that may have changed its answer, which a stale cache would not notice.
func (w *webWriter) afterWrites() {
	const mostWriters = 3
	isKin := func(other *operation) bool {
		return other.web != nil && other.works && other.writes() && other.web.isVaried() && overlap(other.nouns, w.op.nouns)
	}
	if w.op.writes() {
		return
	}
	for _, writer := range where(w.operations, mostWriters, isKin) {
		b := w.begin("after " + writer.name)
		before, _ := b.remote(w.op, w.op.least(), "", upstream.Filling{})
		write, _ := b.remote(writer, writer.least(), "", upstream.Filling{})
		_, after := b.remote(w.op, w.op.least(), writer.tool.Name+" has changed the API's answer", upstream.Filling{Salt: "again"})
		after.Needs = append(after.Needs, before.step, write.step)
	}
}

// expiry gives a new process a token that has already run out. One operation does for all.
func (w *webWriter) expiry() {
	trade := first(w.api.shared, func(r *upstream.Route) bool { return r.TradesToken && r.Shape != nil })
	isFit := func(op *operation) bool { return op.web != nil && op.works && op.web.isVaried() }
	if trade == nil || w.op != first(w.operations, isFit) {
		return
	}
	expired, _ := trade.Replies(upstream.Filling{Twist: func(s *upstream.Shape, usual any) any {
		if s.Kind() == upstream.Number && toolname.Has(s.Name, "expires", "expire", "ttl") {
			return -1.0
		}
		return usual
	}})
	b, r := w.under("", upstream.Filling{})
	b.scene.Steps[0].When, b.step(r).Replies = toolcheckconfig.AfterRestart, append(expired, b.step(r).Replies...)
	_, again := b.remote(w.op, w.op.least(), "its token has run out", upstream.Filling{})
	again.Needs, again.Web.NeedsToken = append(again.Needs, r.step), true
}
