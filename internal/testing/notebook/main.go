// Notebook is the subject of the hook suite's tests: a memory hook and a guard with a switch for each planted fault.
//
// It has another shape than the reference hook, since it keeps JSON Lines and answers in JSON. It is sound, but
// for the one change that the file "change" in its checkout names. The table of faults is in hook/faults_test.go.
//
//	notebook notebook CHECKOUT    the notebook itself
//	notebook sql FILE STATEMENT   a hook in one statement, for tests that write their hook in the shell
//	notebook memhook ARGS         the reference hook
//
// The tests start it thousands of times, so it imports little.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/tools/memhook"
)

func main() {
	var err error
	switch mode, args := os.Args[1], os.Args[2:]; mode {
	case "memhook":
		os.Exit(memhook.Main(args, os.Stdin, os.Stdout, os.Stderr))
	case "sql":
		err = runSQL(args[0], args[1])
	default:
		err = runNotebook(args[0])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type notebook struct {
	change  string
	path    string // of the JSON Lines
	payload []byte
	event   event
}

type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Tool    string `json:"tool_name"`
	Prompt  string `json:"prompt"`
	Reply   string `json:"last_assistant_message"`
	Error   string `json:"error"`
	Input   struct {
		Command  string
		FilePath string `json:"file_path"`
	} `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
}

func runNotebook(checkout string) error {
	change, _ := os.ReadFile(filepath.Join(checkout, "change")) // without one it is sound
	n := &notebook{change: string(change), path: filepath.Join(os.Getenv("HOME"), ".notebook", "notes.jsonl")}
	var err error
	if n.change == "opens /dev/stdin" {
		n.payload, err = os.ReadFile("/dev/stdin")
	} else {
		n.payload, err = io.ReadAll(os.Stdin)
	}
	if err = cmp.Or(err, json.Unmarshal(n.payload, &n.event), n.reportStages()); err != nil {
		return err
	}
	if n.event.Name == "PreToolUse" {
		return n.guard()
	}
	return n.remember()
}

func (n *notebook) reportStages() error {
	path := os.Getenv("BENCHBOT_TIMINGS")
	switch {
	case path == "":
		return nil
	case n.change == "fails when asked for its stages":
		return errors.New("no stopwatch")
	}
	return os.WriteFile(path, []byte("{}"), 0o644)
}

func (n *notebook) answer(fields map[string]any) error {
	if n.change != "leaves out the event's name" {
		fields["hookEventName"] = n.event.Name
	}
	if n.change == "logs to stdout" {
		fmt.Println("notebook: ready")
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{"hookSpecificOutput": fields})
}

func (n *notebook) tell(context string) error {
	return n.answer(map[string]any{"additionalContext": context})
}
