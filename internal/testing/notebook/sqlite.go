package main

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

func open(path, options string) (*sql.DB, error) {
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options + "&_pragma=synchronous(off)"}).String())
}

// runSQL is a hook in one statement, in which :event is stdin. It exits without closing
// the store, as many scripts do, and so leaves its rows in the write-ahead log.
func runSQL(path, statement string) error {
	event, err := io.ReadAll(os.Stdin)
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	db, err := open(path, "_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)")
	if err != nil {
		return err
	}
	_, err = db.Exec(statement, sql.Named("event", string(event)))
	return err
}

func (n *notebook) usesSQLite() bool {
	return os.Getenv("NOTEBOOK_FORMAT") == "sqlite" || strings.HasPrefix(n.change, "moves to SQLite")
}

func (n *notebook) databasePath() string { return strings.TrimSuffix(n.path, "jsonl") + "db" }

func (n *notebook) openSQLite() (*sql.DB, error) {
	wait := 20_000
	if n.change == "moves to SQLite, and waits for no lock" {
		wait = 0
	}
	db, err := open(n.databasePath(), fmt.Sprintf("_pragma=busy_timeout(%d)", wait))
	if err != nil {
		return nil, err
	}
	_, err = db.Exec("CREATE TABLE IF NOT EXISTS notes (project, session, text, about, tool, failed)")
	if n.change == "moves to SQLite" {
		old, _ := n.readLines()
		for _, e := range old {
			err = cmp.Or(err, insertEntry(db, e))
		}
		_ = os.Remove(n.path)
	}
	return db, err
}

func insertEntry(db *sql.DB, e entry) error {
	const insert = "INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?)"
	_, err := db.Exec(insert, e["project"], e["session"], e["text"], e["about"], e["tool"], e["failed"])
	return err
}

func (n *notebook) addToSQLite(e entry) error {
	db, err := n.openSQLite()
	if err != nil {
		return err
	}
	defer db.Close()
	return insertEntry(db, e)
}

func (n *notebook) readSQLite() ([]entry, error) {
	db, err := n.openSQLite()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var encoded string
	err = db.QueryRow("SELECT json_group_array(json_object('project', project, 'text', text)) FROM notes").Scan(&encoded)
	var entries []entry
	err = cmp.Or(err, json.Unmarshal([]byte(encoded), &entries))
	return entries, err
}
