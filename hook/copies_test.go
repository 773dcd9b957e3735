package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var corpusLine = regexp.MustCompile(`head: corpus (\d+) holds (\d+) rows`)

// largestCorpus returns how many rows the last corpus that was built holds.
func (f fixture) largestCorpus() int {
	found := corpusLine.FindAllStringSubmatch(f.log.String(), -1)
	rows, _ := strconv.Atoi(found[len(found)-1][2])
	return rows
}

func TestAutoFillCopiesWhatTheHookWrote(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		size     int
		db, body string
	}{
		"the reference hook": {size: 1000, db: "$DB", body: `exec "$BOT" memhook --harness claude-code`},
		"a unique key": {size: 400, db: "$DB", body: `exec "$BOT" sql "$MEMHOOK_DB" "CREATE TABLE IF NOT EXISTS e(id TEXT PRIMARY KEY, body TEXT) WITHOUT ROWID;
			INSERT INTO e VALUES (hex(randomblob(16)), :event)"`},
		"JSON Lines":            {size: 400, db: "$HOME/log.jsonl", body: `{ tr -d '\n'; echo; } >> "$HOME/log.jsonl"`},
		"a file for each event": {size: 400, db: "$HOME/notes/*.md", body: `mkdir -p "$HOME/notes"; tr -d '\n' > "$(mktemp "$HOME/notes/XXXXXXXX.md")"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			starts := filepath.Join(t.TempDir(), "starts")
			checkout := files{"hook.sh": fmt.Sprintf("#!/bin/sh\necho >> %s\nBOT=$1\n%s\n", starts, test.body)}
			section := "\n  command: $REV/hook.sh $BOT\n  env: {MEMHOOK_DB: $DB}\n  fill: auto\n  db: " + test.db
			size := test.size
			f := preparedFor(t, section, nil, checkout, size, "claude/prompt")
			counted, _ := os.ReadFile(starts)
			if rows := f.largestCorpus(); rows < size*9/10 || rows > size*3/2 || len(counted) > 150 {
				t.Errorf("%d rows from %d starts\n%s", rows, len(counted), f.log)
			}
			if trial := f.head("claude/prompt", size); failed(trial) != "" {
				t.Errorf("on the copies: %s", failed(trial))
			}
		})
	}
}

func TestAutoFillReplaysWhenTheHookFailsOnCopies(t *testing.T) {
	t.Parallel()
	// Each line has its number, which the hook checks before it adds one.
	numbered := files{"hook.sh": `#!/bin/sh
log="$HOME/log.txt"
: >> "$log"
exec awk -v file="$log" '
	FILENAME == file && $1 != FNR { print "the log is out of order" > "/dev/stderr"; exit 1 }
	FILENAME != file { print NR, $0 >> file }' "$log" -
`}
	f := prepared(t, shellConfig+"\n  fill: auto\n  db: $HOME/log.txt", nil, numbered, 160)
	said := f.log.String()
	if !strings.Contains(said, "so events are replayed") || !strings.Contains(said, "the log is out of order") {
		t.Errorf("it said:\n%s", said)
	}
	if rows, trial := f.largestCorpus(), f.head("claude/prompt", 160); rows != 160 || failed(trial) != "" {
		t.Errorf("%d rows, and then: %s", rows, failed(trial))
	}
}
