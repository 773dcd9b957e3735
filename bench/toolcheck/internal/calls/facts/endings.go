package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file judges a result by itself: how the call ended, and whether its text is clean.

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

// refusal notes a failed call. One that the side's own schema forbids is left to the interface cases. A write that names
// no record may have had nothing to work on, as a commit with nothing staged has, and to refuse that is no fault.
func (o *observer) refusal(step scene.Step, got *reading) {
	if step.Writes && len(step.Needs) == 0 && o.side.AsksForWrite != nil && o.side.AsksForWrite(step.Tool, got.Reply.Text) {
		return
	}
	isAllowed := o.side.Form(step.Tool).Takes(live.Decode[any](got.Call.Arguments))
	if isAllowed {
		o.note(works, "", false)
	}
	o.note(schemaTrue, "", !isAllowed || !mcp.IsValidatorsRefusal(got.Reply.Text))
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

// debrisHints are quicker to look for than debris is, and any debris has one.
var debrisHints = []string{
	"undefined", "[object ", "NaN", "Error", "Invalid Date", " at 0x", "%!", "Traceback", "NoneType", "range", "by zero", "panic",
	"000000000", "999999999",
}

var debris = lazy.Pattern(`\[object \w+\]|\bNaN\b|Invalid Date|<[^<>]+ at 0x[0-9a-f]+>|%!\w?\(|Traceback \(most recent|` +
	`\b(Type|Key|Attribute|Index|Reference|Name|UnboundLocal|ZeroDivision)Error\b|'NoneType'|index out of range|division by zero|` +
	`\bundefined\b|\bpanic: |\b\d{2,}\.\d{1,2}(0{9,}|9{9,})[1-9]\d?\b`)

// A validator calls an argument that is missing undefined, and Node tells of a broken connection with a TypeError.
var honestWords = lazy.Pattern(`received\W+undefined|TypeError: fetch failed`)

// HasDebris reports whether a text shows a language's own words for a value that went wrong.
func HasDebris(text string) bool {
	return slices.ContainsFunc(debrisHints, func(hint string) bool { return strings.Contains(text, hint) }) &&
		debris().MatchString(honestWords().ReplaceAllString(text, ""))
}

func (o *observer) cleanliness(got *reading) {
	o.note(noDebris, "", !HasDebris(got.Text()))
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
