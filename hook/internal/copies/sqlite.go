package copies

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

// sqliteGain is the rows that each table of a file gained.
type sqliteGain struct {
	file   string
	before map[string]bool // the identity of each row
	tables []*table
}

// BeginSQLite notes which rows a SQLite file holds.
func BeginSQLite(ctx context.Context, file string) (Gain, error) {
	g := &sqliteGain{file: file, before: map[string]bool{}}
	tables, err := readTables(ctx, file)
	for _, t := range tables {
		for _, row := range t.rows {
			g.before[t.identity(row)] = true
		}
	}
	return g, err
}

func (g *sqliteGain) End(ctx context.Context) error {
	tables, err := readTables(ctx, g.file)
	for _, t := range tables {
		t.rows = slices.DeleteFunc(t.rows, func(row []any) bool { return g.before[t.identity(row)] })
	}
	g.tables = slices.DeleteFunc(tables, func(t *table) bool { return len(t.rows) == 0 })
	return err
}

func (g *sqliteGain) Repeat(ctx context.Context, each []Copy) error {
	db := sqlitediff.OpenToFill(g.file)
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	keys, err := g.planKeys(ctx, tx)
	if err != nil {
		return err
	}
	for _, t := range g.tables {
		if err := t.repeat(ctx, tx, each, keys); err != nil {
			return fmt.Errorf("cannot copy the rows of %s: %w", t.name, err)
		}
	}
	return tx.Commit()
}

// keys says how the sample's keys change in a copy, so that rows which point to each other still do.
type keys struct {
	rowids map[string]rowids // by table, in lower case
	// texts must differ in each copy, since a unique index holds them. They change wherever they stand.
	texts map[string]bool
}

// rowids gives each copy of a table's rows the next free range.
type rowids struct{ first, last, free int64 }

// inCopy leaves an id alone if its row is older than the sample.
func (r rowids) inCopy(id int64, position int) int64 {
	if id < r.first || id > r.last {
		return id
	}
	return r.free + int64(position)*(r.last-r.first+1) + id - r.first
}

func (g *sqliteGain) planKeys(ctx context.Context, tx *sql.Tx) (keys, error) {
	planned := keys{rowids: map[string]rowids{}, texts: map[string]bool{}}
	for _, t := range g.tables {
		for _, row := range t.rows {
			for i, value := range row {
				if text, ok := value.(string); ok && t.columns[i].unique {
					planned.texts[text] = true
				}
			}
		}
		if !t.hasRowids {
			continue
		}
		var ids rowids
		ids.first, _ = t.rows[0][0].(int64)
		ids.last, _ = t.rows[len(t.rows)-1][0].(int64)
		if err := tx.QueryRowContext(ctx, "SELECT coalesce(max(_rowid_), 0) + 1 FROM "+quoted(t.name)).Scan(&ids.free); err != nil {
			return keys{}, err
		}
		planned.rowids[strings.ToLower(t.name)] = ids
	}
	return planned, nil
}

func (t *table) repeat(ctx context.Context, tx *sql.Tx, each []Copy, k keys) error {
	if t.indexesAnother {
		_, err := tx.ExecContext(ctx, fmt.Sprintf("INSERT INTO %[1]s(%[1]s) VALUES ('rebuild')", quoted(t.name)))
		return err
	}
	// The driver compiles a statement on each call, which takes longer than a row does, so one call takes many rows.
	const rowsAtOnce = 25
	var rows [][]any
	for position, c := range each {
		for _, row := range t.rows {
			rows = append(rows, t.copyRow(row, c, position, k))
		}
	}
	marks := ",(?" + strings.Repeat(",?", len(t.columns)-1) + ")"
	for some := range slices.Chunk(rows, rowsAtOnce) {
		values := strings.Repeat(marks, len(some))[1:]
		statement := fmt.Sprintf("INSERT OR IGNORE INTO %s(%s) VALUES %s", quoted(t.name), t.columnList(""), values)
		if _, err := tx.ExecContext(ctx, statement, slices.Concat(some...)...); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) copyRow(row []any, c Copy, position int, k keys) []any {
	copied := slices.Clone(row)
	for i, value := range row {
		switch value := value.(type) {
		case int64:
			if ids, points := k.rowids[t.columns[i].pointsTo]; points {
				copied[i] = ids.inCopy(value, position)
			}
		case string:
			if k.texts[value] {
				copied[i] = c.unique(value)
			} else {
				copied[i] = c.Renamer.Replace(value)
			}
		}
	}
	return copied
}
