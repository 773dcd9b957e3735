package sqlitediff

import (
	"context"
	"database/sql"
	"hash/maphash"
	"slices"
)

// Row is one result of a query.
type Row struct {
	// Key is equal for rows with equal values, within one run.
	Key uint64
	// Values are by column, and text is byte for byte as stored.
	Values  []any
	Columns []string
}

var keySeed = maphash.MakeSeed()

func newRow(values []any) Row {
	row := Row{Values: slices.Clone(values)}
	var key maphash.Hash
	key.SetSeed(keySeed)
	for column, value := range values {
		switch value := value.(type) {
		case nil:
			continue // so that adding a column does not make every row new
		case string:
			_, _ = key.WriteString(value)
		case []byte:
			_, _ = key.Write(value)
		default:
			maphash.WriteComparable(&key, value)
		}
		maphash.WriteComparable(&key, column)
	}
	row.Key = key.Sum64()
	return row
}

func eachRow(ctx context.Context, db *sql.DB, query string, args []any, visit func(Row)) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit(newRow(values))
	}
	return rows.Err()
}

func tally(ctx context.Context, db *sql.DB, query string, args ...any) (map[uint64]int32, error) {
	counts := map[uint64]int32{}
	return counts, eachRow(ctx, db, query, args, func(row Row) { counts[row.Key]++ })
}
