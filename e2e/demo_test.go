//go:build e2e

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestInstalledDemoFindsEveryMendOutsideTheCheckout(t *testing.T) {
	toolcheckCase, shown := "calls/update_ticket", `-PUT helpdesk.example/v2/tickets/`
	if contain.Check() != nil {
		toolcheckCase, shown = "edit/crlf", "CRLF"
	}
	bin, elsewhere := t.TempDir(), t.TempDir()
	install := exec.Command("go", "install", "./cmd/bot")
	install.Dir, install.Env = testbot.Root(t), append(os.Environ(), "GOBIN="+bin)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	git, err := exec.LookPath("git")
	if err == nil {
		err = os.Symlink(git, filepath.Join(bin, "git"))
	}
	if err != nil {
		t.Fatal(err)
	}
	demo := exec.Command(filepath.Join(bin, "bot"), "demo", "--out", "out")
	demo.Dir, demo.Env = elsewhere, []string{"PATH=" + bin}
	output, err := demo.Output()
	if err != nil || !strings.Contains(string(output), "fifo_hang") || !strings.Contains(string(output), shown) {
		t.Fatalf("%v\n%s", err, output)
	}

	report, err := archive.ReadReport(filepath.Join(elsewhere, "out"))
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("took %.0f s", report.Seconds)
	if report.Verdict != result.Improved {
		t.Errorf("got %s on %d cells\n%s", report.Verdict, len(report.Cells), output)
	}
	mended := casesThatAre(result.Better, report)
	if !slices.Contains(mended, toolcheckCase) || slices.Contains(mended, "edit/plain") {
		t.Errorf("the mended cases are %v", mended)
	}
	if !slices.ContainsFunc(report.Totals, func(total result.Cell) bool { return total.Variant == "10000" }) {
		t.Error("the large corpus was not measured")
	}
	for _, cell := range append(report.Cells, report.Totals...) {
		want := map[result.Metric]result.Status{}
		switch {
		case cell.Case == "fifo_hang":
			want[result.Accuracy] = result.Better
		case cell.Case == result.AllCases && cell.Variant == "10000":
			want[result.SpawnMS] = result.Better
		case cell.Case != result.AllCases && cell.Suite == result.Readtool:
			want[result.Accuracy], want[result.TotalTokens] = result.Same, result.Same
		}
		for metric, status := range want {
			if got := cell.Metrics[metric].Status; got != status {
				t.Errorf("%s: %s is %s, want %s", cell.CellID, metric, got, status)
			}
		}
	}
}
