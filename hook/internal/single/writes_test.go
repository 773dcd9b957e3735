package single

import (
	"testing"

	"github.com/benchbot/benchbot/hook/internal/store"
)

func TestFieldOfReadsADotAsPartOfANameOrAsAPath(t *testing.T) {
	record := store.Record{Fields: []store.Field{
		{Name: "tool", Value: "Bash"}, {Name: "tool.input", Value: `{"command": "ls"}`},
	}}
	for name, want := range map[string]string{
		"tool": "Bash", "tool.input": `{"command": "ls"}`, "tool.input.command": "ls", "tool.output": "",
	} {
		if got, found := fieldOf(record, name); got != want || found != (want != "") {
			t.Errorf("%s is %q, found %t; want %q", name, got, found, want)
		}
	}
}
