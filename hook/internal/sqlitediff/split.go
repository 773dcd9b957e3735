package sqlitediff

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// selection is a query, and the forms in which it is run.
type selection struct {
	source, whole string
	columns       []string
	// byRowid reads only the rowids in a JSON array. It is empty when a result may depend on other rows.
	byRowid string
}

// splitQuery splits a query into selections whose results, together, are the query's.
func splitQuery(ctx context.Context, db *sql.DB, query string) ([]selection, error) {
	parts, err := split(ctx, db, strings.TrimRight(query, "; \t\r\n"))
	if err != nil {
		return nil, err
	}
	var selections []selection
	for _, part := range parts {
		columns, err := columnsOf(ctx, db, part)
		if err != nil {
			return nil, err
		}
		s := selection{source: part, whole: rawValues(part, len(columns)), columns: columns}
		if narrow, ok := narrowed(ctx, db, part); ok {
			s.byRowid = rawValues(narrow, len(columns))
		}
		selections = append(selections, s)
	}
	return selections, nil
}

var (
	unionAll = regexp.MustCompile(`(?i)\sUNION\s+ALL\s`)
	// oneTable captures the text up to the table, the table, and the condition.
	oneTable = regexp.MustCompile(`(?is)^(\s*SELECT\s.+?\sFROM\s+(\w+|"[^"]+"))(?:\s+WHERE\s(.+?))?(?:\s+ORDER\s+BY\s[\w\s,]+)?\s*$`)
	// acrossRows finds whatever may look beyond one row. A false match only costs time.
	acrossRows = regexp.MustCompile(`(?is)\b(JOIN|GROUP|HAVING|DISTINCT|LIMIT|OVER|UNION|EXCEPT|INTERSECT)\b|` +
		`\bSELECT\b.*\bSELECT\b|\bFROM\b.*\bFROM\b|\bIN\b\s*[^\s(]|--|/\*`)
)

func readsRowByRow(query string) bool {
	return oneTable.MatchString(query) && !acrossRows.MatchString(query)
}

func split(ctx context.Context, db *sql.DB, query string) ([]string, error) {
	if query == "" {
		return ordinaryTables(ctx, db)
	}
	parts := unionAll.Split(query, -1)
	if len(parts) == 1 {
		return parts, nil
	}
	for _, part := range parts {
		if !readsRowByRow(part) || !standsAlone(ctx, db, part) {
			return []string{query}, nil
		}
	}
	return parts, nil
}

// standsAlone reports whether SQLite takes a part for a query. It does not when the cut fell inside a string,
// or when the union's ORDER BY names a column of an earlier part.
func standsAlone(ctx context.Context, db *sql.DB, part string) bool {
	_, err := columnsOf(ctx, db, part)
	return err == nil
}

// narrowed limits a query of one ordinary table to some of its rowids.
func narrowed(ctx context.Context, db *sql.DB, query string) (string, bool) {
	if !readsRowByRow(query) {
		return "", false
	}
	match := oneTable.FindStringSubmatch(query)
	start, table, condition := match[1], strings.Trim(match[2], `"`), match[3]
	var hasRowids bool
	const lookUp = `SELECT type IN ('table', 'shadow') AND NOT wr FROM pragma_table_list(?1)
		WHERE NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(?1) WHERE name = '_rowid_' COLLATE NOCASE)`
	if db.QueryRowContext(ctx, lookUp, table).Scan(&hasRowids) != nil || !hasRowids {
		return "", false
	}
	narrow := start + " WHERE _rowid_ IN (SELECT value FROM json_each(?1))"
	if condition != "" {
		narrow += " AND (" + condition + ")"
	}
	// Only an aggregate makes a row out of none.
	rows, err := tally(ctx, db, narrow, "[]")
	return narrow, err == nil && len(rows) == 0
}

// ordinaryTables leaves out virtual tables and their helpers, which hold the same text again.
// SQLite marks only the helpers of modules that it has, so they are known by name.
func ordinaryTables(ctx context.Context, db *sql.DB) ([]string, error) {
	const list = `SELECT name FROM sqlite_schema t WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
		AND NOT EXISTS (SELECT 1 FROM sqlite_schema v WHERE v.type = 'table' AND v.rootpage = 0
			AND substr(t.name, 1, length(v.name) + 1) = v.name || '_')`
	var queries []string
	err := eachRow(ctx, db, list, nil, func(row Row) {
		queries = append(queries, `SELECT * FROM "`+strings.ReplaceAll(fmt.Sprint(row.Values[0]), `"`, `""`)+`"`)
	})
	if err == nil && len(queries) == 0 {
		err = errors.New("no such table: the store has no ordinary one, so say what to select")
	}
	slices.Sort(queries)
	return queries, err
}

func columnsOf(ctx context.Context, db *sql.DB, query string) ([]string, error) {
	rows, err := db.QueryContext(ctx, "SELECT * FROM (\n"+query+"\n) LIMIT 0")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	return rows.Columns()
}

// rawValues hides the columns' declared types, or the driver would turn the text of a DATETIME into a time.
func rawValues(query string, columns int) string {
	names := make([]string, columns)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	return fmt.Sprintf("WITH benchbot_rows(%s) AS (\n%s\n) SELECT +%s FROM benchbot_rows",
		strings.Join(names, ", "), query, strings.Join(names, ", +"))
}
