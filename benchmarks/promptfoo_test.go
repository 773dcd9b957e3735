//go:build e2e

package benchmarks_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const promptfooConfig = `
prompts: ["How do we release? {{n}}"]
providers:
  - id: openai:chat:m
    config: {apiBaseUrl: %q, apiKey: none}
defaultTest:
  assert: [{type: contains, value: release-bundle}]
tests:
`

// promptfooPerCase is the slope between a short and a long run of one-turn cases against that provider.
func promptfooPerCase(b *testing.B, providerURL string) time.Duration {
	const few, many = 6, 1006
	return (runPromptfoo(b, providerURL, many) - runPromptfoo(b, providerURL, few)) / (many - few)
}

func runPromptfoo(b *testing.B, providerURL string, cases int) time.Duration {
	var text strings.Builder
	fmt.Fprintf(&text, promptfooConfig, providerURL)
	for n := range cases {
		fmt.Fprintf(&text, "  - vars: {n: %d}\n", n)
	}
	home := b.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(text.String()), 0o644); err != nil {
		b.Fatal(err)
	}
	cmd := exec.Command(testbot.Tool(b, "subjects/node/bin/node"), testbot.Tool(b, "promptfoo/node_modules/.bin/promptfoo"),
		"eval", "-c", "config.yaml", "--no-cache", "-j", "1", "--no-share", "--no-table", "--no-progress-bar")
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	for _, feature := range []string{"TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"} {
		cmd.Env = append(cmd.Env, "PROMPTFOO_DISABLE_"+feature+"=1")
	}
	began := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return time.Since(began)
}
