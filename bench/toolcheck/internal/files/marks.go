package files

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// WithoutErrorMarks drops the checks that a failure is marked as one, for a subject that has no way to mark it.
func WithoutErrorMarks(checks []result.Check) []result.Check {
	return slices.DeleteFunc(checks, func(check result.Check) bool { return check.Name == string(markedError) })
}
