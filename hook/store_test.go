package hook_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStoreForEachSession(t *testing.T) {
	t.Parallel()
	hook := script(`mkdir -p "$HOME/s"; echo locked > "$HOME/s/lock"`,
		`"$1" sql "$HOME/s/index" 'CREATE TABLE IF NOT EXISTS other (x)' < /dev/null`,
		`set -- "$1" "$HOME/s/$CLAUDE_CODE_SESSION_ID"`, logEvent)
	f := prepared(t, scriptConfig+"  db: $HOME/s/*\n  rows: SELECT text FROM log", nil, hook, 10)
	for range 2 {
		if trial := f.head("claude/prompt", 10); failed(trial) != "" || strings.Count(trial.Stored, "hook_event_name") != 1 {
			t.Errorf("%+v", trial)
		}
	}
}

func TestAnUpdatedRowIsNew(t *testing.T) {
	t.Parallel()
	hook := script(`"$1" sql "$2" 'CREATE TABLE IF NOT EXISTS log (text); CREATE TABLE IF NOT EXISTS latest (id PRIMARY KEY, text) WITHOUT ROWID;
		INSERT INTO latest VALUES (1, :event) ON CONFLICT DO UPDATE SET text = excluded.text'`)
	if trial := prepared(t, scriptConfig, nil, hook, 10).head("codex/shell", 10); failed(trial) != "" {
		t.Errorf("%+v", trial)
	}
}

// With this settle time the test would never end if it were paid.
func TestALateWriteIsAwaitedOnlyWhileItsProcessLives(t *testing.T) {
	t.Parallel()
	late := script(`event=$(cat)`, `(sleep 0.1; printf '%s\n' "$event" | `+logEvent+`) > /dev/null 2>&1 &`)
	base, head := prepared(t, scriptConfig+"  settle: 1h", script(logEvent), late, 10).pair("claude/prompt", 10)
	if failed(base) != "" || failed(head) != "" || head.Stored != base.Stored {
		t.Errorf("base %+v\nhead %+v", base, head)
	}
}

func TestADaemonThatTheSessionStarts(t *testing.T) {
	t.Parallel()
	pids := filepath.Join(t.TempDir(), "pids")
	hook := script(`event=$(cat)`,
		`case $event in *SessionStart*)`,
		`  rm -f "$TMPDIR/queue"; mkfifo "$TMPDIR/queue"`,
		`  (while read -r line; do sleep 0.02; printf %s "$line" | `+logEvent+`; done) 0<> "$TMPDIR/queue" > /dev/null 2>&1 &`,
		`  echo $! >> `+pids,
		`esac`,
		`[ -p "$TMPDIR/queue" ] && printf '%s\n' "$event" > "$TMPDIR/queue"`)
	f := prepared(t, "\n  command: '\"$REV/hook\" \"$BOT\" \"$DB\"'\n  settle: 1200ms", nil, hook, 7)
	for _, name := range []string{"claude/prompt", "claude/failure", "claude/session-start"} {
		if trial := f.head(name, 7); failed(trial) != "" || strings.Count(trial.Stored, "hook_event_name") != 1 {
			t.Errorf("%s: %+v", name, trial)
		}
	}
	started, err := os.ReadFile(pids)
	if err != nil {
		t.Fatal(err)
	}
	for pid := range strings.FieldsSeq(string(started)) {
		state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
		if errors.Is(err, exec.ErrNotFound) {
			t.Fatal(err)
		}
		if len(state) > 0 && state[0] != 'Z' {
			t.Errorf("daemon %s is still running", pid)
		}
	}
}

func TestAMoveToSQLiteMustCarryRecordsOverAndWaitForLocks(t *testing.T) {
	t.Parallel()
	f := preparedFor(t, notebookConfig, notebookWith(""), notebookWith("moves to SQLite, and waits for no lock"), 5, "store/upgrade")
	if got := broken(f.pair("store/upgrade", 5)); !strings.Contains(got, "records_survive") {
		t.Errorf("upgrade: %q", got)
	}
	if got := failed(f.head("store/locked", 5)); !strings.Contains(got, "all_land") {
		t.Errorf("locked: %q", got)
	}
}

func TestAReplacedRowDoesNotHideALostEvent(t *testing.T) {
	t.Parallel()
	const meta = `"$1" sql "$2" 'CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value);
		INSERT OR REPLACE INTO meta VALUES ("version", 1)' < /dev/null`
	head := script(meta, `event=$(cat)`, `case $event in *'"Stop"'*) exit ;; esac`, `printf %s "$event" | `+logEvent)
	f := prepared(t, scriptConfig, script(meta, logEvent), head, 5)
	if got := broken(f.pair("claude/stop", 5)); !strings.Contains(got, "row_added") {
		t.Errorf("got %q", got)
	}
}

func TestASecondWriteWithinSettleIsCounted(t *testing.T) {
	t.Parallel()
	hook := script(logEvent, `(sleep 0.3; echo afterthought | `+logEvent+`) > /dev/null 2>&1 &`)
	f := prepared(t, scriptConfig+"  settle: 1m", nil, hook, 5)
	if trial := f.head("claude/prompt", 5); !strings.Contains(trial.Stored, "afterthought") {
		t.Error(trial.Stored)
	}
}
