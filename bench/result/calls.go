package result

import "fmt"

// Calls sums up a trial's tool calls, which is all that judging needs of its transcript.
type Calls struct {
	Recorded bool // the trial had a transcript
	Made     int
	Failed   int // with an error, or by timing out
	TimedOut int
	// First is the start of the first call's result, which says why when nothing worked.
	First string
}

// CountCalls sums up the trial's tool calls, even after DropText.
func (t *Trial) CountCalls() Calls {
	const firstRunes = 200
	if t.Transcript == nil {
		return t.Calls
	}
	calls := Calls{Recorded: true}
	for _, step := range t.Transcript.Steps {
		if step.Tool == "" {
			continue
		}
		if calls.Made == 0 {
			calls.First = fmt.Sprintf("%.*s", firstRunes, step.Text)
		}
		calls.Made++
		if step.IsError || step.TimedOut {
			calls.Failed++
		}
		if step.TimedOut {
			calls.TimedOut++
		}
	}
	return calls
}
