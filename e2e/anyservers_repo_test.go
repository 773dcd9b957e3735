//go:build e2e

package e2e_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const (
	startNode   = `node "$REV/server/dist/index.js"`
	startPython = `env PYTHONPATH="$REV/server:$REV/server/libraries" python3`
)

// anyServer is a published server that has no file tools.
type anyServer struct {
	newest  string // the newest release that .ci/install.d pins
	command string
	// env has a wrapper's made-up keys, and the address of its API if there is no default.
	env map[string]string
	// wrapper marks a server whose tools call a web API. The others are local.
	wrapper bool
}

var anyServers = map[string]anyServer{
	// By default it keeps its store beside its own code, where a contained process may not write.
	"memory":     {newest: "2026.8.31", command: `env MEMORY_FILE_PATH="$HOME/memory.jsonl" ` + startNode},
	"thinking":   {newest: "2026.8.31", command: startNode},
	"everything": {newest: "2026.8.31", command: startNode},
	"git":        {newest: "2026.10.19", command: startPython + " -m mcp_server_git"},
	"time":       {newest: "2026.10.19", command: startPython + " -m mcp_server_time"},
	"sqlite":     {newest: "2025.4.25", command: startPython + ` -c "import mcp_server_sqlite as server; server.main()"`},

	"tavily": {
		wrapper: true,
		newest:  "0.2.22",
		command: `node "$REV/server/build/index.js"`,
		env:     map[string]string{"TAVILY_API_KEY": "made-up-key"},
	},
	"notion": {
		wrapper: true,
		newest:  "2.5.2",
		command: `node "$REV/server/bin/cli.mjs"`,
		env:     map[string]string{"NOTION_TOKEN": "made-up-key"},
	},
	"github": {
		wrapper: true,
		newest:  "2025.4.8",
		command: startNode,
		env:     map[string]string{"GITHUB_PERSONAL_ACCESS_TOKEN": "made-up-key"},
	},
	// It lists the tools of each product that it has an address for. Jira would add some sixty.
	"atlassian": {
		wrapper: true,
		newest:  "0.23.1",
		command: startPython + ` -c "import mcp_atlassian as server; server.main()"`,
		env:     map[string]string{"CONFLUENCE_URL": "$UPSTREAM", "CONFLUENCE_PERSONAL_TOKEN": "made-up-key"},
	},
	"prometheus": {
		wrapper: true,
		newest:  "1.6.2",
		command: startPython + " -m prometheus_mcp_server.main",
		env:     map[string]string{"PROMETHEUS_URL": "$UPSTREAM", "PROMETHEUS_TOKEN": "made-up-key"},
	},
	// It is written in Go. By default it reports its use to its makers, and has more tools than these tests have time for.
	"grafana": {
		wrapper: true,
		newest:  "2.1.1",
		command: `env DO_NOT_TRACK=1 "$REV/server/wheel/mcp_grafana/bin/mcp-grafana" --enabled-tools ` +
			"search,datasource,prometheus,loki,alerting,dashboard,folder,annotations",
		env: map[string]string{"GRAFANA_URL": "$UPSTREAM", "GRAFANA_SERVICE_ACCOUNT_TOKEN": "made-up-key"},
	},
}

// anyServerRepo is a repository whose folder "server" holds a release of one of anyServers.
type anyServerRepo struct {
	*testbot.Repo
	name string
}

// newAnyServerRepo writes a config with the start command and the variables alone, and with setup unless that is empty.
func newAnyServerRepo(t *testing.T, name, setup string) anyServerRepo {
	t.Helper()
	server := anyServers[name]
	section := map[string]any{"mcp": server.command}
	if len(server.env) > 0 {
		section["env"] = server.env
	}
	if setup != "" {
		section["setup"] = setup
	}
	text, err := yaml.Marshal(map[string]any{"version": 1, "toolcheck": section})
	if err != nil {
		t.Fatal(err)
	}
	r := anyServerRepo{testbot.NewRepo(t), name}
	r.Write(config.DefaultPath, string(text))
	r.Write(".gitignore", "__pycache__/\n")
	return r
}

// commitRelease replaces the server with that release, and returns the commit's id.
func (r anyServerRepo) commitRelease(t *testing.T, release string) string {
	t.Helper()
	installed := os.DirFS(testbot.Tool(t, "any-servers/"+r.name+"-"+release))
	folder := filepath.Join(r.Dir, "server")
	if err := errors.Join(os.RemoveAll(folder), os.CopyFS(folder, installed)); err != nil {
		t.Fatal(err)
	}
	return r.Commit("Use " + release)
}

// compare runs the bot on two commits. `go test -artifacts` keeps the reports.
func (r anyServerRepo) compare(t *testing.T, base, head string, args ...string) callsReport {
	t.Helper()
	return compareCalls(t, r.Repo, append([]string{"--base", base, "--head", head}, args...)...)
}

// callsReport is a report, with the questions that these tests ask of it.
type callsReport struct{ *result.Report }

// compareCalls runs toolcheck on two commits, and fails only if that leaves no report.
func compareCalls(t *testing.T, repo *testbot.Repo, args ...string) callsReport {
	t.Helper()
	out, err := os.MkdirTemp(t.ArtifactDir(), "results")
	if err != nil {
		t.Fatal(err)
	}
	done := repo.Bot(append([]string{"compare", "--suite=toolcheck", "--no-merge-base", "--out", out}, args...)...)
	if _, err := os.Stat(filepath.Join(out, "metrics.json")); err != nil {
		t.Fatalf("exit %d, with no report\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
	return callsReport{repo.Report(out)}
}

func (r callsReport) passed() bool {
	return r.Verdict == result.NoChange || r.Verdict == result.Improved
}

func (r callsReport) red() bool {
	return r.Verdict == result.Regressed || r.Verdict == result.Mixed
}

func (r callsReport) worse() []string { return casesThatAre(result.Worse, r.Report) }

// describe gives the verdict, and then each check that broke, with the script that shows it.
func (r callsReport) describe() string {
	lines := []string{strings.TrimSpace(string(r.Verdict) + " " + r.Reason)}
	for _, cell := range r.Cells {
		for _, check := range cell.Checks {
			if check.Status == result.Worse {
				lines = append(lines, cell.Case+": "+check.Name+": "+check.Detail)
			}
		}
		if cell.Script != "" {
			lines = append(lines, cell.Script)
		}
	}
	return strings.Join(lines, "\n")
}

// readAnyServerList reads a YAML list from testdata/anyservers.
func readAnyServerList[Item any](t *testing.T, name string) []Item {
	t.Helper()
	file, err := os.Open(filepath.Join("testdata", "anyservers", name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	var items []Item
	if err := decoder.Decode(&items); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return items
}
