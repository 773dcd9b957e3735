//go:build e2e

package e2e_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestLFSFilesAreDownloadedOnlyWhereTheWorkspaceHasThem(t *testing.T) {
	for name, c := range map[string]struct {
		hasContent, keepsCredentials bool
		build                        string
	}{
		"pointers":                     {build: "grep -q ^oid model.bin"},
		"content":                      {hasContent: true, build: "grep -q ^weights model.bin && grep -q ^oid video.bin"},
		"content and kept credentials": {hasContent: true, keepsCredentials: true, build: "grep -q ^weights model.bin"},
	} {
		t.Run(name, func(t *testing.T) {
			server := fakegithub.New(t)
			server.Commit("main", map[string]string{
				".github/benchbot.yml": actConfig + "build: " + c.build, actSettings: "{}",
				".gitattributes": "*.bin filter=lfs -text\n",
				"model.bin":      server.StoreLFS("weights 1"), "video.bin": server.StoreLFS("never wanted"),
			})
			workspace := server.Checkout()
			pull := &fakegithub.Pull{Number: 7, HeadRepo: fakegithub.Repository, HeadRef: "feature", BaseRef: "main"}
			server.Push(pull, map[string]string{"model.bin": server.StoreLFS("weights 2")})
			event := fakegithub.Commented(server.AddComment(7, fakegithub.Maintainer, "/bench tasks=past_eof"))
			workspace.Env = []string{
				"PATH=" + filepath.Dir(testbot.Tool(t, "git-lfs/bin/git-lfs")) + ":" + os.Getenv("PATH"),
				"GITHUB_EVENT_NAME=" + event.Name, "GITHUB_EVENT_PATH=" + event.Save(t), "RUNNER_TEMP=" + t.TempDir(),
				"GITHUB_REPOSITORY=" + fakegithub.Repository, "INPUT_TOKEN=" + fakegithub.WriteToken,
				"GITHUB_SERVER_URL=" + server.URL, "GITHUB_API_URL=" + server.URL + fakegithub.APIPrefix,
			}
			workspace.Git("lfs", "install", "--local", "--skip-repo") // hosted runners have it for every repository
			if c.hasContent {
				workspace.Write("model.bin", "weights 1")
			}
			if c.keepsCredentials {
				kept := base64.StdEncoding.EncodeToString([]byte("x:" + fakegithub.ReadToken))
				workspace.Git("config", "http."+server.URL+"/.extraheader", "AUTHORIZATION: basic "+kept)
			}

			done := workspace.Bot("action")
			if status := server.Status(pull.HeadSHA, "benchbot/manual"); done.Code != 0 || status.State != "success" {
				t.Errorf("exit %d with %+v:\n%s", done.Code, status, done.Stdout)
			}
			if requests := server.Requests("LFS"); c.hasContent != (len(requests) > 0) {
				t.Errorf("made the requests %v", requests)
			}
		})
	}
}
