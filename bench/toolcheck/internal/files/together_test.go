package files_test

import (
	"testing"

	"github.com/benchbot/benchbot/internal/mcp"
)

func TestAnErrorThatAWholeTurnGetsDecidesNoCase(t *testing.T) {
	checker, subject, _ := newChecker(t, untwisted, "")
	ids := []string{"read/missing", "read/under-a-file"}
	together, err := checker.RunTogether(t.Context(), subject, ids, len(ids))
	if err != nil || len(together.Outcomes) != len(ids) {
		t.Fatalf("with errors of their own: %v, %+v", err, together)
	}
	subject.twist = func(request, next) mcp.Reply {
		return mcp.Reply{Text: "Error: one call of the turn raised an exception.", IsError: true}
	}
	together, err = checker.RunTogether(t.Context(), subject, ids, len(ids))
	if err != nil || len(together.Outcomes) != 0 {
		t.Errorf("with one error for all: %v, %+v", err, together)
	}
}
