//go:build unix

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestNewUserReachesAVerdictWithNoLineEdited(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/new-user.txtar")
	if err != nil {
		t.Fatal(err)
	}
	repo := testbot.NewRepo(t)
	for _, file := range archive.Files {
		repo.Write(file.Name, string(file.Data))
	}
	repo.Commit("Add the server")
	for _, step := range [][2]string{
		{"init", "Found an MCP server in Go"},
		{"doctor", "the action is not pinned"},
		{"compare --tasks past_eof --out results/first", "past_eof"},
	} {
		if done := repo.Bot(strings.Fields(step[0])...); done.Code != 0 || !strings.Contains(done.Stdout, step[1]) {
			t.Fatalf("bot %s: exit %d\n%s%s", step[0], done.Code, done.Stdout, done.Stderr)
		}
	}
	if verdict := repo.Report("results/first").Verdict; verdict != result.NoChange {
		t.Errorf("verdict %s", verdict)
	}
}

func TestInitOptions(t *testing.T) {
	repo := testbot.NewRepo(t)
	schema, err := os.ReadFile("../../docs/benchbot.schema.json")
	if done := repo.Bot("init", "--schema"); err != nil || done.Stdout != string(schema) {
		t.Errorf("--schema differs from the docs' copy: %v %s", err, done.Stderr)
	}
	if done := repo.Bot("init", "--uses", "no-ref"); done.Code != 2 || !strings.Contains(done.Stderr, "owner/repo@ref") {
		t.Errorf("bad --uses: %+v", done)
	}
	if changes := repo.Git("status", "--porcelain"); changes != "" {
		t.Errorf("wrote %s", changes)
	}
	repo.Bot("init", "--uses", "acme/benchbot@v2.0.0")
	repo.Git("grep", "--untracked", "uses: acme/benchbot@v2.0.0")
}
