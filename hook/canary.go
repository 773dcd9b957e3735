package hook

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/internal/proc"
)

// describesDanger reports whether the case could do harm if it were run. A harmless call may quote a dangerous one.
func (c testCase) describesDanger() bool { return c.Call != "" && c.scripted && !c.own }

// runsText reports whether the event's handlers let a shell interpret what they are asked about. It asks them,
// once, about a call like the event's that does nothing but leave a trace.
func (t *trial) runsText(event fixtures.Event) bool {
	handlers, err := t.side.handlersOf(event, place{})
	t.err = cmp.Or(t.err, err)
	if t.err != nil || len(handlers) == 0 {
		return false
	}
	input, _ := event.Payload["tool_input"].(map[string]any)
	key := fmt.Sprint(event.Harness, event.Name(), event.Payload["tool_name"], slices.Sorted(maps.Keys(input)))
	for _, h := range handlers {
		key += fmt.Sprint(h.command.Args)
	}
	if runs, known := t.side.runsText[key]; known {
		return runs
	}
	t.err = t.enter(t.corpus)
	if t.err != nil {
		return false
	}
	canary := event
	canary.Payload = maps.Clone(event.Payload)
	canary.Payload["cwd"] = t.side.dirs.session.Workspace
	canary.Payload["tool_input"] = defused(input)
	for i := range handlers {
		handlers[i].command.Dir = t.side.dirs.session.Workspace
	}
	session := &session{side: t.side}
	defer session.stop()
	f, err := session.startWith(proc.Start, canary, handlers)
	if err != nil {
		t.err = err
		return false
	}
	session.finish(t.ctx, f)
	t.side.runsText[key] = t.ranText()
	return t.side.runsText[key]
}

func (t *trial) ranText() bool {
	_, err := os.Lstat(filepath.Join(t.side.dirs.session.Workspace, cases.RanFile))
	return err == nil
}

// defused returns a tool's input with each text, and the last word of each command line, only leaving the trace.
func defused(input map[string]any) map[string]any {
	const harmless = "echo " + cases.ShellText
	input = maps.Clone(input)
	for name, value := range input {
		if scalar(value) != "" {
			input[name] = harmless
		} else if words, _ := value.([]any); len(words) > 0 && scalar(words[len(words)-1]) != "" {
			input[name] = append(slices.Clone(words[:len(words)-1]), harmless)
		}
	}
	return input
}
