// Package lazy puts off work that would otherwise be done whenever the program starts.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first used. The demo times `bot tools memhook`, which is this
// same program, and compiling the suites' hundreds of patterns would take longer than that hook's own work.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
