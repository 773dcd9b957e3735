package guide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
)

// This file writes the scenes of an operation that calls a web API. The stand-in keeps no records, so most are one call.

// The most that is varied of one operation.
const (
	maxWebVariations = 100
	maxPartsVaried   = 8
	maxRoutesFailed  = 3
	maxGiven         = 150 // values of one call's replies that are looked for
	maxGivenAgain    = 30  // of those, where only an argument differs from the plain call
)

// webWriter collects one operation's scenes.
type webWriter struct {
	*Guide
	op     *operation
	scenes []*builder
}

func (w *webWriter) begin(name string) *builder {
	b := w.newBuilder(w.op.name + ": " + name)
	w.scenes = append(w.scenes, b)
	return b
}

// under writes a plain call under other replies. Each is a scene with values of its own, which no cache has seen.
func (w *webWriter) under(when string, how upstream.Filling) (*builder, *record) {
	b := w.begin("when " + when)
	r, _ := b.remote(w.op, w.op.least(), when, how)
	return b, r
}

func (g *Guide) webScenes(op *operation) (scenes []scene.Scene) {
	w := &webWriter{Guide: g, op: op}
	b := w.begin("a plain request")
	b.remote(op, op.least(), "", upstream.Filling{})
	if op.web.isCached {
		b.scene.Steps[0].When = toolcheckconfig.AfterRestart
	}
	if !op.slow && !op.web.isCached && slices.ContainsFunc(op.slots, func(s *slot) bool { return !s.required }) {
		b := w.begin("a full request, and then a plain one")
		_, full := b.remote(op, op.full(), "", upstream.Filling{})
		full.MayRefuse = true // some may rule each other out
		b.remote(op, op.least(), "", upstream.Filling{})
	}
	if op.web.isVaried() {
		w.arguments()
	}
	if op.web.isVaried() && op.works {
		w.values()
		w.lacks()
		w.pages()
		w.failures()
		w.afterWrites()
		w.expiry()
	}
	for _, b := range w.scenes {
		scenes = append(scenes, b.scene)
	}
	return scenes
}

// arguments varies one at a time. Each call is set against the one before it of that slot, or else against the plain one.
func (w *webWriter) arguments() {
	op, b := w.op, w.begin("arguments")
	b.filled = map[*upstream.Route]filled{}
	plain, _ := b.remote(op, op.least(), "", upstream.Filling{})
	var bySlot [][]variation
	for _, s := range op.slots {
		bySlot = append(bySlot, webVariations(s))
	}
	latest, seen := map[*slot]int{}, map[string]bool{b.step(plain).Text(): true}
	for _, v := range inTurns(bySlot, maxWebVariations) {
		d := op.least().and(v.slot, v.draft.with[v.slot])
		d.lengths = v.draft.lengths
		_, step := b.remote(op, d, "", upstream.Filling{})
		step.Web.Given = step.Web.Given[:min(len(step.Web.Given), maxGivenAgain)]
		if seen[step.Text()] {
			b.scene.Steps = b.scene.Steps[:step.Number-1]
			continue
		}
		seen[step.Text()], step.MayRefuse = true, step.MayRefuse || v.mayRefuse || v.slot.unusable
		if !v.mayRefuse && !v.slot.unusable && (latest[v.slot] == 0 || len(v.slot.choices()) > 0) {
			step.Web.Varied, step.Web.Usual = v.slot.top, cmp.Or(latest[v.slot], plain.step)
			latest[v.slot] = step.Number
		}
	}
	for _, v := range impossiblesOf(op) {
		if v.beside == nil && (v.breaksSchema || v.slot.source().kind == timeKind) { // of any other value, only the API can tell
			_, step := b.remote(op, op.least().and(v.slot, v.twist), "", upstream.Filling{})
			step.MustRefuse, step.BreaksSchema, step.Control = true, v.breaksSchema, plain.step
		}
	}
}

// webVariations adds what only a request can show to the usual ones: another value of a required slot, and signs in any text.
func webVariations(s *slot) (all []variation) {
	with := func(name string, change twist) {
		all = append(all, variation{name: s.name + " " + name, slot: s, draft: draft{}.and(s, change)})
	}
	switch {
	case s.unusable, s.purpose == setting && len(s.choices()) == 0, s.source().kind == waitKind:
		with("given", nil)
		return all
	case s.isNumber() && len(s.form.Enum) == 0:
		for _, number := range []float64{1, 37} {
			with(fmt.Sprint(number), set(s.form.Fit(number)))
		}
	case s.form.Type == "object" && s.form.Takes(map[string]any{"a.b": "c"}):
		with("with dotted keys", func(usual any) any {
			word := planted.Word(planted.Draw(usual))
			return map[string]any{word + ".Some Key": word}
		})
	case s.source().kind == plantedKind && s.required:
		with("another", func(usual any) any { return s.form.Fit(planted.Word(planted.Draw(usual))) })
	}
	all = append(all, variationsOfSlot(s)...)
	if s.source().kind == plantedKind && s.form.Takes(fmt.Sprintf(urlSigns, "bakoremix")) {
		with("with a hash", func(usual any) any { return fmt.Sprintf(urlSigns, usual) })
	}
	return all
}

const urlSigns = "%[1]s#Two%%20"
