package memhook

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"

	_ "modernc.org/sqlite" // the driver
)

const schema = `
CREATE TABLE IF NOT EXISTS memories (
	id         INTEGER PRIMARY KEY,
	project    TEXT NOT NULL DEFAULT '',
	kind       TEXT NOT NULL DEFAULT 'note',
	content    TEXT NOT NULL,
	summary    TEXT NOT NULL DEFAULT '',
	metadata   TEXT NOT NULL DEFAULT '{}',
	created_at INTEGER NOT NULL DEFAULT (unixepoch())
);
CREATE INDEX IF NOT EXISTS memories_worth_recalling ON memories (project) WHERE kind IN ('prompt', 'reply');
CREATE TABLE IF NOT EXISTS edges (
	memory_id INTEGER NOT NULL REFERENCES memories,
	file      TEXT NOT NULL
);
PRAGMA user_version = 1;`

const recentCount = 5

type store struct {
	db   *sql.DB
	lazy bool
	all  []memory // when not lazy
}

func openStore(lazy bool) (*store, error) {
	path, err := storePath()
	if err != nil {
		return nil, err
	}
	// Hooks run side by side, so a writer waits its turn.
	const options = "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=synchronous(normal)"
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return nil, err
	}
	s := &store{db: db, lazy: lazy}
	err = s.migrate()
	if err == nil && !lazy {
		err = s.loadAll()
	}
	if err != nil {
		_ = s.close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *store) close() error { return s.db.Close() }

func (s *store) migrate() error {
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil || version > 0 {
		return err
	}
	_, _ = s.db.Exec("PRAGMA journal_mode = wal") // fails, without waiting, while a rival does the same
	_, err := s.db.Exec("BEGIN IMMEDIATE;" + schema + "COMMIT")
	return err
}

// loadAll reads every memory, as a hook does that searches them in its own code.
func (s *store) loadAll() error {
	rows, err := s.db.Query("SELECT project, kind, content, summary, metadata FROM memories ORDER BY id")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var m memory
		var metadata []byte
		if err := rows.Scan(&m.project, &m.kind, &m.content, &m.summary, &metadata); err != nil {
			return err
		}
		if err := json.Unmarshal(metadata, &m.metadata); err != nil {
			return err
		}
		s.all = append(s.all, m)
	}
	return rows.Err()
}

// recent returns the summaries of the project's last prompts and replies, newest first.
func (s *store) recent(project string) ([]string, error) {
	var summaries []string
	if !s.lazy {
		for _, m := range slices.Backward(s.all) {
			if m.project == project && (m.kind == "prompt" || m.kind == "reply") && len(summaries) < recentCount {
				summaries = append(summaries, m.summary)
			}
		}
		return summaries, nil
	}
	rows, err := s.db.Query(`SELECT summary FROM memories WHERE project = ? AND kind IN ('prompt', 'reply')
		ORDER BY id DESC LIMIT ?`, project, recentCount)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var summary string
		if err := rows.Scan(&summary); err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
	}
	return summaries, rows.Err()
}

// add saves the memory and its link together. Unless once is set, it saves a second copy of the memory.
func (s *store) add(m memory, once bool) error {
	metadata, err := json.Marshal(m.metadata)
	if err != nil {
		return err
	}
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	insert := func() error {
		_, err := tx.Exec("INSERT INTO memories (project, kind, content, summary, metadata) VALUES (?, ?, ?, ?, ?)",
			m.project, m.kind, m.content, m.summary, string(metadata))
		return err
	}
	err = insert()
	if err == nil && !once {
		err = insert()
	}
	if err == nil && m.metadata.File != "" {
		_, err = tx.Exec("INSERT INTO edges (memory_id, file) VALUES (last_insert_rowid(), ?)", m.metadata.File)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}
