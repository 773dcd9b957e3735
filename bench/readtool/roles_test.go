package readtool

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

// answering is a tool with a path and a pattern, which gives one text to every call. More adds to its declaration.
func answering(name, more, text string) fakemcp.Tool {
	return fakemcp.Tool{
		Reply: `{"content": [{"type": "text", "text": "` + text + `"}]}`,
		Declaration: `{"name": "` + name + `", ` + more + `"inputSchema": {"type": "object",
			"properties": {"path": {"type": "string"}, "pattern": {"type": "string"}}}}`,
	}
}

// offering gives a side's config a server with those tools. It returns a function that counts the calls of one.
func (r *rig) offering(command *string, tools ...fakemcp.Tool) func(tool string) int {
	spec := fakemcp.Spec{Tools: tools, Log: filepath.Join(r.t.TempDir(), "calls.log")}
	*command = `"$BOT" ` + fakemcp.Argument + " " + spec.Save(r.t)
	return func(tool string) int {
		log, err := os.ReadFile(spec.Log)
		r.must(err)
		return strings.Count(string(log), "call "+tool)
	}
}

var searchTask = cell("minified_backoff", result.Probe)

func TestTheProbeKeepsToToolsThatHaveShownTheWorkspace(t *testing.T) {
	r := newRig(t, calling())
	reader := answering("read_file", "", "scans from the depots")
	others := []fakemcp.Tool{reader, answering("glob", `"annotations": {"openWorldHint": true}, `, "default.yaml"),
		answering("list_folder", "", "nothing in $ARGUMENTS")}
	onHead := r.offering(&r.changeHead().MCP, append(others, answering("grep", "", "no hits"))...)
	r.offering(&readtoolconfig.Of(r.config).MCP, append(others, answering("grep", "", "default.yaml"))...)
	r.pair(searchTask)
	// Head's grep is a file tool that head has broken, since base's works.
	for tool, want := range map[string]int{"glob": 0, "list_folder": 1, "grep": 1} {
		if got := onHead(tool); got != want {
			t.Errorf("head got %d calls of %s, and not %d", got, tool, want)
		}
	}
}

func TestTheProbeLeavesAReadToolForOtherFilesAlone(t *testing.T) {
	r := newRig(t, calling())
	calls := r.offering(&readtoolconfig.Of(r.config).MCP, answering("read_file", "", "no such object: $ARGUMENTS"))
	r.must(r.prepare(cell("past_eof", result.Probe)))
	tried := calls("read_file")
	_, head := r.pair(cell("past_eof", result.Probe))
	if !strings.Contains(head.Error, "read_file cannot read a file in $WORKSPACE") || calls("read_file") != tried {
		t.Errorf("after %d more calls, the error is %q", calls("read_file")-tried, head.Error)
	}
}
