package calls_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/guide"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/standin"
	"github.com/benchbot/benchbot/internal/testing/courier"
)

// This file plays a tool's case on two builds of the courier, in this process. Their requests go straight to a desk.

// answerer is a running subject.
type answerer func(mcp.Call) mcp.Reply

// deskStage is a subject with a desk.
type deskStage struct {
	start  starter
	answer answerer
	desk   *upstream.Desk
	tools  []guide.Tool
}

func (s *deskStage) Call(_ context.Context, calls ...mcp.Call) (replies []mcp.Reply, _ error) {
	for _, call := range calls {
		replies = append(replies, s.answer(call))
	}
	return replies, nil
}

func (s *deskStage) Expand(text string) string     { return text }
func (s *deskStage) Form(tool string) *schema.Form { return formOf(s.tools, tool) }
func (s *deskStage) Desk() *upstream.Desk          { return s.desk }

func (s *deskStage) Restart(context.Context) error {
	s.answer = s.start(s.desk)
	return nil
}

// toDesk is a transport that opens no socket.
type toDesk struct{ desk *upstream.Desk }

func (d toDesk) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	reply := d.desk.Answer(standin.Request{
		Method: r.Method, Host: r.URL.Host, Path: r.URL.EscapedPath(), Query: r.URL.Query(), Header: r.Header, Body: body,
	})
	if reply.HangUp {
		return nil, io.ErrUnexpectedEOF
	}
	return &http.Response{StatusCode: reply.Status, Body: io.NopCloser(bytes.NewReader(reply.Body))}, nil
}

// starter starts a build afresh.
type starter func(*upstream.Desk) answerer

// courierWith gives that build. Its calls take just as long as it would have slept, so no test depends on a clock.
func courierWith(switches ...courier.Switch) starter {
	return func(desk *upstream.Desk) answerer {
		running := courier.New(standin.URL, toDesk{desk}, switches...)
		return func(call mcp.Call) mcp.Reply {
			before := running.Waited
			text, isError := running.Call(call.Tool, call.Arguments)
			return mcp.Reply{Text: text, IsError: isError, Took: running.Waited - before}
		}
	}
}

// project is what two builds share: their tools, and a config.
type project struct {
	tools []guide.Tool
	book  *upstream.Book
}

// courierProject has the courier's source, and its OpenAPI file if that is asked for.
func courierProject(t *testing.T, withOpenAPI bool) project {
	t.Helper()
	root := t.TempDir()
	for name, text := range map[string]string{"replies.go": courier.Source, "openapi.yml": courier.OpenAPI} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var section toolcheckconfig.Section
	if withOpenAPI {
		section.Upstream.OpenAPI = "openapi.yml"
	}
	book, err := upstream.NewBook(&section, root, root)
	if err != nil {
		t.Fatal(err)
	}
	p := project{book: book}
	for _, tool := range courier.Tools {
		form := schema.FormOf(live.Decode[any](tool.Schema()))
		p.tools = append(p.tools, guide.Tool{Name: tool.Name, Description: tool.Description, Form: form, ReadOnly: tool.ReadOnly})
	}
	return p
}

// explored is a build, with the guide that is learnt from it.
type explored struct {
	project
	start starter
	guide *guide.Guide
}

func (p project) stage(start starter) *deskStage {
	desk := upstream.NewDesk(p.book, nil)
	return &deskStage{start: start, answer: start(desk), desk: desk, tools: p.tools}
}

func (p project) explore(t *testing.T, start starter) explored {
	t.Helper()
	learnt, err := guide.Explore(t.Context(), p.stage(start), guide.Subject{Tools: p.tools, Seed: *seed})
	if err != nil {
		t.Fatal(err)
	}
	return explored{project: p, start: start, guide: learnt}
}

// play returns the facts of the scenes, on a fresh process.
func (e explored) play(t *testing.T, scenes []scene.Scene) (sheets []facts.Sheet) {
	t.Helper()
	on := e.stage(e.start)
	side := facts.Side{
		Form: on.Form, Secrets: []string{courier.Key}, Quote: strings.Clone, Objection: e.book.Objection, AsksForWrite: e.guide.AsksForWrite,
	}
	for _, s := range scenes {
		performance := scene.Begin(on)
		if err := performance.Play(t.Context(), s); err != nil {
			t.Fatal(err)
		}
		sheets = append(sheets, facts.Observe(s, performance.Take, side))
	}
	return sheets
}

// change is a base and a head.
type change struct{ base, head explored }

func (p project) change(t *testing.T, base, head starter) change {
	t.Helper()
	c := change{p.explore(t, base), p.explore(t, head)}
	c.base.guide.Consider(c.head.guide)
	return c
}

// worse lists what head breaks in the tool's case.
func (c change) worse(t *testing.T, tool string) []facts.Break {
	t.Helper()
	scenes := c.base.guide.Scenes(tool)
	after := c.head.play(t, scenes)
	return facts.Blamed(tool, facts.Worse(c.base.play(t, scenes), after), after)
}

// wantNothingWorse checks the case of each tool but those.
func (c change) wantNothingWorse(t *testing.T, except ...string) {
	t.Helper()
	for _, tool := range c.base.tools {
		if !slices.Contains(except, tool.Name) {
			c.wantNothingWorseIn(t, tool.Name)
		}
	}
}

func (c change) wantNothingWorseIn(t *testing.T, tool string) {
	t.Helper()
	if breaks := c.worse(t, tool); len(breaks) > 0 {
		t.Errorf("calls/%s breaks %s", tool, describe(slices.Values(breaks)))
	}
}

func wantRuleBroken(t *testing.T, breaks []facts.Break, tool, rule string) {
	t.Helper()
	if !slices.ContainsFunc(breaks, func(b facts.Break) bool { return ruleOf(b) == rule }) {
		t.Errorf("want calls/%s to break the rule %q; it breaks %s", tool, rule, describe(slices.Values(breaks)))
	}
}
