package hook

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// corpus is one side's folders, saved with its store at some size.
type corpus struct {
	side     *side
	saved    *workspace.Saved
	parked   string // where its copy waits between trials
	baseline store.Baseline
	crossed  bool    // its copy has the other side's files
	second   *corpus // made by forDuets
	screened *screen // made by screen
}

// saveCorpus saves the folders as they stand. No process may be running in them.
func (s *side) saveCorpus(ctx context.Context) (*corpus, error) {
	if err := errors.Join(s.store.Flush(ctx), s.dirs.dropOldTranscripts()); err != nil {
		return nil, errors.New(s.hide(err.Error()))
	}
	s.dirs.saves++
	dir := filepath.Join(s.dirs.corpora, fmt.Sprintf("%s-%d", s.name, s.dirs.saves))
	saved, err := workspace.Save(s.dirs.dir, dir)
	return &corpus{side: s, saved: saved, parked: dir + "-copy", baseline: s.store.Since(dir)}, err
}
