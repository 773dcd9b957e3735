package sqlitediff

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const testSchema = `
PRAGMA page_size = 512;
PRAGMA journal_mode = wal;
CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT, hits INTEGER DEFAULT 0);
CREATE INDEX notes_by_hits ON notes (hits);
CREATE TABLE tags (name TEXT PRIMARY KEY, note INTEGER) WITHOUT ROWID;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
INSERT INTO notes (id, body) SELECT 3 * i, printf('%.*c', 5 + (i % 7 = 0) * 1500 + i % 40, 'x') FROM n;
INSERT INTO tags SELECT 'tag' || id, id FROM notes WHERE id % 5 = 0;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);
INSERT INTO meta VALUES ('version', '1'), ('owner', 'me');`

// Each workload starts from one of these: with free pages, with none, and with a file that shrinks.
var testSchemas = []string{
	testSchema + "DELETE FROM notes WHERE id BETWEEN 400 AND 500",
	testSchema,
	"PRAGMA auto_vacuum = full;" + testSchema,
}

// store is a saved copy, and a live one with a writer that stays open.
type store struct {
	t        *testing.T
	path     string
	writer   *sql.DB
	baseline *Baseline
}

func newStore(t *testing.T, schema string) store {
	dir := filepath.Join(t.TempDir(), "odd #name?")
	saved, live := filepath.Join(dir, "saved.db"), filepath.Join(dir, "live.db")
	must(t, os.Mkdir(dir, 0o700))
	db := open(saved, "_pragma=synchronous(off)")
	_, err := db.Exec(schema)
	must(t, err, db.Close())
	data, err := os.ReadFile(saved)
	must(t, err, os.WriteFile(live, data, 0o600))
	s := store{t: t, path: live, writer: open(live, "_pragma=synchronous(off)")}
	s.baseline, err = OpenBaseline(saved)
	must(t, err)
	t.Cleanup(func() { must(t, s.writer.Close(), s.baseline.Close()) })
	return s
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (s store) exec(statement string) {
	s.t.Helper()
	_, err := s.writer.Exec(statement)
	must(s.t, err)
}

func (s store) compare() *Change {
	change, err := s.baseline.Compare(s.path)
	must(s.t, err)
	s.t.Cleanup(func() { _ = change.Close() })
	return change
}

func texts(rows []Row) []string {
	var all []string
	for _, row := range rows {
		var own []string
		for _, value := range row.Values {
			if text, ok := value.(string); ok {
				own = append(own, text)
			}
		}
		all = append(all, strings.Join(own, "|"))
	}
	slices.Sort(all)
	return all
}

// without returns rows, less one row for each of known.
func without(rows, known []Row) []Row {
	left := map[uint64]int{}
	for _, row := range known {
		left[row.Key]++
	}
	return slices.DeleteFunc(rows, func(row Row) bool {
		left[row.Key]--
		return left[row.Key] >= 0
	})
}

func (s store) whole(db *sql.DB, query string) []Row {
	var rows []Row
	must(s.t, eachRow(s.t.Context(), db, query, nil, func(row Row) { rows = append(rows, row) }))
	return rows
}

func randomWrite(random *rand.Rand) string {
	id, size := 3*random.IntN(300), []int{1, 30, 400, 3000}[random.IntN(4)]
	text := fmt.Sprintf("printf('%%.*c', %d, '%c')", size, 'a'+random.IntN(3))
	writes := []string{
		"INSERT INTO notes (body) VALUES (" + text + ")",
		"INSERT INTO notes (body) SELECT body FROM notes ORDER BY id LIMIT 1",
		fmt.Sprintf("REPLACE INTO notes (id, body) VALUES (%d, %s)", id+random.IntN(2), text),
		fmt.Sprintf("REPLACE INTO notes (id, body) VALUES (%d, %s)", -random.Int64(), text),
		fmt.Sprintf("UPDATE notes SET body = %s WHERE id = %d", text, id),
		fmt.Sprintf("UPDATE notes SET hits = hits + 1 WHERE id = %d", id),
		fmt.Sprintf("REPLACE INTO tags VALUES (%s, %d)", text, id),
		// The same length and start: only an overflow page changes.
		fmt.Sprintf("UPDATE notes SET body = substr(body, 1, length(body) - 1) || '!' WHERE id = %d", id/21*21),
		fmt.Sprintf("UPDATE notes SET body = %s, hits = 2 WHERE id BETWEEN %d AND %[2]d + 20", text, id),
		"PRAGMA wal_checkpoint(TRUNCATE)",
		"INSERT OR REPLACE INTO meta VALUES ('version', '1')",
		fmt.Sprintf("DELETE FROM notes WHERE id = %d", id),
		// Equal text moves to other rowids, and whole pages are freed.
		fmt.Sprintf("INSERT INTO notes (body) SELECT body FROM notes WHERE id BETWEEN %d AND %d; "+
			"DELETE FROM notes WHERE id BETWEEN %[1]d AND %[2]d", id, id+size%100),
		fmt.Sprintf("UPDATE OR IGNORE notes SET id = id + 1 WHERE id = %d", id),
	}
	if random.IntN(25) == 0 {
		writes = []string{"VACUUM", "ALTER TABLE tags RENAME TO t; ALTER TABLE t RENAME TO tags"}
	}
	return writes[random.IntN(len(writes))]
}

func TestAddedAgreesWithReadingBothFilesWhole(t *testing.T) {
	queries := []string{
		"SELECT * FROM notes",
		"SELECT * FROM meta",
		"select body from \"notes\" where hits > 0 or id < 30 order by id desc",
		"SELECT body FROM notes UNION ALL SELECT name FROM tags",
		"SELECT body FROM notes UNION ALL SELECT name FROM tags ORDER BY body",
		"SELECT body FROM notes WHERE body <> ' UNION ALL SELECT name FROM tags WHERE '",
		"SELECT body, name FROM notes JOIN tags ON note = id",
		"SELECT body FROM notes ORDER BY id DESC LIMIT 2",
		"SELECT 'total ' || sum(length(body)) FROM notes",
		"SELECT DISTINCT body FROM notes",
		"SELECT body FROM notes WHERE id IN (SELECT note FROM tags)",
	}
	narrowRuns := 0
	for seed := range uint64(90) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, random := newStore(t, testSchemas[seed%3]), rand.New(rand.NewPCG(seed, 0))
			for range 1 + random.IntN(4) {
				s.exec(randomWrite(random))
			}
			change := s.compare()
			if !change.touched.unknown {
				narrowRuns++
			}
			for _, query := range queries {
				got, err := change.Added(t.Context(), query)
				must(t, err)
				want := without(s.whole(s.writer, query), s.whole(s.baseline.db, query))
				if diff := cmp.Diff(texts(want), texts(got)); diff != "" {
					t.Errorf("%s\n%s", query, diff)
				}
			}
		})
	}
	if narrowRuns < 20 || narrowRuns > 80 {
		t.Errorf("%d of 90 runs took the short way; both ways need testing", narrowRuns)
	}
}

