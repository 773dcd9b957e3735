package doctor_test

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/setup/doctor"
	"github.com/benchbot/benchbot/internal/setup/scaffold"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// These tests run the doctor in this process, on a fake server. Those in cmd/bot run it on the reference subjects.
func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	m.Run()
}

const login = "a-kept-login-secret"

// newRepo returns a repository with one commit. The tests do not run in parallel, since a doctor that ends
// kills every subject that its process has started.
func newRepo(t *testing.T) *testbot.Repo {
	repo := testbot.NewRepo(t)
	repo.Commit("Begin")
	return repo
}

// examine runs the doctor on the repository's working tree, and returns what it printed.
func examine(ctx context.Context, t *testing.T, repo *testbot.Repo, configText string) (printed string, healthy bool, err error) {
	t.Helper()
	cfg, err := plan.ConfigFormat.Parse("benchbot.yml", []byte("keep_env: [MY_LOGIN]\n"+configText))
	if err != nil {
		t.Fatal(err)
	}
	self, _ := os.Executable()
	var stdout, stderr strings.Builder
	host := subject.Host{Bot: self, Environ: []string{"PATH=" + os.Getenv("PATH"), "MY_LOGIN=" + login}}
	healthy, err = doctor.Run(ctx, app.Console{Dir: repo.Dir, Stdout: &stdout, Stderr: &stderr, Host: host}, cfg, doctor.Options{})
	return stdout.String(), healthy, err
}

// want runs the doctor, and checks its conclusion and that what it printed matches the pattern.
func want(t *testing.T, repo *testbot.Repo, configText string, wantHealthy bool, pattern string) (printed string) {
	t.Helper()
	printed, healthy, err := examine(t.Context(), t, repo, configText)
	if err != nil || healthy != wantHealthy || !regexp.MustCompile("(?s)"+pattern).MatchString(printed) {
		t.Errorf("healthy: %t, error: %v; want %s in\n%s", healthy, err, pattern, printed)
	}
	return printed
}

// serving is a section whose server has those tools.
func serving(t *testing.T, section string, tools ...fakemcp.Tool) string {
	command := "$BOT " + fakemcp.Argument + " " + fakemcp.Spec{Tools: tools}.Save(t)
	return section + ":\n  mcp: " + command + "\n  env: {CHECKOUT: $REV}\n"
}

func TestASubjectsWordsAreShownWithoutSecretsEscapesOrScratchPaths(t *testing.T) {
	for _, section := range []string{"readtool", "toolcheck"} {
		t.Run(section, func(t *testing.T) {
			repo := newRepo(t)
			repo.Write("server.sh", `printf '\033[2Jno access for %s in %s' "$MY_LOGIN" "$0" >&2; exit 4`)
			pattern := `FAIL +start.*code 4.*no access for \$MY_LOGIN in \$REV/server.sh.*Check that ` + section + `\.mcp.*Not ready`
			printed := want(t, repo, section+": {mcp: sh $REV/server.sh}", false, pattern)
			if strings.Contains(printed, login) || strings.Contains(printed, "\033") || strings.Count(printed, "FAIL") != 1 {
				t.Errorf("it printed %q", printed)
			}
		})
	}
}

func TestAReadThatFailsWithNoMarkIsCaughtAndTheToolsAreListedOnce(t *testing.T) {
	reader := fakemcp.Tool{
		Declaration: `{"name": "read_file", "inputSchema": {"type": "object", "properties": {"path": {"type": "string"}}}}`,
		Reply:       `{"content": [{"type": "text", "text": "Error: the disk is not mounted"}]}`,
	}
	printed := want(t, newRepo(t), serving(t, "readtool", reader), false, `ok +roles +read:.*FAIL +read .*not mounted`)
	if strings.Count(printed, "it offers these tools: read_file") != 1 {
		t.Errorf("it printed\n%s", printed)
	}
}

func TestAnActionThatIsNotPinnedIsOnlyAWarning(t *testing.T) {
	repo := newRepo(t)
	repo.Write(".github/workflows/benchbot.yml", "uses: benchbot/benchbot@"+scaffold.PlaceholderRef)
	ping := fakemcp.Tool{Declaration: `{"name": "ping", "inputSchema": {"type": "object"}}`}
	configText := serving(t, "toolcheck", ping) + "  scripts: [{id: mine, calls: [{tool: ping}]}]"
	want(t, repo, configText, true, `ok +scripts.*warn +workflows.*not pinned in benchbot.yml.*but see the warnings`)
}

func TestAnInterruptedDoctorBlamesNothing(t *testing.T) {
	repo := newRepo(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	printed, healthy, err := examine(ctx, t, repo, serving(t, "toolcheck"))
	if printed != "" || healthy || !errors.Is(err, context.Canceled) {
		t.Errorf("healthy: %t, error: %v, after\n%s", healthy, err, printed)
	}
}
