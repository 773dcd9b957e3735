//go:build e2e

package e2e_test

import (
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

// knownPair is two releases whose difference is known. With no Tool, it is harmless.
type knownPair struct {
	Name, Server, Base, Head, Setup, Tool string
	// Quick marks a pair that runs without the tag long, on its faulty tool alone.
	Quick bool
}

func TestAnyServerKnownPairs(t *testing.T) {
	t.Parallel()
	for _, pair := range readAnyServerList[knownPair](t, "known-pairs.yml") {
		if !long && !pair.Quick {
			continue
		}
		t.Run(pair.Name, func(t *testing.T) {
			repo := newAnyServerRepo(t, pair.Server, pair.Setup)
			base := repo.commitRelease(t, pair.Base)
			head := repo.commitRelease(t, pair.Head)
			faulty := "calls/" + pair.Tool
			var args []string
			if !long {
				args = []string{"--tasks", faulty}
			}
			report := repo.compare(t, base, head, args...)
			t.Logf("in %.0f s: %s", report.Seconds, report.describe())

			if pair.Tool == "" {
				if !report.passed() {
					t.Error("a harmless change did not pass")
				}
				return
			}
			if report.Verdict != result.Regressed || !slices.Contains(report.worse(), faulty) {
				t.Errorf("got %s with %q worse, want regressed with %s", report.Verdict, report.worse(), faulty)
			}
			if !long {
				return
			}
			if mended := repo.compare(t, head, base, "--tasks", faulty); !mended.passed() {
				t.Errorf("the fix did not pass: %s", mended.describe())
			}
		})
	}
}
