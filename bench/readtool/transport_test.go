package readtool

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

// useFake makes a fakemcp server the subject. Its read tool answers every call with the reply.
func (r *rig) useFake(spec fakemcp.Spec, reply string) {
	spec.Tools = []fakemcp.Tool{{Declaration: `{"name": "read_file", "inputSchema": {"type": "object"}}`, Reply: reply}}
	readtoolconfig.Of(r.config).MCP = `"$BOT" ` + fakemcp.Argument + " " + spec.Save(r.t)
}

const tealText = `{"content": [{"type": "text", "text": "teal"}]}`

func TestAModelGetsTheStructuredPartOfAResult(t *testing.T) {
	const both = `{"content": [{"type": "text", "text": "teal"}], "structuredContent": {"colour": "<red>"}}`
	for setting, want := range map[string]string{"": `{"colour":"<red>"}`, "text": "teal"} {
		t.Run(setting, func(t *testing.T) {
			r := newRig(t, calling(readNote))
			r.useFake(fakemcp.Spec{}, both)
			readtoolconfig.Of(r.config).ToolResults = setting
			r.single(colour)
			if got := r.provider.Requests()[1].Results[0]; got != want {
				t.Errorf("the model got %q, not %q", got, want)
			}
		})
	}
}

func TestEachTransportAndRevisionWorks(t *testing.T) {
	t.Parallel()
	for name, spec := range map[string]fakemcp.Spec{
		"stateless":           {Stateless: true},
		"HTTP":                {HTTP: true},
		"stateless over HTTP": {HTTP: true, Stateless: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, calling(readNote))
			r.useFake(spec, tealText)
			if spec.HTTP {
				readtoolconfig.Of(r.config).URL = "http://127.0.0.1:$PORT/mcp"
			}
			base, head := r.pair(colour)
			if base.Values[result.Accuracy] != 1 || head.Values[result.Accuracy] != 1 {
				t.Errorf("base %v %q, head %v %q", base.Values, base.Error, head.Values, head.Error)
			}
		})
	}
}

func TestARefusedHandshakeIsQuoted(t *testing.T) {
	r := newRig(t, calling(readNote))
	r.useFake(fakemcp.Spec{Refusal: "set SHOP_KEY first"}, tealText)
	err := r.prepare(colour)
	wantError(t, err, `refused the MCP handshake: "set SHOP_KEY first"`)
	if err != nil && strings.Contains(err.Error(), "exited") {
		t.Errorf("the exit that we caused is blamed: %v", err)
	}
}
