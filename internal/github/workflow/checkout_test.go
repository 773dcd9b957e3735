package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestASparseAndPartialCheckoutOfAPrivateRepositoryWorks(t *testing.T) {
	w := newRig(t, "build: test -s far/away.txt")
	w.base = w.Commit("main", map[string]string{"far/away.txt": "outside the sparse folders"})
	workspace := w.SparseCheckout(".github")
	pull := w.open(fakegithub.Repository, regression)
	w.wantEnd(w.run(fakegithub.Pushed(pull), "GITHUB_WORKSPACE="+workspace.Dir), 1, "regressed")
	if _, err := os.Stat(filepath.Join(workspace.Dir, "far")); err == nil {
		t.Error("the workspace is no longer sparse")
	}
}

// point makes the next commit have a submodule at path, and no other.
func (w *rig) point(path, commit string) {
	w.Work.Git("rm", "--quiet", "--cached", "--ignore-unmatch", "-r", "vendor")
	if err := os.RemoveAll(filepath.Join(w.Work.Dir, "vendor")); err != nil {
		w.t.Fatal(err)
	}
	w.Work.Write(".gitmodules", "[submodule \"lib\"]\npath = "+path+"\nurl = ../lib\n")
	if err := os.MkdirAll(filepath.Join(w.Work.Dir, path), 0o755); err != nil {
		w.t.Fatal(err)
	}
	w.Work.Git("update-index", "--add", "--cacheinfo", "160000,"+commit+","+path)
}

func TestAPullRequestThatMovesASubmoduleIsMeasured(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		headPath, watched string
		// The workspace is the pull request's for a push, and the default branch's for a comment.
		workspaceAtHead, baseHasNone bool
	}{
		"to another commit":   {headPath: "vendor/lib", watched: "vendor", workspaceAtHead: true},
		"to another path":     {headPath: "vendor/renamed", watched: "vendor", workspaceAtHead: true},
		"into the repository": {headPath: "vendor/lib", watched: "vendor/*/*.json", baseHasNone: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRig(t)
			library := w.AddRepository("acme/lib")
			library.Write("settings.json", "{}")
			before := library.Commit("sound")
			library.Write("settings.json", regression["tools/settings.json"])
			after := library.Commit("broken")

			build := "build: cp vendor/*/settings.json tools/"
			if c.baseHasNone {
				build = "build: test ! -e vendor || cp vendor/*/settings.json tools/"
			} else {
				w.point("vendor/lib", before)
			}
			w.Commit("main", map[string]string{configPath: strings.Replace(baseConfig, "tools/**", c.watched, 1) + build})
			w.point(c.headPath, after)
			pull := w.open(fakegithub.Repository, nil)

			workspace := w.Checkout()
			if c.workspaceAtHead {
				workspace.Git("pull", "--quiet", "--ff-only", "file://"+w.Bare.Dir, pull.HeadRef)
				workspace.Git("clone", "--quiet", "--depth=1", "file://"+library.Dir, c.headPath)
				workspace.Git("-C", c.headPath, "remote", "set-url", "origin", w.URL+"/acme/lib")
			}
			w.wantEnd(w.run(fakegithub.Pushed(pull), "GITHUB_WORKSPACE="+workspace.Dir), 1, "regressed")
		})
	}
}

// A container job runs as root in a workspace that belongs to the runner's user.
func TestAWorkspaceOfAnotherUserWorks(t *testing.T) {
	w := newRig(t)
	workspace := w.Checkout()
	env := []string{"GITHUB_WORKSPACE=" + workspace.Dir, "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	if os.Geteuid() == 0 {
		testbot.GiveAway(t, workspace.Dir)
	} else {
		env = append(env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1") // only root can give a folder away
	}
	pull := w.open(fakegithub.Repository, regression)
	w.wantEnd(w.runBinary(fakegithub.Commented(w.AddComment(7, fakegithub.Maintainer, "/bench tasks="+task)), env...), 1, "regressed")
	w.wantStatus(pull.HeadSHA, "benchbot/manual", "failure")
}

func TestAWorkspaceThatIsNoRepositoryGetsTheRightAdvice(t *testing.T) {
	w := newRig(t)
	event, workspace := fakegithub.Pushed(w.open(fakegithub.Repository, harmless)), t.TempDir()
	w.wantIn(w.run(event, "GITHUB_WORKSPACE="+workspace).log, "add actions/checkout")
	if err := os.CopyFS(workspace, os.DirFS(filepath.Join(w.Work.Dir, "tools"))); err != nil {
		t.Fatal(err)
	}
	w.wantIn(w.run(event, "GITHUB_WORKSPACE="+workspace).log, "install git before actions/checkout")
}
