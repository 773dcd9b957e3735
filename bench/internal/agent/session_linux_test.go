package agent

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/testing/fakeagent"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

func TestMain(m *testing.M) {
	fakeagent.RunIfAsked()
	fakemcp.ServeIfAsked()
	m.Run()
}

func TestAContainedAgentEndsGentlyAndStartsAgain(t *testing.T) {
	driver, err := NewDriver(nil, mcp.FullPatience(time.Minute))
	if err != nil {
		t.Fatal(err)
	}
	defer driver.Close()
	self, _ := os.Executable()
	workspace, vars := t.TempDir(), driver.Vars()
	spec := fakemcp.Spec{Tools: []fakemcp.Tool{{Declaration: `{"name": "plain", "inputSchema": {"type": "object"}}`}}}
	command := proc.Command{
		Args: []string{
			"/bin/sh", "-c", `"$@" && echo finished >ends`, "sh",
			self, fakeagent.Argument, "-url", vars["BASE_URL"], "-key", vars["API_KEY"], "-prompt", vars["PROMPT"],
			self, fakemcp.Argument, spec.Save(t),
		},
		Dir: workspace, Box: &contain.Box{Writable: []string{workspace}},
	}
	session, err := driver.Open(t.Context(), command, vars["API_KEY"])
	if err != nil {
		t.Fatal(err)
	}
	defer session.Stop()
	session.Close()
	if got, _ := os.ReadFile(filepath.Join(workspace, "ends")); string(got) != "finished\n" {
		t.Errorf("it noted %q", got)
	}
	replies, err := session.Call(t.Context(), mcp.Call{Tool: "plain", Arguments: "{}"})
	if err != nil || replies[0].Text != "done" || session.Quit {
		t.Errorf("after the close: %+v, %v", replies, err)
	}
}
