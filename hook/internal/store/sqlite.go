package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

// Queries are the config's SQL, under the same names. Each may be empty.
type Queries struct{ Rows, Observation, Links string }

// Database is a store in SQLite files.
type Database struct {
	Location
	queries Queries
}

// Kind returns SQLite.
func (*Database) Kind() Kind { return SQLite }

// Files leaves out whatever else the glob matches, such as logs and lock files.
func (d *Database) Files() []string {
	return slices.DeleteFunc(d.Matches(), func(path string) bool { return !sqlitediff.IsDatabase(path) })
}

// onEach runs a query on every file. A glob may match stores of several kinds,
// so it is enough that one file has the query's tables.
func onEach(files []string, key string, query func(file string) error) error {
	var lacking error
	fitted := false
	for _, file := range files {
		switch err := query(file); {
		case err == nil:
			fitted = true
		case sqlitediff.LacksSchema(err):
			lacking = err
		default:
			return fmt.Errorf("hook.%s failed on %s: %w", key, filepath.Base(file), err)
		}
	}
	if lacking != nil && !fitted {
		return fmt.Errorf("hook.%s failed: %w", key, lacking)
	}
	return nil
}

func recordOf(file string, row sqlitediff.Row) Record {
	record := Record{File: file, key: row.Key}
	for i, value := range row.Values {
		switch value := value.(type) {
		case nil, []byte:
		case string:
			record.Fields = append(record.Fields, Field{Name: row.Columns[i], Value: value, IsText: true})
		default:
			record.Fields = append(record.Fields, Field{Name: row.Columns[i], Value: fmt.Sprint(value)})
		}
	}
	return record
}

// Each visits the rows that the config selects.
func (d *Database) Each(ctx context.Context, visit func(Record)) error {
	return onEach(d.Files(), "rows", func(file string) error {
		return sqlitediff.EachRow(ctx, file, d.queries.Rows, func(row sqlitediff.Row) { visit(recordOf(file, row)) })
	})
}

// Count counts the rows that the config selects, and tries its other queries.
func (d *Database) Count(ctx context.Context) (int, error) {
	total, files := 0, d.Files()
	err := onEach(files, "rows", func(file string) error {
		count, err := sqlitediff.CountRows(ctx, file, d.queries.Rows)
		total += count
		return err
	})
	if err == nil && d.queries.Observation != "" {
		err = onEach(files, "observation", func(file string) error {
			_, err := sqlitediff.CountRows(ctx, file, d.queries.Observation)
			return err
		})
	}
	if err == nil && d.queries.Links != "" {
		err = onEach(files, "links", func(file string) error {
			_, err := sqlitediff.Number(ctx, file, d.queries.Links)
			return err
		})
	}
	return total, err
}

// Flush empties the write-ahead logs. How long one is at any moment is chance, and would differ between the sides.
func (d *Database) Flush(ctx context.Context) error {
	for _, file := range d.Files() {
		if err := sqlitediff.Checkpoint(ctx, file); err != nil {
			return fmt.Errorf("cannot open the store %s: %w", file, err)
		}
	}
	return nil
}

// Fill runs the statement for each n in [from, to), on the first file that has its table.
func (d *Database) Fill(ctx context.Context, statement string, from, to int, text func(n int) string) error {
	var err error
	for _, file := range d.Files() {
		err = sqlitediff.Fill(ctx, file, statement, from, to, text)
		if !sqlitediff.LacksSchema(err) {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("hook.fill failed: %w", err)
	}
	return nil
}

// Lock holds the write lock of each file that has no other writer, until release is called.
func (d *Database) Lock(ctx context.Context) (release func()) {
	var releases []func()
	for _, file := range d.Files() {
		if release, err := sqlitediff.Lock(ctx, file); err == nil {
			releases = append(releases, release)
		}
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}
}

// Since opens each saved file when it is first needed.
func (d *Database) Since(saved string) Baseline {
	return &savedDatabase{store: d, saved: saved, baselines: map[string]*sqlitediff.Baseline{}}
}

type savedDatabase struct {
	store     *Database
	saved     string
	baselines map[string]*sqlitediff.Baseline // by the live file's path
}

func (s *savedDatabase) Close() error {
	var err error
	for _, baseline := range s.baselines {
		err = errors.Join(err, baseline.Close())
	}
	clear(s.baselines)
	return err
}

func (s *savedDatabase) Added(ctx context.Context, observe bool) (Writes, error) {
	files, changes := s.store.Files(), map[string]*sqlitediff.Change{}
	for _, file := range files {
		change, err := s.compare(file)
		if err != nil {
			return Writes{}, err
		}
		defer change.Close()
		changes[file] = change
	}
	collect := func(key, query string, into *[]Record) error {
		return onEach(files, key, func(file string) error {
			rows, err := changes[file].Added(ctx, query)
			for _, row := range rows {
				*into = append(*into, recordOf(file, row))
			}
			return err
		})
	}
	var w Writes
	queries := s.store.queries
	err := collect("rows", queries.Rows, &w.Records)
	if err == nil && observe {
		err = collect("observation", queries.Observation, &w.Observations)
	}
	if err == nil && queries.Links != "" {
		err = onEach(files, "links", func(file string) error {
			growth, err := changes[file].Growth(ctx, queries.Links)
			if err == nil {
				w.Links += growth
			}
			return err
		})
	}
	return w, err
}

func (s *savedDatabase) compare(file string) (*sqlitediff.Change, error) {
	if s.baselines[file] == nil {
		baseline, err := sqlitediff.OpenBaseline(s.saved + strings.TrimPrefix(file, s.store.Root))
		if err != nil {
			return nil, err
		}
		s.baselines[file] = baseline
	}
	return s.baselines[file].Compare(file)
}
