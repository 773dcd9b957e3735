package mcp

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	m.Run()
}

// serverOf returns a server that answers at the path, if the spec is for HTTP.
func serverOf(t *testing.T, spec fakemcp.Spec, path string) Server {
	self, _ := os.Executable()
	server := Server{Command: proc.Command{Args: []string{self, fakemcp.Argument, spec.Save(t)}}}
	if spec.HTTP {
		launch := subject.Launch{Vars: subject.Vars{}}
		url, err := launch.OpenPort("http://127.0.0.1:$PORT" + path)
		if err != nil {
			t.Fatal(err)
		}
		server.URL, server.Command.Env = url, []string{"PORT=" + launch.Env["PORT"]}
	}
	return server
}

func mustStart(t *testing.T, server Server) *Client {
	client, err := Start(t.Context(), server, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Stop)
	return client
}

func onEachTransport(t *testing.T, tool fakemcp.Tool, test func(*testing.T, *Client)) {
	tool.Declaration = `{"name": "t", "inputSchema": {"type": "object"}}`
	for name, overHTTP := range map[string]bool{"stdio": false, "HTTP": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, mustStart(t, serverOf(t, fakemcp.Spec{HTTP: overHTTP, Tools: []fakemcp.Tool{tool}}, "/moved")))
		})
	}
}

func TestParallelCallsGetTheirOwnReplies(t *testing.T) {
	onEachTransport(t, fakemcp.Tool{Reply: `{"content": [{"type": "text", "text": "$ARGUMENTS"}]}`}, func(t *testing.T, c *Client) {
		var calls sync.WaitGroup
		for i := range 8 {
			calls.Go(func() {
				arguments := fmt.Sprintf(`{"n":%d}`, i)
				if got, err := c.Call(t.Context(), "t", []byte(arguments), time.Minute); err != nil || got.Text != arguments {
					t.Errorf("%s gave %+v, %v", arguments, got, err)
				}
			})
		}
		calls.Wait()
	})
}

func TestARefusedCallLeavesTheServerRunning(t *testing.T) {
	onEachTransport(t, fakemcp.Tool{}, func(t *testing.T, c *Client) {
		got, err := c.Call(t.Context(), "other", []byte("{}"), time.Minute)
		if err != nil || !got.IsError || got.Text != "unknown tool other" || c.Stopped() {
			t.Errorf("%+v, %v", got, err)
		}
	})
}

func TestAHangStopsTheServer(t *testing.T) {
	onEachTransport(t, fakemcp.Tool{Hangs: true}, func(t *testing.T, c *Client) {
		if _, err := c.Call(t.Context(), "t", []byte("{}"), 50*time.Millisecond); !errors.Is(err, ErrTimeout) || !c.Stopped() {
			t.Error(err)
		}
	})
}

func TestACrashGivesItsExitCode(t *testing.T) {
	onEachTransport(t, fakemcp.Tool{Crashes: true}, func(t *testing.T, c *Client) {
		_, err := c.Call(t.Context(), "t", []byte("{}"), time.Minute)
		if err == nil || err.Error() != "the server exited with code 7" || !c.Stopped() {
			t.Error(err)
		}
	})
}

func TestStrayLinesAreRecordedOnlyOnStdio(t *testing.T) {
	onEachTransport(t, fakemcp.Tool{Prints: `{"level": "info"}`}, func(t *testing.T, c *Client) {
		before := c.TakeStray()
		got, err := c.Call(t.Context(), "t", []byte("{}"), time.Minute)
		want := `{"level": "info"}`
		if c.server.URL != "" {
			want = ""
		}
		if stray := c.TakeStray(); before != "" || stray != want || c.TakeStray() != "" || got.Text != "done" {
			t.Errorf("%q, then %q; %+v, %v", before, stray, got, err)
		}
	})
}

func TestWhatIsReadOfAResult(t *testing.T) {
	const text, image = `{"type": "text", "text": "hi"}`, `{"type": "image", "mimeType": "image/png", "data": ""}`
	for _, c := range []struct{ reply, want string }{
		{reply: `{"content": [], "structuredContent": {"a": "x&y"}}`, want: `{"a":"x&y"}`},
		{reply: `{"content": [` + text + `,` + image + `], "structuredContent": {}}`, want: "{}\n[image: image/png]"},
		{reply: `{"content": [` + text + `], "structuredContent": {}, "isError": true}`, want: "hi"},
	} {
		tool := fakemcp.Tool{Declaration: `{"name": "t"}`, Reply: c.reply}
		client := mustStart(t, serverOf(t, fakemcp.Spec{Tools: []fakemcp.Tool{tool}}, ""))
		got, err := client.Call(t.Context(), "t", []byte("{}"), time.Minute)
		if err != nil || got.Text != c.want || got.Media != strings.Contains(c.reply, image) {
			t.Errorf("%s gave %+v, %v", c.reply, got, err)
		}
	}
}

func TestResultsThatOtherClientsRejectAreMarked(t *testing.T) {
	for reply, want := range map[string]string{
		`{"content": [{"type": "text", "text": ""}]}`: "",
		`{"content": null}`:                           "its content is null",
		`{"content": [{"type": "text"}]}`:             "a part of type text has no text",
		`{"content": [{"type": "json"}]}`:             `unrecognized content type "json"`,
	} {
		tool := fakemcp.Tool{Declaration: `{"name": "t"}`, Reply: reply}
		client := mustStart(t, serverOf(t, fakemcp.Spec{Tools: []fakemcp.Tool{tool}}, ""))
		got, err := client.Call(t.Context(), "t", []byte("{}"), time.Minute)
		if err != nil || !strings.HasSuffix(got.Invalid, want) || (got.Invalid == "") != (want == "") {
			t.Errorf("%s gave %+v, %v", reply, got, err)
		}
	}
}

func TestAnHTTPServerThatDoesNotStartIsExplained(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a redirect was followed to another server")
	}))
	defer other.Close()
	for _, c := range []struct {
		spec       fakemcp.Spec
		path, want string
	}{
		{spec: fakemcp.Spec{HTTP: true}, path: "/sse", want: `HTTP 404 Not Found, "404 page not found"`},
		{spec: fakemcp.Spec{HTTP: true}, path: "/away", want: "HTTP 307"},
		{spec: fakemcp.Spec{HTTP: true, Refusal: "no key"}, path: "/mcp", want: `handshake: "no key"`},
		{spec: fakemcp.Spec{HTTP: true, Exit: 3}, path: "/mcp", want: "exited with code 3; its stderr ends:\ncannot find"},
	} {
		server := serverOf(t, c.spec, c.path)
		server.Command.Env = append(server.Command.Env, "AWAY="+other.URL)
		if _, err := Start(t.Context(), server, time.Minute); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.path, err, c.want)
		}
	}

	deaf := serverOf(t, fakemcp.Spec{HTTP: true}, "/mcp")
	deaf.Command.Args = []string{"/bin/sleep", "60"}
	if _, err := Start(t.Context(), deaf, 50*time.Millisecond); err == nil || !strings.Contains(err.Error(), "nothing listened") {
		t.Error(err)
	}
}
