// Package facts says what one side did right and wrong in a scene, and which of those facts differ between two sides.
//
// A fact holds, is broken, or is not known. The rules guess at what a tool is for, so many a fact is broken on both
// sides, and that means nothing. Only a fact that holds on one side and is broken on the other is evidence, and its
// direction tells a fault from a fix. The package makes no call.
package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// Sheet holds the facts of one scene on one side. A trial stores it.
type Sheet struct {
	Scene string `json:"scene"`
	Rows  []Row  `json:"rows"`
}

// Row holds the facts of one step.
type Row struct {
	Step int    `json:"step"`
	Call string `json:"call"` // as a script has it, in brief
	// Refused says that a call which writes did not, so what follows cannot be compared with a side on which it did.
	Refused bool         `json:"refused,omitempty"`
	Size    int          `json:"size,omitempty"`
	Facts   map[Key]bool `json:"facts"`
	// Said is the start of the result, where a report may quote it.
	Said string `json:"said,omitempty"`
	// Shown is the step's place in the trial's transcript, if it has one.
	Shown *int `json:"shown,omitempty"`

	// Remark completes the sentence about the row's one fact, once the others have been dropped.
	Remark string `json:"remark,omitempty"`

	// What follows serves only while the scene is at hand.
	after    string // what the scene has last tested
	tool     string
	baseline bool // nothing that the scene tests has happened yet
	onBase   bool // base's build answered, ahead of an upgrade
	bases    map[Key]basis
}

// basis is what a fact rests on.
type basis struct {
	steps []int
	// name is that of a mark, and source is the tool that planted it or should have given an id.
	name, source string
	// lacksRecord says that the result shows nothing of the mark's record.
	lacksRecord bool
}

// Side is what the rules need to know of the side that played a scene.
type Side struct {
	Form func(tool string) *schema.Form
	// Secrets are the keys that it was given.
	Secrets []string
	// AlwaysStrays says that the interface cases see lines stray to its stdout, and report them once for all tools.
	AlwaysStrays bool
	// Quote readies a result to be stored.
	Quote func(text string) string
}

// observer reads one take.
type observer struct {
	scene    scene.Scene
	take     scene.Take
	side     Side
	readings map[int]*reading
	marks    []*markState
	bound    map[toolcheckconfig.Reference]bool
	row      *Row
}

// reading is a step's result, parsed.
type reading struct {
	sequence.Played
	output.Output
	lines   []string
	fields  []output.Field
	words   []string // the planted ones, in order
	numbers func() []number
}

// maxRead is how much of a result is looked at, in bytes.
const maxRead = 1 << 20

func read(played sequence.Played) *reading {
	out := output.Read(played.Reply.Text[:min(len(played.Reply.Text), maxRead)])
	lines := out.Lines()
	return &reading{
		Played: played, Output: out, lines: lines, fields: output.FieldsOf(lines), words: scene.WordsIn(out.Text()),
		numbers: sync.OnceValue(func() []number { return namedNumbers(lines) }),
	}
}

// Observe returns the facts of a take.
func Observe(s scene.Scene, take scene.Take, side Side) Sheet {
	o := &observer{scene: s, take: take, side: side, readings: map[int]*reading{}, bound: map[toolcheckconfig.Reference]bool{}}
	for step, played := range take {
		if played.Unbound == "" {
			o.readings[step] = read(played)
		}
	}
	sheet, baseline, onBase := Sheet{Scene: s.Name}, true, s.Upgrades()
	after := ""
	for _, step := range s.Steps {
		baseline, onBase = baseline && !step.Tested, onBase && step.When != toolcheckconfig.AfterUpgrade
		if _, played := take[step.Number]; !played {
			continue
		}
		o.row = &Row{
			Step: step.Number, Call: live.Brief(step.Text()), Refused: step.Writes && !take.Worked(step), Facts: map[Key]bool{},
			tool: step.Tool, baseline: baseline, onBase: onBase, bases: map[Key]basis{},
		}
		if step.When == toolcheckconfig.AfterRestart || step.When == toolcheckconfig.AfterUpgrade {
			after = map[string]string{toolcheckconfig.AfterRestart: "a restart", toolcheckconfig.AfterUpgrade: "an upgrade from base"}[step.When]
		}
		if o.row.after = after; step.Tested && step.Writes {
			after = step.Tool
		}
		o.observe(step)
		if slices.ContainsFunc(quoting, o.isBroken) {
			reply := take[step.Number].Reply
			o.row.Said = live.Brief(side.Quote(cmp.Or(reply.Invalid, reply.Stray, reply.Text)))
		}
		sheet.Rows = append(sheet.Rows, *o.row)
	}
	return sheet
}

func (o *observer) observe(step scene.Step) {
	o.references(step)
	got := o.readings[step.Number]
	if got == nil {
		return
	}
	o.ending(step, got)
	if got.Reply.Lost() {
		return
	}
	o.cleanliness(got)
	o.plant(step)
	if step.Reads {
		o.absences(step, got)
	}
	if got.Failed() || step.MustRefuse {
		return
	}
	o.row.Size = len(got.Reply.Text)
	o.presences(step, got)
	o.numbers(step, got)
	o.contrasts(step, got)
	o.sets(step, got)
}

// quoting are the rules whose breaks are told with the result's own words.
var quoting = []string{survives, works, schemaTrue, valid, quiet, refused, rejected, marked, explains, noDebris}

func (o *observer) isBroken(rule string) bool {
	holds, known := o.row.Facts[Key(rule)]
	return known && !holds
}

// note records a fact of the current step, which rests on those other steps.
func (o *observer) note(rule, subject string, holds bool, steps ...int) {
	o.noteOn(basis{steps: steps}, rule, subject, holds)
}

