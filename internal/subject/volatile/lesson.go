package volatile

import (
	"cmp"
	"maps"
	"slices"
)

// Lesson is what a Filter has learnt, in a form that can be stored as JSON.
type Lesson struct {
	Places    []variedPlace `json:"places,omitempty"`
	Unordered bool          `json:"unordered,omitempty"`
}

type variedPlace struct {
	place
	OnlyNumbers bool `json:"only_numbers,omitempty"`
}

// Lesson returns what the filter has learnt so far.
func (f *Filter) Lesson() Lesson {
	lesson := Lesson{Unordered: f.unordered}
	for _, at := range slices.SortedFunc(maps.Keys(f.places), place.compare) {
		lesson.Places = append(lesson.Places, variedPlace{place: at, OnlyNumbers: f.places[at]})
	}
	return lesson
}

// Add takes over what another filter has learnt.
func (f *Filter) Add(lesson Lesson) {
	f.unordered = f.unordered || lesson.Unordered
	for _, varied := range lesson.Places {
		f.notePlace(varied.place, varied.OnlyNumbers)
	}
}

func (p place) compare(other place) int {
	return cmp.Or(
		cmp.Compare(p.Label, other.Label), cmp.Compare(p.Before, other.Before),
		cmp.Compare(p.After, other.After), cmp.Compare(p.Next, other.Next),
	)
}
