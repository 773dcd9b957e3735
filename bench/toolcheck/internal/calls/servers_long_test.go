//go:build e2e

package calls_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

var seeds = flag.Uint64("seeds", 20, "how many seeds the published servers' schemas are tried with")

// publishedServers has the arguments that start each release. Those of a Python server follow "python3".
var publishedServers = map[string][]string{
	"memory-2026.8.31":     nil,
	"thinking-2026.8.31":   nil,
	"everything-2026.8.31": nil,
	"git-2026.10.19":       {"-m", "mcp_server_git"},
	"time-2026.10.19":      {"-m", "mcp_server_time"},
	"sqlite-2025.4.25":     {"-c", "import mcp_server_sqlite as server; server.main()"},
}

// listTools starts a release only to ask for its tools.
func listTools(t *testing.T, release string) (declared []declaration) {
	dir, home := testbot.Tool(t, "any-servers/"+release), t.TempDir()
	args := []string{"node", filepath.Join(dir, "dist", "index.js")}
	if python := publishedServers[release]; python != nil {
		args = append([]string{"python3", "-B"}, python...)
	}
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "PYTHONPATH=" + dir + ":" + filepath.Join(dir, "libraries")}
	session, err := mcp.Open(t.Context(), mcp.Server{Command: proc.Command{Args: args, Dir: home, Env: env}}, mcp.FullPatience(time.Minute))
	if err != nil {
		t.Fatal(err)
	}
	defer session.Stop()
	for _, tool := range session.Tools {
		declared = append(declared, declaration{
			Name: tool.Name, Description: tool.Description, Schema: plainjson.Text(tool.InputSchema),
			ReadOnly: tool.Annotations != nil && tool.Annotations.ReadOnlyHint,
		})
	}
	return declared
}

// A puppet answers in each server's place. So every tool gets all its scenes, and none acts outside containment.
func TestLongArgumentsAreValidForThePublishedServersSchemas(t *testing.T) {
	t.Parallel()
	for release := range publishedServers {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			declared, checked := listTools(t, release), 0
			for seed := range *seeds {
				p := newPuppet(declared, recalling())
				checked += p.wantValidCalls(t, p.scenes(t, seed))
			}
			t.Logf("%d calls of %d tools were valid", checked, len(declared))
			if len(declared) == 0 || checked < len(declared)*int(*seeds) {
				t.Error("want at least a call for each tool and seed")
			}
		})
	}
}
