package plan

import (
	"testing"

	"github.com/benchbot/benchbot/internal/suite"
)

// RegisterOnly makes this the only suite for the rest of the test.
func RegisterOnly(t *testing.T, definition suite.Definition) {
	before := registered
	registered = []suite.Definition{definition}
	t.Cleanup(func() { registered = before })
}
