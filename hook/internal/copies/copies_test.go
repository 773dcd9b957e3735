package copies

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

// twoCopies rename the word s0 to s1 and to s2.
var twoCopies = []Copy{{1, strings.NewReplacer("s0", "s1")}, {2, strings.NewReplacer("s0", "s2")}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTextGainsAreRepeatedWhereTheHookPutThem(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ file, before, after, want string }{
		{"log.txt", "old\n", "old\ns0\n", "old\ns0\ns1\ns2\n"},
		{"newest-first.md", "# Notes\nold\n", "# Notes\ns0\nold\n", "# Notes\ns1\ns2\ns0\nold\n"},
		{"summary.md", "old\n", "s0\n", "s0\n"},
		{"list.json", `{"v":1,"all":["old"]}`, `{"v":1,"all":["old","s0"]}`, `{"v":1,"all":["old","s0","s1","s2"]}`},
		{"by-id.json", `{"old":1}`, `{"old":1,"s0":2}`, `{"old":1,"s0":2,"s1":2,"s2":2}`},
	} {
		file := filepath.Join(t.TempDir(), test.file)
		must(t, os.WriteFile(file, []byte(test.before), 0o644))
		gain, err := BeginText(t.Context(), file)
		must(t, err)
		must(t, os.WriteFile(file, []byte(test.after), 0o644))
		must(t, gain.End(t.Context()))
		must(t, gain.Repeat(t.Context(), twoCopies))
		if got, _ := os.ReadFile(file); string(got) != test.want {
			t.Errorf("%s: %q, want %q", test.file, got, test.want)
		}
	}
}

func TestCopiedRowsKeepTheirLinksAndIndexes(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "store.db")
	must(t, os.WriteFile(file, nil, 0o644))
	execute := func(statements string) {
		db := sqlitediff.OpenToFill(file)
		defer db.Close()
		_, err := db.ExecContext(t.Context(), statements)
		must(t, err)
	}
	execute(`CREATE TABLE sessions(id INTEGER PRIMARY KEY, name TEXT UNIQUE);
		CREATE TABLE notes(session INTEGER REFERENCES sessions, body TEXT, hash TEXT UNIQUE);
		CREATE TABLE audit(body TEXT);
		CREATE TRIGGER audited AFTER INSERT ON notes BEGIN INSERT INTO audit VALUES (new.body); END;
		CREATE VIRTUAL TABLE words USING fts5(body, content=notes);
		INSERT INTO sessions(name) VALUES ('old')`)
	gain, err := BeginSQLite(t.Context(), file)
	must(t, err)
	execute(`INSERT INTO sessions(name) VALUES ('s0');
		INSERT INTO notes VALUES (2, 'hello s0', '0123456789abcdef');
		INSERT INTO words(words) VALUES ('rebuild')`)
	must(t, gain.End(t.Context()))
	must(t, gain.Repeat(t.Context(), twoCopies))

	db := sqlitediff.OpenToFill(file)
	defer db.Close()
	for statement, want := range map[string]string{
		"SELECT name, body FROM notes JOIN sessions ON id = session ORDER BY id": "[[s0 hello s0] [s1 hello s1] [s2 hello s2]]",
		"SELECT count(DISTINCT hash), max(length(hash)) FROM notes":              "[[3 16]]",
		"SELECT count(*) FROM audit":                                             "[[3]]",
		"SELECT body FROM words('s2')":                                           "[[hello s2]]",
	} {
		if rows, err := query(t.Context(), db, statement); err != nil || fmt.Sprint(rows) != want {
			t.Errorf("%s: %v, %v", statement, rows, err)
		}
	}
}
