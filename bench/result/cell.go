// Package result defines what a run measures and what it concludes.
//
// These types are the stored format, so a JSON name never changes. Package bench
// fills them in, summary words them, and bench/folder reads them from disk.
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
	Probe    = "probe" // the variant that uses no model
	AllCases = "all"   // the case of a total
)

// CellID names one case in one variant, such as a task with a model.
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

// Total names the total that the cell belongs to.
func (id CellID) Total() CellID {
	id.Case = AllCases
	return id
}

// ModelSlug turns a model's name into the name of its folder.
func ModelSlug(model string) string { return strings.ReplaceAll(model, "/", "_") }
