//go:build e2e

package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// A server on an official SDK gets from nothing to a verdict with no line edited.
func TestNewUser(t *testing.T) {
	for _, language := range []string{"node", "typescript", "python"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			repo := newUserRepo(t, language)
			// One task keeps the test short.
			for _, command := range []string{"init", "doctor", "compare --tasks past_eof --out results/first"} {
				if done := repo.Bot(strings.Fields(command)...); done.Code != 0 {
					t.Fatalf("bot %s: exit %d\n%s%s", command, done.Code, done.Stdout, done.Stderr)
				}
			}
			report := repo.Report("results/first")
			errored := func(flag result.Flag) bool { return flag.Code == result.Errored }
			if report.Verdict != result.NoChange || len(report.Cells) != 1 || slices.ContainsFunc(report.Cells[0].Flags, errored) {
				t.Errorf("verdict %s, cells %+v", report.Verdict, report.Cells)
			}
		})
	}
}

func newUserRepo(t *testing.T, language string) *testbot.Repo {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "newuser", language+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	repo := testbot.NewRepo(t)
	for _, file := range archive.Files {
		repo.Write(file.Name, string(file.Data))
	}
	if language != "python" {
		for _, name := range []string{"package.json", "package-lock.json"} {
			data, err := os.ReadFile(testbot.Tool(t, "new-user/node/"+name))
			if err != nil {
				t.Fatal(err)
			}
			repo.Write(name, string(data))
		}
	}
	repo.Env = []string{
		"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false", "npm_config_cache=" + testbot.Tool(t, "new-user/npm-cache"),
		"PIP_NO_INDEX=1", "PIP_COMPILE=false", "PIP_DISABLE_PIP_VERSION_CHECK=1", "PIP_FIND_LINKS=" + testbot.Tool(t, "new-user/wheels"),
	}
	repo.Commit("Add the server")
	return repo
}

func TestNewUserWithAnHTTPServerAndNoFileTools(t *testing.T) {
	t.Parallel()
	repo := newUserRepo(t, "http")
	for _, command := range []string{"init", "doctor", "compare --out results/first"} {
		if done := repo.Bot(strings.Fields(command)...); done.Code != 0 {
			t.Fatalf("bot %s: exit %d\n%s%s", command, done.Code, done.Stdout, done.Stderr)
		}
	}
	report := repo.Report("results/first")
	if worked, _, _ := report.Reach.Split(); report.Verdict != result.NoChange || len(worked) != 1 {
		t.Errorf("verdict %s (%s), with %+v", report.Verdict, report.Reason, report.Reach)
	}
}