func (o *observer) noteOn(on basis, rule, subject string, holds bool) {
	key := keyOf(rule, subject)
	o.row.Facts[key], o.row.bases[key] = holds, on
}

// references notes whether earlier calls gave the ids that this one needs. A last page has no cursor.
func (o *observer) references(step scene.Step) {
	for _, reference := range toolcheckconfig.ReferencesIn(step.Arguments) {
		giver := o.scene.Step(reference.Call)
		if o.bound[reference] || output.IsCursor(reference.Field) || giver == nil {
			continue
		}
		o.bound[reference] = true
		found := !strings.Contains(o.take[step.Number].Unbound, reference.String())
		o.noteOn(basis{source: giver.Tool}, givesID, fmt.Sprintf("the %s from %s", reference.Field, giver.Tool), found)
	}
}

// ending notes whether the call ended as it should.
func (o *observer) ending(step scene.Step, got *reading) {
	reply := got.Reply
	o.note(survives, "", !reply.Lost())
	if reply.Lost() {
		return
	}
	if step.BreaksSchema && o.side.Form(step.Tool).Takes(live.Decode[any](got.Call.Arguments)) {
		return
	}
	if control := o.readings[step.Control]; step.MustRefuse && control != nil && control.Failed() {
		return // to refuse every call is no merit
	}
	if step.MustRefuse {
		o.note(rejected, "", reply.IsError)
	} else if got.Failed() {
		o.note(marked, "", reply.IsError)
	}
	if got.Failed() {
		o.note(explains, "", givesReason(step.Tool, reply.Text))
	}
	switch ending := got.Ending; {
	case step.MustRefuse && ending != mcp.Worked:
		o.note(refused, "", true)
	case step.MustRefuse && o.soundsLike(got, step.Control):
		o.note(refused, "", false, step.Control)
	case step.MustRefuse, step.MayRefuse:
	case ending == mcp.Worked, ending == mcp.Doubtful && (step.SoundsDoubtful || len(got.foundWords(got)) > 0):
		o.note(works, "", true)
		o.note(schemaTrue, "", true)
		if step.Reads {
			o.note(speaks, "", !reply.Blank())
		}
		o.note(hasText, "", !reply.OnlyStructured)
	case ending == mcp.Failed:
		o.refusal(step, got)
	}
}

// refusal notes a failed call. One that the side's own schema forbids is left to the interface cases.
func (o *observer) refusal(step scene.Step, got *reading) {
	allowed := o.side.Form(step.Tool).Takes(live.Decode[any](got.Call.Arguments))
	if allowed {
		o.note(works, "", false)
	}
	o.note(schemaTrue, "", !allowed || !mcp.IsValidatorsRefusal(got.Reply.Text))
}

// emptyWords are those of an error that could be any error.
var emptyWords = strings.Fields(`a an the error errors exception failed failure fail executing execute execution calling call running
	tool mcp server internal unknown unexpected occurred has while in of to something went wrong request operation please try again`)

// givesReason reports whether an error has a word beyond those and the tool's name.
func givesReason(tool, text string) bool {
	return slices.ContainsFunc(toolname.Words(text), func(word string) bool {
		return !slices.Contains(emptyWords, word) && !toolname.Has(tool, word) && strings.Trim(word, "0123456789") != ""
	})
}

// soundsLike reports whether a result has no word of its own, beside those of a call that worked.
// A refusal in words that we do not know would have some.
func (o *observer) soundsLike(got *reading, worked int) bool {
	control := o.readings[worked]
	if control == nil {
		return false
	}
	isSent := func(word string) bool {
		return strings.Contains(strings.ToLower(got.Call.Arguments), word) || slices.Contains([]string{"null", "none"}, word)
	}
	usual := control.Remarks(isSent)
	return !slices.ContainsFunc(got.Remarks(isSent), func(remark string) bool { return !slices.Contains(usual, remark) })
}

var debrisHints = []string{"undefined", "[object ", "NaN", "Error", "Invalid Date", " at 0x", "%!", "Traceback", "NoneType", "range", "by zero", "panic", "000000000", "999999999"}

var debris = lazy.Pattern(`\[object \w+\]|\bNaN\b|Invalid Date|<[^<>]+ at 0x[0-9a-f]+>|%!\w?\(|Traceback \(most recent|` +
	`\b(Type|Key|Attribute|Index|Reference|Name|UnboundLocal|ZeroDivision)Error\b|'NoneType'|index out of range|division by zero|` +
	`\bundefined\b|\bpanic: |\b\d{2,}\.\d{1,2}(0{9,}|9{9,})[1-9]\d?\b`)

// A validator calls an argument that is missing undefined.
var honestUndefined = lazy.Pattern(`received\W+undefined`)

func (o *observer) cleanliness(got *reading) {
	text := got.Text()
	hasDebris := slices.ContainsFunc(debrisHints, func(hint string) bool { return strings.Contains(text, hint) }) &&
		debris().MatchString(honestUndefined().ReplaceAllString(text, ""))
	o.note(noDebris, "", !hasDebris)
	if len(o.side.Secrets) > 0 {
		o.note(noSecret, "", !slices.ContainsFunc(o.side.Secrets, got.Has))
	}
	o.note(valid, "", got.Reply.Invalid == "")
	if !o.side.AlwaysStrays {
		o.note(quiet, "", got.Reply.Stray == "")
	}
}

// looksUnhandled matches a failure that the tool's author did not write.
var looksUnhandled = lazy.Pattern(`(?i)syntax error|unrecognized token|internal error|unexpected (token|error)|is not a function|has no attribute`)