func TestARowThatTakesADeletedRowidIsNew(t *testing.T) {
	s := newStore(t, testSchema)
	s.exec("DELETE FROM notes; INSERT INTO notes (id, body) VALUES (30, 'again')")
	rows, err := s.compare().Added(t.Context(), "SELECT body FROM notes;")
	if must(t, err); !slices.Equal(texts(rows), []string{"again"}) {
		t.Errorf("got %q", texts(rows))
	}
}

func TestARowThatIsReplacedByItsEqualIsNotNew(t *testing.T) {
	s := newStore(t, testSchema)
	s.exec("INSERT OR REPLACE INTO meta VALUES ('version', '1')")
	rows, err := s.compare().Added(t.Context(), "")
	if must(t, err); len(rows) > 0 {
		t.Errorf("got %q", texts(rows))
	}
}

func TestOneInsertReadsOneRow(t *testing.T) {
	s := newStore(t, testSchema)
	s.exec("INSERT INTO notes (body) VALUES ('new')")
	change := s.compare()
	if change.touched.unknown || !change.touched.rowids[901] || len(change.touched.rowids) > 20 {
		t.Errorf("touched %+v", change.touched)
	}
	selections, err := change.splitQuery(t.Context(), "SELECT body FROM notes WHERE hits = 0")
	must(t, err)
	var steps []Row
	must(t, eachRow(t.Context(), change.db, "EXPLAIN QUERY PLAN "+selections[0].byRowid, []any{"[]"}, func(row Row) { steps = append(steps, row) }))
	if plan := strings.Join(texts(steps), "\n"); !strings.Contains(plan, "rowid=?") {
		t.Errorf("the plan does not look rows up:\n%s", plan)
	}
}

