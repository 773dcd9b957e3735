package harness

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/internal/proc"
)

// RunsText reports whether the event's handlers let a shell interpret what they are asked about. It asks them, once,
// about a call like the event's that does nothing but leave a trace. Before that it calls restore, for fresh folders.
func (h *Hook) RunsText(ctx context.Context, event fixtures.Event, restore func() error) (bool, error) {
	handlers, err := h.handlersOf(event, Place{})
	if err != nil || len(handlers) == 0 {
		return false, err
	}
	input, _ := event.Payload["tool_input"].(map[string]any)
	key := fmt.Sprint(event.Harness, event.Name(), event.Payload["tool_name"], slices.Sorted(maps.Keys(input)))
	for _, each := range handlers {
		key += fmt.Sprint(each.command.Args)
	}
	if runs, known := h.history.runsText[key]; known {
		return runs, nil
	}
	if err := restore(); err != nil {
		return false, err
	}
	canary := event
	canary.Payload = maps.Clone(event.Payload)
	canary.Payload["cwd"] = h.Folders.Session.Workspace
	canary.Payload["tool_input"] = defused(input)
	for i := range handlers {
		handlers[i].command.Dir = h.Folders.Session.Workspace
	}
	session := &Session{Hook: h}
	defer session.Stop()
	f, err := session.launch(canary, handlers, proc.Start)
	if err != nil {
		return false, err
	}
	session.Finish(ctx, f)
	h.history.runsText[key] = h.RanText()
	return h.history.runsText[key], nil
}

// RanText reports whether the workspace holds the trace that cases.ShellText leaves.
func (h *Hook) RanText() bool {
	_, err := os.Lstat(filepath.Join(h.Folders.Session.Workspace, cases.RanFile))
	return err == nil
}

// defused returns a tool's input with each text, and the last word of each command line, only leaving the trace.
func defused(input map[string]any) map[string]any {
	const harmless = "echo " + cases.ShellText
	input = maps.Clone(input)
	for name, value := range input {
		words, _ := value.([]any)
		if cases.Text(value) != "" {
			input[name] = harmless
		} else if len(words) > 0 && cases.Text(words[len(words)-1]) != "" {
			input[name] = append(slices.Clone(words[:len(words)-1]), harmless)
		}
	}
	return input
}
