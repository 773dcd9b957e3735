package copies

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

// table is one that the hook itself writes to.
type table struct {
	name      string
	hasRowids bool // then the rowid is the first column, and the rows are in its order
	// indexesAnother marks a full-text index of another table, which is rebuilt and not copied.
	indexesAnother bool
	columns        []column
	rows           [][]any
}

type column struct {
	name    string
	primary bool
	// unique marks the one text column of a unique index that a copy varies.
	unique bool
	// pointsTo names, in lower case, the table whose rowids it holds.
	pointsTo string
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (t *table) columnList(prefix string) string {
	var names []string
	for _, c := range t.columns {
		names = append(names, prefix+quoted(c.name))
	}
	return strings.Join(names, ",")
}

func (t *table) identity(row []any) string {
	key := []any{t.name}
	for i, c := range t.columns {
		if t.hasRowids && i == 0 || !t.hasRowids && c.primary {
			key = append(key, row[i])
		}
	}
	return fmt.Sprintf("%#v", key)
}

var externalContent = regexp.MustCompile(`(?i)\bcontent\s*=\s*['"]?\w`)

// readTables leaves out the tables that triggers fill, since those will fill them for the copies too.
// Virtual tables come last, since they may index the others.
func readTables(ctx context.Context, file string) ([]*table, error) {
	db := sqlitediff.OpenToFill(file)
	defer db.Close()
	listed, err := query(ctx, db, `SELECT name, NOT wr, l.type = 'virtual', sql,
			(SELECT coalesce(group_concat(sql), '') FROM sqlite_schema WHERE type = 'trigger')
		FROM pragma_table_list AS l JOIN sqlite_schema USING (name)
		WHERE l.type IN ('table', 'virtual') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY l.type, name`)
	var tables []*table
	for _, row := range listed {
		t := &table{name: fmt.Sprint(row[0]), hasRowids: isTrue(row[1])}
		t.indexesAnother = isTrue(row[2]) && externalContent.MatchString(fmt.Sprint(row[3]))
		filledByTrigger := regexp.MustCompile(`(?i)\bINTO\s+\W?` + regexp.QuoteMeta(t.name) + `\b`)
		if filledByTrigger.MatchString(fmt.Sprint(row[4])) {
			continue
		}
		if err := t.read(ctx, db); err != nil {
			return nil, fmt.Errorf("cannot read the table %s: %w", t.name, err)
		}
		tables = append(tables, t)
	}
	return tables, err
}

func (t *table) read(ctx context.Context, db *sql.DB) error {
	// Of a unique index, the first text column is varied. Varying more would only make the copies less like the sample.
	columns, err := query(ctx, db, `SELECT c.name, c.pk > 0,
			EXISTS (SELECT 1 FROM pragma_index_list(?1) AS i WHERE i."unique" AND c.name = (
				SELECT m.name FROM pragma_index_info(i.name) AS m JOIN pragma_table_info(?1) AS d USING (name)
				WHERE d.type NOT LIKE '%INT%' ORDER BY m.seqno)),
			coalesce((SELECT lower("table") FROM pragma_foreign_key_list(?1) WHERE "from" = c.name), ''),
			c.pk > 0 AND upper(c.type) = 'INTEGER' AND (SELECT max(pk) FROM pragma_table_info(?1)) = 1
		FROM pragma_table_info(?1) AS c`, t.name)
	if err != nil {
		return err
	}
	order := ""
	if t.hasRowids {
		t.columns, order = []column{{name: "_rowid_", pointsTo: strings.ToLower(t.name)}}, " ORDER BY _rowid_"
	}
	for _, c := range columns {
		if isRowid := t.hasRowids && isTrue(c[4]); !isRowid {
			t.columns = append(t.columns,
				column{name: fmt.Sprint(c[0]), primary: isTrue(c[1]), unique: isTrue(c[2]), pointsTo: fmt.Sprint(c[3])})
		}
	}
	// The plus sign keeps the driver from turning text into times.
	t.rows, err = query(ctx, db, "SELECT "+t.columnList("+")+" FROM "+quoted(t.name)+order)
	return err
}

func isTrue(value any) bool { return value == int64(1) }

func query(ctx context.Context, db *sql.DB, statement string, args ...any) ([][]any, error) {
	rows, err := db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	values, targets := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	var all [][]any
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		all = append(all, slices.Clone(values))
	}
	return all, errors.Join(err, rows.Err())
}
