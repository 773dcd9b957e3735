package hook

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/backup"
	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

// corpus is one side's folders, saved with its store at some size.
type corpus struct {
	side      *side
	saved     *backup.Backup
	parked    string                          // where its copy waits between trials
	baselines map[string]*sqlitediff.Baseline // by the store file's path
	// openingRows is how many rows a daemon writes when a session starts, by harness, once that is known.
	openingRows map[string]int
}

// saveCorpus saves the folders as they stand. No process may be running in them.
func (s *side) saveCorpus(ctx context.Context, label string) (*corpus, error) {
	// How long the log is at any moment is chance, and would differ between the sides.
	for _, file := range s.store.files() {
		if err := sqlitediff.Checkpoint(ctx, file); err != nil {
			return nil, errors.New(s.hide("cannot open the store " + file + ": " + err.Error()))
		}
	}
	dir := filepath.Join(s.dirs.corpora, string(s.name)+"-"+label)
	saved, err := backup.Take(s.dirs.dir, dir)
	return &corpus{
		side: s, saved: saved, parked: dir + "-copy",
		baselines: map[string]*sqlitediff.Baseline{}, openingRows: map[string]int{},
	}, err
}

func (c *corpus) close() error {
	var err error
	for _, baseline := range c.baselines {
		err = errors.Join(err, baseline.Close())
	}
	return err
}

// writes is what the store holds beyond its corpus.
type writes struct {
	rows, observations []sqlitediff.Row
	links              int
}

func (w writes) since(earlier writes) writes {
	return writes{
		rows:         sqlitediff.Without(w.rows, earlier.rows),
		observations: sqlitediff.Without(w.observations, earlier.observations),
		links:        w.links - earlier.links,
	}
}

// read compares the store with the corpus. It runs the observation query only if asked to.
func (c *corpus) read(ctx context.Context, observe bool) (writes, error) {
	files := c.side.store.files()
	changes := make([]*sqlitediff.Change, len(files))
	for i, file := range files {
		var err error
		if changes[i], err = c.compare(file); err != nil {
			return writes{}, err
		}
		defer changes[i].Close()
	}
	var w writes
	collect := func(key, query string, into *[]sqlitediff.Row) error {
		return onEach(files, key, func(i int) error {
			rows, err := changes[i].Added(ctx, query)
			*into = append(*into, rows...)
			return err
		})
	}
	cfg := c.side.config
	err := collect("rows", cfg.Rows, &w.rows)
	if err == nil && observe {
		err = collect("observation", cfg.Observation, &w.observations)
	}
	if err == nil && cfg.Links != "" {
		err = onEach(files, "links", func(i int) error {
			growth, err := changes[i].Growth(ctx, cfg.Links)
			if err == nil {
				w.links += growth
			}
			return err
		})
	}
	return w, err
}

func (c *corpus) compare(file string) (*sqlitediff.Change, error) {
	if c.baselines[file] == nil {
		baseline, err := sqlitediff.OpenBaseline(c.saved.Dir + strings.TrimPrefix(file, c.side.dirs.dir))
		if err != nil {
			return nil, err
		}
		c.baselines[file] = baseline
	}
	return c.baselines[file].Compare(file)
}
