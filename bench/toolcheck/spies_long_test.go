//go:build e2e

package toolcheck

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Head's tools each leave out one value, which shows only if base was given a reply that it could use.
func TestLongASpyLearnsTheRepliesThatAWrapperReads(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"calls/get_ship":     "the reply's ship.owner.address.city", // nested fields
		"calls/search_ports": "the reply's 0.country",               // a list at the root
		"calls/get_tide":     "the reply's phase",                   // a status that must be "OK"
		"calls/find_pilot":   "the reply's pilots.1.station",        // a lookup by name
	}
	for program, name := range map[string]string{"node": "server.cjs", "python3": "server.py"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(filepath.Join("testdata", "spied", name))
			must(t, err)
			filesOf := func(build string) map[string]string {
				return map[string]string{
					name: string(source), "start": fmt.Sprintf(`exec %s "$1/%s" %s`, program, name, build),
					"site/sitecustomize.py": "import os\nos.environ['OWN_SITECUSTOMIZE'] = 'ran'\n",
				}
			}
			const section = `mcp: 'sh "$REV/start" "$REV"'` + "\nenv: {API_URL: $UPSTREAM, PYTHONPATH: $REV/site}"
			o := openCheckouts(t, section, filesOf("sound"), filesOf("faulty"), nil)
			for _, id := range slices.Sorted(maps.Keys(want)) {
				base, head := o.pair(t, id, 1)
				wantAllPassed(t, base)
				if failures := failuresOf(head); !strings.Contains(failures, "does not show "+want[id]) {
					t.Errorf("want %s to miss %s; it fails %q, and base had %+v", id, want[id], failures, base.Transcript.Steps[0])
				}
			}
		})
	}
}
