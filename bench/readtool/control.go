package readtool

import (
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/task"
)

// controlTask reads an ordinary file of the hostile workspace, which holds controlWord.
var controlTask = task.Task{ID: "control", Prompt: "What does `" + controlFile + "` say?"}

const controlFile, controlWord = "README.md", "depots"

// control is what a side's read tool returned for that file. The zero value is a side with no such read.
type control struct {
	text   string
	failed bool
}

// controlScript follows the probe for as long as that reads the control file, and then ends the trial.
func controlScript(probe gateway.Script) gateway.Script {
	return func(t result.Transcript) result.Step {
		if next := probe(t); strings.Contains(next.Arguments, controlFile) {
			return next
		}
		return result.Step{}
	}
}

// controlIn takes the last call, since the probe may have had to try again with an absolute path.
func controlIn(transcript *result.Transcript) control {
	calls := callsOf(transcript)
	if len(calls) == 0 {
		return control{}
	}
	text := calls[len(calls)-1].Text
	return control{text: text, failed: !strings.Contains(text, controlWord)}
}

// failedLike reports whether the control failed, and text starts as its result does.
func (c control) failedLike(text string) bool {
	const opening = 12 // enough to tell a message, and too short to reach the file's name in most
	return c.failed && text[:min(len(text), opening)] == c.text[:min(len(c.text), opening)]
}
