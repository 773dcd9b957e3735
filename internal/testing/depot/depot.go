// Package depot is a small record store, with faults and harmless changes behind switches, for testing generated calls.
//
// It keeps crates, each with a stock and with remarks. Some of its tools answer in JSON and some in prose. A test calls
// a Depot in its own process, or starts the program depotserver. Package fakemcp serves fixed replies, and keeps no state.
package depot

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Depot is one running build.
type Depot struct {
	switches []Switch
	tools    []Tool
	state
}

// state is what outlasts a restart.
type state struct {
	Layout  int
	LastID  int
	Crates  []crate
	Remarks []remark
}

type crate struct {
	ID, Label, Note, Size, Due, Owner string
	Quantity                          float64
	Fragile                           bool
}

type remark struct{ ID, CrateID, Text string }

// Call is one call of a tool.
type Call struct {
	Tool      string
	Arguments string // a JSON object
}

// Result is what a call comes to.
type Result struct {
	Text    string
	IsError bool
	// Crashes says that the process ends with no answer. Invalid says that the answer is not valid MCP.
	Crashes, Invalid bool
	// OnlyStructured says that the answer has a structured part and no text.
	OnlyStructured bool
	// Prints is a line for stdout.
	Prints string
}

// Open starts a build on what an earlier one saved, or on nothing.
func Open(saved []byte, switches ...Switch) *Depot {
	d := &Depot{switches: switches}
	d.tools = slices.DeleteFunc(slices.Clone(tools), func(tool Tool) bool { return tool.needs != "" && !d.has(tool.needs) })
	if json.Unmarshal(saved, &d.state) != nil || d.has(OldFileIsIgnored) && d.Layout == 0 {
		d.state = state{}
	}
	d.Layout = 0
	if d.has(OldFileIsIgnored) {
		d.Layout = 1
	}
	return d
}

// Save returns the state, for Open.
func (d *Depot) Save() []byte {
	saved := d.clone()
	if d.has(NoteIsNotSaved) {
		for i := range saved.Crates {
			saved.Crates[i].Note = ""
		}
	}
	data, _ := json.Marshal(saved) // texts and finite numbers cannot fail
	return data
}

func (s state) clone() state {
	s.Crates, s.Remarks = slices.Clone(s.Crates), slices.Clone(s.Remarks)
	return s
}

func (d *Depot) has(s Switch) bool { return slices.Contains(d.switches, s) }

// Call answers calls that arrive together. With CreateRaces, each new crate is added to the state that they all found.
func (d *Depot) Call(calls ...Call) (results []Result) {
	found := d.state
	for _, call := range calls {
		if d.has(CreateRaces) && call.Tool == "create_crate" {
			d.state = found.clone()
		}
		results = append(results, d.call(call))
	}
	return results
}

func (d *Depot) call(call Call) Result {
	at := slices.IndexFunc(d.tools, func(tool Tool) bool { return tool.Name == call.Tool })
	var given arguments
	if at < 0 || json.Unmarshal([]byte(call.Arguments), &given) != nil {
		return Result{Text: "Unknown tool, or arguments that are no object", IsError: true}
	}
	tool := d.tools[at]
	for _, p := range d.parametersOf(tool) {
		if complaint := p.check(given[p.name]); complaint != "" {
			return d.render(tool, refuse("Input validation error: %s %s", p.name, complaint))
		}
	}
	return d.render(tool, tool.run(d, given))
}

func (d *Depot) newID(kind string) string {
	d.LastID++
	if d.has(RandomIDs) {
		return randomID()
	}
	return fmt.Sprintf("%s-%d", kind, d.LastID)
}

func randomID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// find returns the crate with that id, or nil.
func (d *Depot) find(id string) *crate {
	at := slices.IndexFunc(d.Crates, func(c crate) bool { return c.ID == id })
	if at < 0 {
		return nil
	}
	return &d.Crates[at]
}

// arguments are those of a call that has passed validation.
type arguments map[string]any

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

func (a arguments) number(name string, otherwise float64) float64 {
	if number, given := a[name].(float64); given {
		return number
	}
	return otherwise
}

// isBlank reports whether the argument was given, with no text in it.
func (a arguments) isBlank(name string) bool {
	return a[name] != nil && strings.TrimSpace(a.text(name)) == ""
}
