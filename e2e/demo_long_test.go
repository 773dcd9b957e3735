//go:build e2e && long

package e2e_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
	"github.com/benchbot/benchbot/internal/testing/uncontainable"
)

func TestDemoWithNoContainmentSaysWhatItLeftOut(t *testing.T) {
	uncontainable.Run(t, func(t *testing.T) {
		repo, out := testbot.NewRepo(t), t.TempDir()
		done := repo.Bot("demo", "--out", out)
		if done.Code != 0 || !strings.Contains(done.Stderr, "leaves out its server that wraps a web API") {
			t.Fatalf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
		}
		if mended := casesThatAre(result.Better, repo.Report(out)); !slices.Contains(mended, "edit/crlf") {
			t.Errorf("the mended cases are %v", mended)
		}
	})
}
