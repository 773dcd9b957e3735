package sqlitediff

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"net/url"
	"os"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// open needs the file: form, escaped. Without it the driver ignores the mode, and cuts the path at a "#".
func open(path, options string) *sql.DB {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		panic(err) // only an unknown driver fails here
	}
	db.SetMaxOpenConns(1)
	return db
}

func openReadOnly(path string) *sql.DB { return open(path, "mode=ro&_pragma=busy_timeout(5000)") }

// openImmutable takes no lock and creates no file, but would miss the rows in a write-ahead log.
func openImmutable(path string) *sql.DB { return open(path, "mode=ro&immutable=1") }

// IsDatabase reports whether path is a SQLite file.
func IsDatabase(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const magic = "SQLite format 3\x00"
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(start) == magic
}

// LacksSchema reports whether a query failed because the file has no such table or column.
func LacksSchema(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "no such table") || strings.Contains(err.Error(), "no such column"))
}

// HasTables reports whether anything was ever created in the store.
func HasTables(ctx context.Context, path string) bool {
	count, _ := Number(ctx, path, "SELECT count(*) FROM sqlite_schema")
	return count > 0
}

// Number runs a query that gives a single number.
func Number(ctx context.Context, path, query string) (int, error) {
	db := openReadOnly(path)
	defer db.Close()
	return number(ctx, db, query)
}

func number(ctx context.Context, db *sql.DB, query string) (int, error) {
	var value sql.NullInt64
	err := db.QueryRowContext(ctx, query).Scan(&value)
	return int(value.Int64), err
}

// CountRows returns how many rows a query for Added gives in all.
func CountRows(ctx context.Context, path, query string) (int, error) {
	db := openReadOnly(path)
	defer db.Close()
	selections, err := splitQuery(ctx, db, query)
	total := 0
	for _, selection := range selections {
		count, countErr := number(ctx, db, "SELECT count(*) FROM ("+selection.whole+")")
		total, err = total+count, errors.Join(err, countErr)
	}
	return total, err
}

// EachRow visits every row of a query for Added.
func EachRow(ctx context.Context, path, query string, visit func(Row)) error {
	db := openReadOnly(path)
	defer db.Close()
	selections, err := splitQuery(ctx, db, query)
	for _, selection := range selections {
		err = errors.Join(err, eachRow(ctx, db, selection.whole, nil, func(row Row) {
			row.Columns = selection.columns
			visit(row)
		}))
	}
	return err
}

// Lock takes the store's write lock, as another writer would, and holds it until release is called.
func Lock(ctx context.Context, path string) (release func(), err error) {
	db := open(path, "mode=rw&_txlock=immediate&_pragma=busy_timeout(1000)")
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return func() {
		_ = tx.Rollback()
		_ = db.Close()
	}, nil
}

// Checkpoint moves the store's write-ahead log into its main file, which can then be a baseline.
func Checkpoint(ctx context.Context, path string) error {
	db := open(path, "mode=rw&_pragma=busy_timeout(5000)")
	_, err := db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	return errors.Join(err, db.Close())
}

// OpenToFill opens a store for writes that need not survive a crash.
func OpenToFill(path string) *sql.DB {
	return open(path, "mode=rw&_pragma=busy_timeout(5000)&_pragma=synchronous(off)")
}

// Fill runs the statement in one transaction, with :text set to text(n) for each n in [from, to).
func Fill(ctx context.Context, path, statement string, from, to int, text func(n int) string) error {
	db := OpenToFill(path)
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	insert, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer insert.Close()
	for n := from; n < to; n++ {
		if _, err := insert.ExecContext(ctx, sql.Named("text", text(n))); err != nil {
			return err
		}
	}
	return tx.Commit()
}
