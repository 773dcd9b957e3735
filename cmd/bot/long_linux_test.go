//go:build e2e

package main

import (
	"strings"
	"syscall"
	"testing"
)

// These stories measure a hook many times over.
func TestLongStories(t *testing.T) { runStories(t, "testdata/long-stories") }

func TestLongALargeTextStoreTakesLittleMemory(t *testing.T) {
	t.Parallel()
	const mostMB = 200
	line := `{"text": "` + strings.Repeat("x", 4000) + `"}`
	repo := hookRepo(t, `[ -e "$HOME/notes.jsonl" ] || yes '`+line+`' | head -n 20000 > "$HOME/notes.jsonl"`)
	cmd := repo.BotCommand("run", "--label", "large", "--tasks", "input/short-prompt")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage); usage.Maxrss > mostMB<<10 {
		t.Errorf("a store of 80 MB took %d MB", usage.Maxrss>>10)
	}
}
