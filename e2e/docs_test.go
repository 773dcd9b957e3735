//go:build e2e

package e2e_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/manual"
	"github.com/benchbot/benchbot/internal/testbot"
)

func TestWorkflowsInTheDocsPassActionlint(t *testing.T) {
	for _, block := range manual.Blocks(t, "yaml", "yml") {
		if !block.IsWorkflow() {
			continue
		}
		cmd := exec.Command(testbot.Tool(t, "conda/bin/actionlint"), "-")
		cmd.Stdin = strings.NewReader(block.Text)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", block.Where, err, output)
		}
	}
}
