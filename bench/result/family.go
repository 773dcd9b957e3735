package result

import (
	"slices"
	"strings"
)

// FamilyOf names the family that a case would be a member of: calls/* for calls/create_task.
func FamilyOf(name string) string {
	group, _, _ := strings.Cut(name, "/")
	return group + "/*"
}

// IsMember reports whether the case belongs to a family that the suite describes.
func (s SuiteSpec) IsMember(name string) bool {
	return strings.Contains(name, "/") && s.Cases[FamilyOf(name)] != ""
}

// About says in a sentence what a case tests, or nothing. A member gets its family's sentence, with its own name for the "*".
func (s SuiteSpec) About(name string) string {
	if !s.IsMember(name) {
		return s.Cases[name]
	}
	_, member, _ := strings.Cut(name, "/")
	return strings.Replace(s.Cases[FamilyOf(name)], "*", member, 1)
}

// Families returns the planned families that have not yet been replaced by their members.
func (r Run) Families() []PlannedCell {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(cell PlannedCell) bool { return !cell.Family })
}
