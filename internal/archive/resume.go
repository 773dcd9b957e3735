package archive

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/exit"
)

// Resume lets run go on from the trials in the folder, and refuses a folder that holds those of another run.
func (f Folder) Resume(run *result.Run) error {
	held, err := f.HasPairs()
	if err != nil || !held {
		return exit.Usage(err)
	}
	earlier, err := f.ReadRun()
	if errors.Is(err, fs.ErrNotExist) {
		return exit.Usagef("%s holds trials but no run.json; choose another --out", f.Path)
	} else if err != nil {
		return exit.Usage(err)
	}
	difference := howRunsDiffer(earlier, *run)
	if difference == "" && earlier.Shard != run.Shard {
		difference = "it is another shard"
	}
	if difference != "" {
		return exit.Usagef("%s holds the trials of another run: %s; choose another --out, or remove it", f.Path, difference)
	}
	run.Started, run.Seconds, run.Seed = earlier.Started, earlier.Seconds, earlier.Seed
	for _, flag := range earlier.Flags {
		if flag.Code == result.EventsSkipped {
			run.Cells, run.Flags = earlier.Cells, append(run.Flags, flag)
		}
	}
	return nil
}

// howRunsDiffer says why the trials of a cannot be judged together with those of b, or nothing when they can.
func howRunsDiffer(a, b result.Run) string {
	switch {
	case a.Base.SHA != b.Base.SHA:
		return fmt.Sprintf("its base commit is %.12s, not %.12s", a.Base.SHA, b.Base.SHA)
	case a.Head.SHA != b.Head.SHA:
		return fmt.Sprintf("its head commit is %.12s, not %.12s", a.Head.SHA, b.Head.SHA)
	case a.Filter != b.Filter:
		return fmt.Sprintf("its options are %q, not %q", a.Filter, b.Filter)
	case a.ConfigHash != b.ConfigHash:
		return "its config differs"
	default:
		return ""
	}
}
