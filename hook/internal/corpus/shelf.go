package corpus

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// shelf holds the corpora of one set of folders. Hooks put paths in their stores and name files after them, so a
// corpus is only valid where it was built. Each keeps a copy of its own, which is renamed into place for a trial.
type shelf struct {
	folders *harness.Folders
	active  *image // whose copy is in the folders
	saves   int
}

// image is the folders as they were saved.
type image struct {
	saved    *workspace.Saved
	parked   string // where its copy waits between trials
	baseline store.Baseline
}

// dir is where the images and their copies wait.
func (s *shelf) dir() string { return s.folders.Dir + "-corpora" }

// save saves the folders as they stand. No process may be running in them.
func (s *shelf) save(ctx context.Context, hook *harness.Hook, kept store.Store) (*image, error) {
	if err := errors.Join(kept.Flush(ctx), s.folders.DropOldTranscripts()); err != nil {
		return nil, errors.New(hook.Hide(err.Error()))
	}
	s.saves++
	dir := filepath.Join(s.dir(), fmt.Sprintf("%s-%d", hook.Name, s.saves))
	saved, err := workspace.Save(s.folders.Dir, dir)
	return &image{saved: saved, parked: dir + "-copy", baseline: kept.Since(dir)}, err
}

func (s *shelf) startAfresh(hook *harness.Hook) error {
	return errors.Join(s.park(), os.MkdirAll(s.dir(), 0o700), s.folders.Create(), hook.Install(s.folders.Session.Workspace))
}

func (s *shelf) enter(wanted *image) error {
	if s.active != wanted {
		if err := s.park(); err != nil {
			return err
		}
		if err := moveIfPresent(wanted.parked, s.folders.Dir); err != nil {
			return err
		}
		s.active = wanted
	}
	return wanted.saved.Restore(s.folders.Dir)
}

// park frees the folders, keeping the active copy for later.
func (s *shelf) park() error {
	if s.active == nil {
		return workspace.Remove(s.folders.Dir)
	}
	parked := s.active.parked
	s.active = nil
	return moveIfPresent(s.folders.Dir, parked)
}

// copyOf says where an image's copy is now.
func (s *shelf) copyOf(wanted *image) workspace.Copy {
	if s.active == wanted {
		return workspace.Copy{Of: wanted.saved, Dir: s.folders.Dir}
	}
	return workspace.Copy{Of: wanted.saved, Dir: wanted.parked}
}

func moveIfPresent(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
