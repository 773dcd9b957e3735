// Package sqlitediff finds the rows that another program added to a SQLite file.
//
// A row is new when a query gives it more often than it does on a saved copy, so
// updated rows count too. The pages that differ say which rowids can have changed,
// and only those are read, whenever that is sure to give the same answer. Reading a
// large corpus whole, on every trial, would take longer than a compiled hook runs.
package sqlitediff

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
)

// Baseline is the saved copy of a store. It must have no write-ahead log, and must not change.
type Baseline struct {
	db      *sql.DB
	pages   *savedPages // nil when there is no saved copy
	plans   map[string][]selection
	tallies map[string]map[uint64]int32 // by SQL: how often each row occurs
	counts  map[string]int
}

// OpenBaseline opens the saved copy. If there is none, every row of a store is new.
func OpenBaseline(path string) (*Baseline, error) {
	b := &Baseline{plans: map[string][]selection{}, tallies: map[string]map[uint64]int32{}, counts: map[string]int{}}
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !IsDatabase(path) {
		b.db = open(path, "mode=memory")
		return b, nil
	}
	if b.pages, err = openSavedPages(path); err != nil {
		return nil, err
	}
	b.db = openImmutable(path)
	return b, nil
}

// Close releases the saved copy.
func (b *Baseline) Close() error {
	if b.pages != nil {
		_ = b.pages.file.Close()
	}
	return b.db.Close()
}

// Change is a store as it is now, set against its baseline.
type Change struct {
	baseline *Baseline
	db       *sql.DB
	touched  touchedRows
}

// Compare opens the store at path, read-only.
func (b *Baseline) Compare(path string) (*Change, error) {
	touched := touchedRows{any: true, unknown: true}
	if b.pages != nil {
		// This comes first: closing a file drops all our locks on it, SQLite's too.
		var err error
		if touched, err = b.pages.compare(path); err != nil {
			return nil, err
		}
	}
	if touched.closed {
		return &Change{baseline: b, db: openImmutable(path), touched: touched}, nil
	}
	return &Change{baseline: b, db: openReadOnly(path), touched: touched}, nil
}

// Close releases the store.
func (c *Change) Close() error { return c.db.Close() }

// Added returns the query's new rows. The empty query stands for every ordinary table.
func (c *Change) Added(ctx context.Context, query string) ([]Row, error) {
	if !c.touched.any {
		return nil, nil
	}
	selections, err := c.splitQuery(ctx, query)
	if err != nil {
		return nil, err
	}
	var added []Row
	for _, selection := range selections {
		rows, err := c.addedBy(ctx, selection)
		if err != nil {
			return nil, err
		}
		added = append(added, rows...)
	}
	return added, nil
}

func (c *Change) splitQuery(ctx context.Context, query string) (selections []selection, err error) {
	if c.touched.unknown { // the schema may be new
		return splitQuery(ctx, c.db, query)
	}
	selections = c.baseline.plans[query]
	if selections == nil {
		selections, err = splitQuery(ctx, c.baseline.db, query)
		c.baseline.plans[query] = selections
	}
	return selections, err
}

func (c *Change) addedBy(ctx context.Context, s selection) ([]Row, error) {
	var before map[uint64]int32
	var args []any
	var err error
	query := s.whole
	if s.byRowid != "" && !c.touched.unknown {
		query, args = s.byRowid, []any{c.touched.json()}
		before, err = tally(ctx, c.baseline.db, query, args...)
	} else {
		before, err = c.baseline.tallyWhole(ctx, s.source)
	}
	if err != nil {
		return nil, err
	}
	var added []Row
	seen := map[uint64]int32{}
	err = eachRow(ctx, c.db, query, args, func(row Row) {
		seen[row.Key]++
		if seen[row.Key] > before[row.Key] {
			row.Columns = s.columns
			added = append(added, row)
		}
	})
	return added, err
}

// tallyWhole takes the baseline's own columns, since the hook may have added some.
func (b *Baseline) tallyWhole(ctx context.Context, query string) (map[uint64]int32, error) {
	if counted, known := b.tallies[query]; known {
		return counted, nil
	}
	var counted map[uint64]int32
	columns, err := columnsOf(ctx, b.db, query)
	if err == nil {
		counted, err = tally(ctx, b.db, rawValues(query, len(columns)))
	}
	if err != nil && !LacksSchema(err) {
		return nil, err
	}
	b.tallies[query] = counted
	return counted, nil
}

// Growth returns by how much a query's single number has grown.
func (c *Change) Growth(ctx context.Context, query string) (int, error) {
	if !c.touched.any {
		return 0, nil
	}
	before, known := c.baseline.counts[query]
	if !known {
		var err error
		before, err = number(ctx, c.baseline.db, query)
		if err != nil && !LacksSchema(err) {
			return 0, err
		}
		c.baseline.counts[query] = before
	}
	after, err := number(ctx, c.db, query)
	return after - before, err
}
