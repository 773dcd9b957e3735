//go:build e2e

package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
)

// Each agent reads a file with its own tool, and the scripted model answers with what it got.
func TestUnchangedAgentsAreMeteredAndShareEveryCall(t *testing.T) {
	for name, c := range map[string]struct {
		call fakeprovider.Call
		path string
	}{
		"codex": {fakeprovider.Call{Name: "exec_command", Arguments: `{"cmd":"cat AGENTS.md"}`}, "/v1/responses"},
		"pi":    {fakeprovider.Call{Name: "read", Arguments: `{"path":"AGENTS.md"}`}, "/v1/chat/completions"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			provider := fakeprovider.Start(t, fakeprovider.CallThenEcho(c.call.Name, c.call.Arguments))
			e := newSubjectExample(t, name)
			config, err := os.ReadFile(filepath.Join(e.Dir, ".github/benchbot.yml"))
			if err != nil {
				t.Fatal(err)
			}
			e.Write(".github/benchbot.yml", fmt.Sprintf("%s\nproviders: {scripted: {base_url: %q}}\n", config, provider.URL))
			e.Commit("Add a scripted provider")

			report := e.compare(result.NoChange, 0, "--base=HEAD", "--provider=scripted", "--model=gpt-5.5", "--tasks=near_miss_filename")
			e.wantAccuracy(report, map[string][2]float64{"near_miss_filename": {1, 1}})
			served, cell := provider.Served(), report.Cells[0]
			want := result.Usage{ModelCalls: 2 * cell.Pairs, SharedCalls: 2 * cell.Pairs, Tokens: served.Tokens}
			if report.Usage != want || served.Requests != want.ModelCalls {
				t.Errorf("usage %+v, want %+v; served %+v", report.Usage, want, served)
			}
			tokens, mean := cell.Metrics[result.TotalTokens], float64(served.Tokens)/float64(cell.Pairs)
			if got, want := fmt.Sprintf("%.1f %.1f", *tokens.Base, *tokens.Head), fmt.Sprintf("%.1f %.1f", mean, mean); got != want {
				t.Errorf("mean tokens %s, served %s", got, want)
			}
			if first := provider.Requests()[0]; first.Path != c.path || strings.Contains(first.Body, "release-bundle") {
				t.Errorf("the first request went to %s: %s", first.Path, first.Body)
			}
			t.Logf("%+v", report.Usage)
		})
	}
}
