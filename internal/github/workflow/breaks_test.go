package workflow

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

// serverWithout returns the files of a server with the tools add_a to add_h, less those of the given letters.
func serverWithout(letters string) map[string]string {
	var spec fakemcp.Spec
	for _, letter := range "abcdefgh" {
		if !slices.Contains([]rune(letters), letter) {
			declaration := fmt.Sprintf(`{"name": "add_%c", "inputSchema": {"type": "object"}}`, letter)
			spec.Tools = append(spec.Tools, fakemcp.Tool{Declaration: declaration})
		}
	}
	return map[string]string{"server.json": encode(spec)}
}

func TestAcceptingThatOneToolIsGoneDoesNotAcceptAnother(t *testing.T) {
	w := newRig(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	files := serverWithout("")
	files[configPath] = fmt.Sprintf("toolcheck:\n  mcp: '%q %s $REV/server.json'\n", self, fakemcp.Argument)
	w.Commit("main", files)
	pull := w.open(fakegithub.Repository, nil)
	wantCode := func(gone string, code int) {
		t.Helper()
		w.Push(pull, serverWithout(gone))
		w.wantEnd(w.run(w.say(fakegithub.Maintainer, "/bench tasks=interface/tools")), code, "regressed")
	}
	wantCode("bcdefgh", 1) // more than the detail names
	w.accept("/bench accept all")
	wantCode("h", 0)
	wantCode("a", 1)
}
