package memhook_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/tools/memhook"
)

func fire(stdin string, args ...string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = memhook.Main(append(args, "--harness", "claude-code"), strings.NewReader(stdin), &out, &errs)
	return code, out.String(), errs.String()
}

func TestSessionOpensWithItsOwnProjectsMemories(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("MEMHOOK_DB", filepath.Join(dir, "odd #name?", "m.db"))
	eager := filepath.Join(dir, "settings.json")
	if err := os.WriteFile(eager, []byte(`{"lazy_store": false}`), 0o600); err != nil {
		t.Fatal(err)
	}
	fire(`{"hook_event_name": "UserPromptSubmit", "cwd": "/a", "prompt": "fix the\nparser"}`)
	fire(`{"hook_event_name": "UserPromptSubmit", "cwd": "/b", "prompt": "elsewhere"}`)
	fire(`{"hook_event_name": "Stop", "cwd": "/a", "last_assistant_message": "done"}`)

	const want = "Latest in this project, newest first:\n- done\n- fix the parser\n"
	for _, args := range [][]string{nil, {"--settings", eager}} {
		if code, stdout, stderr := fire(`{"hook_event_name": "SessionStart", "cwd": "/a"}`, args...); code != 0 || stdout != want {
			t.Errorf("%v: exit %d, %q, %q", args, code, stdout, stderr)
		}
	}
}

func TestWritersThatRaceToCreateTheStoreAllSucceed(t *testing.T) {
	t.Setenv("MEMHOOK_DB", filepath.Join(t.TempDir(), "m.db"))
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			if code, _, stderr := fire(`{"hook_event_name": "UserPromptSubmit", "prompt": "hello"}`); code != 0 {
				t.Error(stderr)
			}
		})
	}
	writers.Wait()
	if _, stdout, _ := fire(`{"hook_event_name": "SessionStart"}`); strings.Count(stdout, "hello") != 4 {
		t.Errorf("recalled %q", stdout)
	}
	const walFormat = 2 // in byte 18 of the header
	if file, err := os.ReadFile(os.Getenv("MEMHOOK_DB")); err != nil || file[18] != walFormat {
		t.Errorf("the store is not in WAL mode: %v", err)
	}
}

func TestBadInputNeverBlocksTheHarness(t *testing.T) {
	t.Setenv("MEMHOOK_DB", filepath.Join(t.TempDir(), "m.db"))
	if code, _, stderr := fire("not json"); code != 1 || !strings.Contains(stderr, "not a hook event") {
		t.Errorf("exit %d, %q", code, stderr)
	}
	if code, _, stderr := fire("{}", "--verbose"); code != 1 || !strings.Contains(stderr, "usage") {
		t.Errorf("exit %d, %q", code, stderr)
	}
}
