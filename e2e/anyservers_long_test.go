//go:build e2e && long

package e2e_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

var selfRuns = flag.Int("runs", 20, "how many times each server without file tools is compared with itself")

func TestAnyServerToolsWorkWithOnlyAStartCommand(t *testing.T) {
	listed, working := 0, 0
	for _, name := range slices.Sorted(maps.Keys(anyServers)) {
		t.Run(name, func(t *testing.T) {
			repo := newAnyServerRepo(t, name, "")
			commit := repo.commitRelease(t, anyServers[name].newest)
			report := repo.compare(t, commit, commit)
			if len(report.Reach.Tools) == 0 {
				t.Fatalf("reach.tools is empty: %s", report.describe())
			}
			worked := 0
			for _, tool := range report.Reach.Tools {
				if tool.Worked > 0 {
					worked++
				} else {
					t.Logf("%s never worked in %d calls: %s", tool.Name, tool.Calls, tool.LastError)
				}
			}
			t.Logf("%d of %d tools worked, in %.0f s", worked, len(report.Reach.Tools), report.Seconds)
			listed += len(report.Reach.Tools)
			working += worked
		})
	}
	t.Logf("%d of %d tools worked in all", working, listed)
	if 10*working < 9*listed {
		t.Error("want at least 90%")
	}
}

// Each run has a seed of its own, and so makes other calls.
func TestAnyServerAgainstItself(t *testing.T) {
	t.Parallel()
	for name, server := range anyServers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := newAnyServerRepo(t, name, "")
			commit := repo.commitRelease(t, server.newest)
			passes := 0
			for seed := 1; seed <= *selfRuns; seed++ {
				report := repo.compare(t, commit, commit, "--seed", fmt.Sprint(seed))
				if report.Verdict == result.NoChange {
					passes++
				} else {
					t.Errorf("seed %d: %s", seed, report.describe())
				}
			}
			t.Logf("no change in %d of %d runs", passes, *selfRuns)
		})
	}
}

// releasePair is two successive releases.
type releasePair struct {
	Server, Base, Head string
	// Losses says, by case, what calling the two releases directly showed.
	Losses map[string]string
}

func TestAnyServerReleasesRaiseOnlyTrueAlarms(t *testing.T) {
	t.Parallel()
	for _, pair := range readAnyServerList[releasePair](t, "releases.yml") {
		t.Run(pair.Server+"-"+pair.Head, func(t *testing.T) {
			t.Parallel()
			repo := newAnyServerRepo(t, pair.Server, "")
			base := repo.commitRelease(t, pair.Base)
			head := repo.commitRelease(t, pair.Head)
			report := repo.compare(t, base, head)
			t.Logf("from %s, in %.0f s: %s", pair.Base, report.Seconds, report.describe())

			confirmed := slices.Sorted(maps.Keys(pair.Losses))
			if !slices.Equal(report.worse(), confirmed) {
				t.Errorf("%q are worse, and releases.yml confirms %q", report.worse(), confirmed)
			}
			if len(report.worse()) == 0 && !report.passed() {
				t.Errorf("no case is worse, yet the verdict is %s", report.Verdict)
			}
		})
	}
}
