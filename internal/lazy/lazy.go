// Package lazy puts off work that would otherwise be done whenever the program starts.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first used. The reference hook is this same program,
// and is timed from its start, so it must not pay for the suites' hundreds of patterns.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
