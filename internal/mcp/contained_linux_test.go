package mcp

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

func TestAContainedServerEndsGentlyAndStartsAgain(t *testing.T) {
	// The shell notes how it was asked to end. A server on stdio ends with its input, and one on HTTP at SIGTERM.
	const script = `trap 'echo terminated >>ends; exit' TERM; "$@"; echo closed >>ends`
	for name, test := range map[string]struct {
		spec fakemcp.Spec
		want string
	}{
		"stdio":     {want: "closed\n"},
		"lingering": {spec: fakemcp.Spec{Lingers: true}, want: "terminated\n"},
		"HTTP":      {spec: fakemcp.Spec{HTTP: true}, want: "terminated\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			workspace := t.TempDir()
			test.spec.Tools = []fakemcp.Tool{{Declaration: `{"name": "plain"}`}}
			server := serverOf(t, test.spec, "/mcp")
			server.Command.Args = append([]string{"/bin/sh", "-c", script, "sh"}, server.Command.Args...)
			server.Command.Dir, server.Command.Box = workspace, &contain.Box{Writable: []string{workspace}}
			session := mustOpen(t, server)
			session.Close()
			if got, _ := os.ReadFile(filepath.Join(workspace, "ends")); string(got) != test.want {
				t.Errorf("it noted %q, want %q", got, test.want)
			}
			if got := callOne(t, session, "plain"); got.Text != "done" || session.client.process.Box() == nil {
				t.Errorf("after the close: %+v, in the box %v", got, session.client.process.Box())
			}
		})
	}
}
