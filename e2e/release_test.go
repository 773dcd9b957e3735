//go:build e2e

package e2e_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestReleaseConfigIsValid(t *testing.T) {
	// goreleaser wants a remote, which a checkout need not have. It never contacts it here.
	repo := testbot.NewRepo(t)
	repo.Git("remote", "add", "origin", "https://example.com/owner/benchbot.git")
	cmd := exec.Command(testbot.Tool(t, "goreleaser/bin/goreleaser"), "check", filepath.Join(testbot.Root(t), ".goreleaser.yml"))
	cmd.Dir = repo.Dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
