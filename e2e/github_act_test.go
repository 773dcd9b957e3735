//go:build e2e

package e2e_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/github/workflow/templates"
	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const (
	publishedAction = fakegithub.ActionRepository + "@v1"
	releasedAction  = fakegithub.ActionRepository + "@v1.2.3"
	// A hidden folder is no part of the action's source, so one compiled bot serves every scenario.
	actSettings = ".subject/settings.json"
	actConfig   = `version: 1
paths: [.subject]
readtool:
  mcp: '"$BOT" tools fileserver --settings "$REV/.subject/settings.json" "$WORKSPACE"'
toolcheck: {skip: ["*"]}
`
)

// actKit is what all runs under act share.
type actKit struct {
	source map[string]string // this repository's files
	action string            // a folder that holds them
	cache  string
	api    *apiDescription
}

func newActKit(t *testing.T) *actKit {
	t.Helper()
	kit := &actKit{source: map[string]string{}, cache: t.TempDir(), api: loadAPIDescription(t)}
	listed, err := exec.Command("git", "-C", testbot.Root(t), "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil {
		t.Fatal(err)
	}
	copied := testbot.NewRepo(t)
	for path := range strings.SplitSeq(string(listed), "\x00") {
		if data, err := os.ReadFile(filepath.Join(testbot.Root(t), path)); err == nil {
			kit.source[path] = string(data)
			copied.Write(path, string(data))
		}
	}
	kit.action = copied.Dir
	return kit
}

// actRepo is a repository on a fake GitHub whose workflows run under act.
type actRepo struct {
	*fakegithub.Server
	kit       *actKit
	t         *testing.T
	artifacts string
	runs      int
}

// newRepo commits the shipped workflows, the config and any other files to main.
func (kit *actKit) newRepo(t *testing.T, files map[string]string) *actRepo {
	t.Helper()
	r := &actRepo{Server: fakegithub.New(t), kit: kit, t: t, artifacts: t.TempDir()}
	r.Action = http.NotFoundHandler()
	kit.api.watch(t, r.Server)
	all := templates.Files(publishedAction)
	maps.Copy(all, files)
	all[".github/benchbot.yml"], all[actSettings] = actConfig, "{}"
	r.Commit("main", all)
	return r
}

// release publishes the cached build as that of releasedAction.
func (r *actRepo) release() {
	r.t.Helper()
	root := r.t.TempDir()
	cmd := exec.Command("sh", "-ec", `mkdir -p releases/download/v1.2.3; cd releases/download/v1.2.3; cp "$0"/* bot
		tar -c bot | gzip -1 >"bot_linux_$1.tar.gz"; sha256sum *.tar.gz >checksums.txt`, r.kit.cache, runtime.GOARCH)
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("%v\n%s", err, output)
	}
	r.Action = http.FileServer(http.Dir(root))
}

// act runs a workflow and returns its log. Its run id is r.runs afterwards.
func (r *actRepo) act(workflow string, event fakegithub.Event, token string, wantSuccess bool) string {
	r.t.Helper()
	r.runs++
	args := []string{
		event.Name, "-W", ".github/workflows/" + workflow, "-e", event.Save(r.t), "--actor", event.Actor, "-s", "GITHUB_TOKEN=" + token,
		"-P", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-skip-checkout", "--container-daemon-socket", "-",
		"--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1",
		"--local-repository", publishedAction + "=" + r.kit.action, "--local-repository", releasedAction + "=" + r.kit.action,
	}
	for _, variable := range []string{
		"GITHUB_REPOSITORY=" + fakegithub.Repository, "GITHUB_SERVER_URL=" + r.URL, "GITHUB_API_URL=" + r.URL + fakegithub.APIPrefix,
		"GITHUB_GRAPHQL_URL=" + r.URL + "/api/graphql", fmt.Sprint("GITHUB_RUN_ID=", r.runs), "FAKE_CACHE=" + r.kit.cache, "FAKE_ARTIFACTS=" + r.artifacts,
	} {
		args = append(args, "--env", variable)
	}
	uses := regexp.MustCompile(`uses: actions/([a-z-]+)[a-z/]*@(\w+)`)
	for _, match := range uses.FindAllStringSubmatch(r.kit.source["action.yml"]+r.kit.source[".github/workflows/benchbot.yml"], -1) {
		args = append(args, "--local-repository", fmt.Sprintf("actions/%s@%s=%s/e2e/testdata/actions/%[1]s", match[1], match[2], r.kit.action))
	}
	cmd := exec.Command(testbot.Tool(r.t, "conda/bin/act"), args...)
	cmd.Dir, cmd.Env = r.Checkout().Dir, actEnvironment(r.t)
	output, err := cmd.CombinedOutput()
	if (err == nil) != wantSuccess {
		r.t.Fatalf("act %s: %v, want success: %t\n%s", event.Name, err, wantSuccess, output)
	}
	return string(output)
}

// actEnvironment keeps act from the user's settings, from Docker and from its version check.
func actEnvironment(t *testing.T) []string {
	t.Helper()
	home := t.TempDir()
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GOPROXY=off", "ACT_DISABLE_VERSION_CHECK=1", "DOCKER_HOST=unix://" + home + "/none.sock"}
	// Go in the scratch home would start a telemetry process that outlives the test's folder.
	mode := filepath.Join(home, ".config", "go", "telemetry", "mode")
	if os.MkdirAll(filepath.Dir(mode), 0o755) != nil || os.WriteFile(mode, []byte("off"), 0o644) != nil {
		t.Fatal("cannot write", mode)
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		env = append(env, name+"="+strings.TrimSpace(string(value)))
	}
	return env
}
