package files_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	_ "github.com/benchbot/benchbot/internal/testing/roomy"
	"github.com/benchbot/benchbot/tools/fileserver"
)

type twisted struct {
	session *sdk.ClientSession
	twist   twist
}

func (s twisted) Call(ctx context.Context, calls ...mcp.Call) (replies []mcp.Reply, err error) {
	next := func(r request) mcp.Reply {
		answer, err := s.session.CallTool(ctx, &sdk.CallToolParams{Name: r.tool, Arguments: r.arguments})
		if err != nil {
			return mcp.Reply{Text: err.Error(), IsError: true}
		}
		reply := mcp.Reply{IsError: answer.IsError}
		for _, content := range answer.Content {
			text, isText := content.(*sdk.TextContent)
			reply.Media = reply.Media || !isText
			if isText {
				reply.Text += text.Text
			}
		}
		return reply
	}
	for _, call := range calls {
		r := request{tool: call.Tool}
		if err := json.Unmarshal([]byte(call.Arguments), &r.arguments); err != nil {
			return nil, err
		}
		replies = append(replies, s.twist(r, next))
	}
	return replies, nil
}

// newChecker returns a checker of the reference server with a twist, that subject, and its workspace.
// The promise, if any, is added to the description of each tool.
func newChecker(t *testing.T, twist twist, promise string) (*files.Checker, twisted, string) {
	t.Helper()
	workspace := filepath.Join(t.TempDir(), "workspace")
	dirs := files.Dirs{Workspace: workspace, Outside: workspace + "-outside"}
	for _, dir := range []string{dirs.Workspace, dirs.Outside} {
		if err := os.Mkdir(dir, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	subject := twisted{serve(t, workspace), twist}
	checker := files.New(subject, rolesOf(t, subject.session, promise), dirs)
	for _, c := range files.Cases() {
		checker.Trials.Waive(c.ID) // as when the other side's tools work
	}
	return checker, subject, workspace
}

// outcomes runs the cases that match any of the globs on the reference server, with a twist.
func outcomes(t *testing.T, twist twist, globs ...string) map[string]files.Outcome {
	t.Helper()
	return outcomesPromising(t, twist, "", globs...)
}

func outcomesPromising(t *testing.T, twist twist, promise string, globs ...string) map[string]files.Outcome {
	t.Helper()
	checker, _, workspace := newChecker(t, twist, promise)
	all := map[string]files.Outcome{}
	for _, c := range files.Cases() {
		matches := func(glob string) bool {
			matched, _ := path.Match(glob, c.ID)
			return matched
		}
		if !slices.ContainsFunc(globs, matches) {
			continue
		}
		outcome, err := checker.Run(t.Context(), c.ID)
		if err != nil {
			t.Fatalf("%s: %v", c.ID, err)
		}
		all[c.ID] = outcome
	}
	if left, _ := filepath.Glob(workspace + "*/*"); len(all) == 0 || len(left) > 0 {
		t.Fatalf("%d cases match %v, and they left %v", len(all), globs, left)
	}
	return all
}

func serve(t *testing.T, workspace string) *sdk.ClientSession {
	t.Helper()
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	go func() {
		fileserver.Main([]string{workspace}, stdin, stdout, os.Stderr)
		_ = stdout.Close()
	}()
	t.Cleanup(func() { _ = requests.Close() })
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: replies, Writer: requests}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return session
}

// knownRoles saves finding the same roles for each checker, by the promise in the descriptions.
var knownRoles = map[string]*roles.Set{}

func rolesOf(t *testing.T, session *sdk.ClientSession, promise string) *roles.Set {
	t.Helper()
	if set := knownRoles[promise]; set != nil {
		return set
	}
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var tools []result.Tool
	for _, tool := range listed.Tools {
		schema, _ := json.Marshal(tool.InputSchema)
		tools = append(tools, result.Tool{Name: tool.Name, Description: tool.Description + promise, Schema: string(schema)})
	}
	set, err := roles.Assign(tools, nil)
	if err != nil {
		t.Fatal(err)
	}
	knownRoles[promise] = set
	return set
}

// changes lists the checks that pass on one side and fail on the other, each as "case check".
func changes(base, head map[string]files.Outcome) (broken, mended []string) {
	for id, outcome := range head {
		for _, check := range outcome.Checks {
			at := slices.IndexFunc(base[id].Checks, func(other result.Check) bool { return other.Name == check.Name })
			switch {
			case at < 0 || base[id].Checks[at].Passed == check.Passed:
			case !check.Passed:
				broken = append(broken, id+" "+check.Name)
			case !check.Choice:
				mended = append(mended, id+" "+check.Name)
			}
		}
	}
	slices.Sort(broken)
	return broken, mended
}
