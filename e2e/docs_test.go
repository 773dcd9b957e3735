//go:build e2e

package e2e_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/manual"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestWorkflowsInTheDocsPassActionlint(t *testing.T) {
	linted := 0
	for _, block := range manual.Blocks(t, "yaml", "yml") {
		if !block.IsWorkflow() {
			continue
		}
		linted++
		cmd := exec.Command(testbot.Tool(t, "conda/bin/actionlint"), "-")
		cmd.Stdin = strings.NewReader(block.Text)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", block.Where, err, output)
		}
	}
	if linted == 0 {
		t.Error("found no workflow in the docs")
	}
}
