//go:build e2e && long

package e2e_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
)

func init() { long = true }

// A case that comes out worse is taken for a false alarm. List it here only after calling the tool in both releases,
// with no benchbot in between, has shown that it is real.
func TestFileServerReleasesRaiseOnlyTrueAlarms(t *testing.T) {
	t.Parallel()
	for _, step := range []struct {
		from, to string
		worse    []string
	}{
		{from: "0.2.47", to: "0.2.48"},
		{from: "0.2.48", to: "0.2.50"},
		{from: "0.2.50", to: "0.2.51"},
		{from: "0.2.51", to: "0.2.52"},
	} {
		t.Run(step.to, func(t *testing.T) {
			report, _ := newFileServer(t, desktopCommander, step.from, step.to).compare(t, step.from, step.to)
			if diff := cmp.Diff(step.worse, casesThatAre(result.Worse, report)); diff != "" || report.Verdict == result.Inconclusive {
				t.Errorf("%s %s\n%s", report.Verdict, report.Reason, diff)
			}
		})
	}
}
