//go:build e2e && long

package e2e_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// toolCode is the part of a file that runs when a tool is called, as the first and last line of each stretch.
type toolCode struct {
	file      string
	stretches [][2]int
}

// toolCodeOf covers the handlers of each server's newest release, and what they call. It leaves out start-up,
// schemas, the transport, resources, prompts, and code that only logs.
var toolCodeOf = map[string][]toolCode{
	"memory": {{file: "dist/index.js", stretches: [][2]int{
		{52, 207}, {254, 259}, {278, 283}, {308, 313}, {333, 338}, {361, 366}, {386, 391}, {409, 413}, {433, 437}, {457, 461},
	}}},
	"thinking": {
		{file: "dist/lib.js", stretches: [][2]int{{34, 47}, {52, 77}}},
		{file: "dist/index.js", stretches: [][2]int{{105, 114}}},
	},
	"git":    {{file: "mcp_server_git/server.py", stretches: [][2]int{{76, 413}, {524, 694}}}},
	"sqlite": {{file: "mcp_server_sqlite/server.py", stretches: [][2]int{{139, 162}, {311, 369}}}},
	"time":   {{file: "mcp_server_time/server.py", stretches: [][2]int{{76, 188}, {224, 264}}}},

	"tavily": {{file: "build/index.js", stretches: [][2]int{{79, 96}, {381, 504}, {513, 904}}}},
	"prometheus": {{file: "prometheus_mcp_server/server.py", stretches: [][2]int{
		{42, 43}, {67, 106}, {181, 191}, {195, 232}, {239, 249}, {258, 264}, {266, 273}, {300, 322}, {355, 396},
		{443, 484}, {488, 543}, {582, 628}, {676, 724},
	}}},
}

func (c toolCode) holds(line int) bool {
	return slices.ContainsFunc(c.stretches, func(stretch [2]int) bool { return stretch[0] <= line && line <= stretch[1] })
}

// mutant is a file with one line replaced.
type mutant struct {
	Line           int // from 1
	Text, Operator string
	file           string
	original       []string // the file's lines
}

func (m mutant) source() string {
	lines := slices.Clone(m.original)
	lines[m.Line-1] = m.Text
	return strings.Join(lines, "\n")
}

// equivalence names mutants that no call can tell from the original.
type equivalence struct {
	Server, File, Text, Why string
	Lines                   [2]int
}

// whyEquivalent returns the reason that testdata gives, or nothing for a mutant that it does not list.
func (m mutant) whyEquivalent(t *testing.T, server string) string {
	for _, entry := range readAnyServerList[equivalence](t, "equivalent-mutants.yml") {
		if entry.Server != server || entry.File != m.file || m.Line < entry.Lines[0] || m.Line > entry.Lines[1] {
			continue
		}
		if entry.Text == "" || entry.Text == strings.TrimSpace(m.Text) {
			return entry.Why
		}
	}
	return ""
}

// drawMutants shuffles the lines that can be mutated, and takes a random mutant of each in turn, going round again
// if it must. Drawing from all mutants alike would favour arithmetic, where one sign gives eleven of them.
// A larger count keeps the mutants of a smaller one.
func drawMutants(t *testing.T, server string, seed uint64, count int) []mutant {
	t.Helper()
	var lines [][]mutant
	for _, code := range toolCodeOf[server] {
		byLine := map[int][]mutant{}
		for _, m := range listMutants(t, server, code.file) {
			if code.holds(m.Line) {
				byLine[m.Line] = append(byLine[m.Line], m)
			}
		}
		for _, line := range slices.Sorted(maps.Keys(byLine)) {
			lines = append(lines, byLine[line])
		}
	}
	if len(lines) == 0 {
		t.Fatalf("found nothing to mutate in %q", server)
	}

	random := rand.New(rand.NewPCG(seed, 0))
	shuffle(random, lines)
	rounds := 0
	for _, mutants := range lines {
		shuffle(random, mutants)
		rounds = max(rounds, len(mutants))
	}
	var drawn []mutant
	for round := range rounds {
		for _, mutants := range lines {
			if round < len(mutants) {
				drawn = append(drawn, mutants[round])
			}
		}
	}
	t.Logf("%s has %d mutants on %d lines", server, len(drawn), len(lines))
	return drawn[:min(count, len(drawn))]
}

func shuffle[Item any](random *rand.Rand, items []Item) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// listMutants asks the mutation library of the file's language for all of its one-line mutants.
func listMutants(t *testing.T, server, file string) []mutant {
	t.Helper()
	path := testbot.Tool(t, "any-servers/"+server+"-"+anyServers[server].newest+"/"+file)
	scripts := filepath.Join(testbot.Root(t), "e2e", "testdata", "mutants")
	var list *exec.Cmd
	if filepath.Ext(file) == ".py" {
		python := testbot.Tool(t, "any-servers/mutators/cosmic-ray/bin/python")
		list = exec.Command(python, filepath.Join(scripts, "list_python.py"), path)
	} else {
		list = exec.Command("node", filepath.Join(scripts, "list_javascript.mjs"), path)
		list.Dir = testbot.Tool(t, "any-servers/mutators/stryker")
	}
	list.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	list.Stderr = t.Output()
	output, err := list.Output()
	if err != nil {
		t.Fatalf("listing the mutants of %s: %v", path, err)
	}
	var mutants []mutant
	if err := json.Unmarshal(output, &mutants); err != nil {
		t.Fatalf("listing the mutants of %s: %v", path, err)
	}
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(source), "\n")
	for i := range mutants {
		mutants[i].file = file
		mutants[i].original = lines
	}
	return mutants
}
