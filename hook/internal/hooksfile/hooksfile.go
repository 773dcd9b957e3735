// Package hooksfile reads the file in which Claude Code or Codex registers hooks.
//
// It says which commands an event reaches. Package harness runs them.
package hooksfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
)

// File is a plugin's hooks.json, or a settings file with a "hooks" key.
type File struct {
	Hooks map[string][]group `json:"hooks"`
	// DisableAllHooks is heeded only in Claude Code's settings.
	DisableAllHooks bool `json:"disableAllHooks"`
}

type group struct {
	Matcher  string    `json:"matcher"`
	Handlers []Handler `json:"hooks"`
}

// Handler is one registered hook.
type Handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Args, when present, makes Command a program that runs with no shell.
	Args           []string `json:"args"`
	TimeoutSeconds float64  `json:"timeout"`
	Async          bool     `json:"async"`
	AsyncRewake    bool     `json:"asyncRewake"`
	// If is a permission rule, such as "Bash(git *)", that a tool call must match.
	If string `json:"if"`
}

// Parse reads a hooks file. Its errors start with name.
func Parse(name string, data []byte) (*File, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	file := new(File)
	if err := json.Unmarshal(data, file); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, errorLine(data, err), reword(err))
	}
	if file.Hooks == nil {
		return nil, fmt.Errorf(`%s has no "hooks" object`, name)
	}
	for event, groups := range file.Hooks {
		for _, group := range groups {
			if err := group.check(); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", name, event, err)
			}
		}
	}
	return file, nil
}

// wanted says how a value of each kind is written.
var wanted = map[reflect.Kind]string{
	reflect.Float64: "a number, with no quotes",
	reflect.Bool:    "true or false, with no quotes",
	reflect.String:  "text, in quotes",
	reflect.Slice:   "a list, in [ ]",
	reflect.Map:     "an object, in { }",
	reflect.Struct:  "an object, in { }",
}

// reword puts a value of the wrong type in the file's terms, where the decoder names Go's types.
func reword(err error) error {
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	name := "the file"
	if mistyped.Field != "" {
		name = strconv.Quote(mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:])
	}
	return fmt.Errorf("%s has a JSON %s where the harness wants %s", name, mistyped.Value, wanted[mistyped.Type.Kind()])
}

func errorLine(data []byte, err error) int {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mistyped.Offset
	}
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))
}

func (g group) check() error {
	if g.Handlers == nil {
		return errors.New(`each entry needs a "hooks" list`)
	}
	for _, handler := range g.Handlers {
		if handler.Type == "" || handler.Type == "command" && handler.Command == "" {
			return errors.New(`a hook needs a "type", and a command hook its "command"`)
		}
		// Harnesses keep adding types, so an unknown one is refused only when it has a command that would never run.
		if handler.Type != "command" && handler.Command != "" {
			return fmt.Errorf(`a hook with a "command" has the type %q; it must be "command"`, handler.Type)
		}
	}
	return nil
}

// Call is an event, and where its harness runs.
type Call struct {
	Harness       string
	Payload       map[string]any
	Project, Home string
}

// Handlers returns the command hooks that the call reaches. Hooks of other types need a model or a server,
// and are left out. Claude Code runs a command once and heeds its rule; Codex does neither.
func (f *File) Handlers(call Call) ([]Handler, error) {
	event, _ := call.Payload["hook_event_name"].(string)
	var handlers []Handler
	for _, group := range f.Hooks[event] {
		matched, err := call.matches(group.Matcher, event)
		if err != nil {
			return nil, err
		}
		for _, handler := range group.Handlers {
			if !matched || handler.Type != "command" {
				continue
			}
			same := func(h Handler) bool { return h.Command == handler.Command && slices.Equal(h.Args, handler.Args) }
			if call.Harness == fixtures.Codex || call.allows(handler.If) && !slices.ContainsFunc(handlers, same) {
				handlers = append(handlers, handler)
			}
		}
	}
	return handlers, nil
}
