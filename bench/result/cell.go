// Package result defines what a run measures and what it concludes.
//
// These types are the stored format, so a JSON name never changes. Package
// store reads and writes them, bench fills them in, and summary words them.
package result

import "strings"

// Format is the version of every file that a run writes.
const Format = 1

// Side names one of the two versions under comparison.
type Side string

// The two sides.
const (
	Base Side = "base"
	Head Side = "head"
)

// Other returns the opposite side.
func (s Side) Other() Side {
	if s == Base {
		return Head
	}
	return Base
}

// Names with a fixed meaning in a CellID.
const (
	Readtool = "readtool" // the suite of agent tasks
	Hook     = "hook"     // the suite of hook events
	Probe    = "probe"    // the variant that uses no model
	AllCases = "all"      // the case of a total
)

// CellID names one case in one variant: a task with a model, or an event at a corpus size.
type CellID struct {
	Suite   string `json:"suite"`
	Case    string `json:"case"`
	Variant string `json:"variant"`
	// Setting is a point of a sweep's grid, such as "TOKENIZER=dict".
	Setting string `json:"setting,omitempty"`
}

func (id CellID) String() string {
	return strings.TrimSpace(id.Suite + " " + id.Case + " " + id.Variant + " " + id.Setting)
}

// UsesModel reports whether the cell's trials are sampled from a provider.
func (id CellID) UsesModel() bool { return id.Suite == Readtool && id.Variant != Probe }

// Total names the total that the cell belongs to.
func (id CellID) Total() CellID {
	id.Case = AllCases
	return id
}
