package hook_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// Each side's hook fills its store with its own name, and logs which file the store is.
func TestSidesTakeTurnsWithTheirStoresFilesAndKeepTheirOwnRecords(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	storing := func(name string) files {
		return files{"hook.sh": `#!/bin/sh
store=$HOME/$(basename "$(dirname "$HOME")").jsonl
[ -e "$store" ] || yes '{"side": "` + name + `"}' | head -n 9000 > "$store"
tr -d '\n' >> "$store"; echo >> "$store"
[ ! -e ` + log + ` ] || echo ` + name + ` $(grep -c '"side": "` + name + `"' "$store") $(ls -i "$store") >> ` + log + "\n"}
	}
	f := prepared(t, shellConfig+"\n  db: $HOME/*.jsonl", storing("old"), storing("newer"), 6)
	for _, time := range []result.Metric{result.SpawnMS, cpuMS} {
		if err := os.WriteFile(log, nil, 0o644); err != nil {
			t.Fatal(err)
		}
		for rep := 1; rep <= 4; rep++ {
			f.run(bench.Request{Cell: cell("claude/prompt", 6), Rep: rep, Order: []result.Side{result.Base, result.Head},
				TimeOnly: true, Times: []result.Metric{time}})
		}
		logged, _ := os.ReadFile(log)
		inodes := map[string][]string{}
		for line := range strings.Lines(string(logged)) {
			words := strings.Fields(line)
			if words[1] != "9000" {
				t.Errorf("%s: a store has lost its own records: %s", time, line)
			}
			inodes[words[0]] = append(inodes[words[0]], words[2])
		}
		if len(inodes["old"]) != 4 || len(inodes["newer"]) != 4 {
			t.Fatalf("%s: %v", time, inodes)
		}
		a, b := inodes["old"][0], inodes["newer"][0]
		if !slices.Equal(inodes["old"], []string{a, b, b, a}) || !slices.Equal(inodes["newer"], []string{b, a, a, b}) {
			t.Errorf("%s: the stores were the files %v", time, inodes)
		}
	}
}