func TestReadingAClosedStoreLeavesNoFile(t *testing.T) {
	s := newStore(t, testSchema)
	s.exec("INSERT INTO notes (body) VALUES ('new')")
	must(t, s.writer.Close())
	rows, err := s.compare().Added(t.Context(), "SELECT body FROM notes")
	files, listErr := os.ReadDir(filepath.Dir(s.path))
	if must(t, err, listErr); !slices.Equal(texts(rows), []string{"new"}) || len(files) != 2 {
		t.Errorf("got %q, and the files %v", texts(rows), files)
	}
}

func TestByDefaultTextCountsOnceAndAsStored(t *testing.T) {
	// The schema gets a virtual table of a module that we do not have, as sqlite-vec would leave it.
	s := newStore(t, `
		CREATE TABLE "my ""notes""" (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT, at DATETIME, vector BLOB);
		CREATE VIRTUAL TABLE search USING fts5(body);
		CREATE TABLE near_chunks00 (body TEXT);
		PRAGMA writable_schema = on;
		INSERT INTO sqlite_schema VALUES ('table', 'near', 'near', 0, 'CREATE VIRTUAL TABLE near USING vec0(v float[2])');`)
	s.exec(`INSERT INTO "my ""notes""" VALUES (NULL, CAST(x'41e4b8' AS TEXT), '2026-03-14 21:07:52', x'42');
		INSERT INTO search VALUES ('indexed'); INSERT INTO near_chunks00 VALUES ('helper')`)
	change := s.compare()
	for query, want := range map[string]string{"": "A\xe4\xb8|2026-03-14 21:07:52", "SELECT body FROM search": "indexed"} {
		rows, err := change.Added(t.Context(), query)
		if must(t, err); !slices.Equal(texts(rows), []string{want}) {
			t.Errorf("%q gave %q", query, texts(rows))
		}
	}
}

func TestEveryRowOfANewFileOrTableIsNew(t *testing.T) {
	s := newStore(t, "CREATE TABLE old (body); INSERT INTO old VALUES ('old')")
	s.exec("CREATE TABLE fresh (body); INSERT INTO fresh VALUES ('fresh'); ALTER TABLE old ADD COLUMN extra")
	rows, err := s.compare().Added(t.Context(), "")
	if must(t, err); !slices.Equal(texts(rows), []string{"fresh"}) {
		t.Errorf("got %q", texts(rows))
	}

	none, err := OpenBaseline(s.path + ".missing")
	must(t, err)
	defer none.Close()
	change, err := none.Compare(s.path)
	must(t, err)
	defer change.Close()
	rows, err = change.Added(t.Context(), "")
	growth, growthErr := change.Growth(t.Context(), "SELECT count(*) FROM old")
	if must(t, err, growthErr); len(rows) != 2 || growth != 1 {
		t.Errorf("got %q and a growth of %d", texts(rows), growth)
	}
}

func FuzzPagesNeverPanic(f *testing.F) {
	f.Add([]byte{tableLeaf, 0, 0, 0, 2, 0, 0, 0, 0, 20, 0xff, 0xff}, uint32(2))
	f.Fuzz(func(_ *testing.T, start []byte, number uint32) {
		page, old := make([]byte, 512), make([]byte, 512)
		copy(page, start)
		copy(old, start[:len(start)/2])
		(&savedPages{pageSize: 512}).note(&touchedRows{rowids: map[int64]bool{}}, number, page, old)
	})
}
