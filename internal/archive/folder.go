package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// Folder is a comparison's results, or a label's.
type Folder struct {
	Path string
	// Label names the one side that the folder holds, which is read as head. It is empty for a comparison.
	Label string
}

func (f Folder) sides() []result.Side {
	if f.Label != "" {
		return []result.Side{result.Head}
	}
	return []result.Side{result.Base, result.Head}
}

func (f Folder) sideDir(side result.Side) string {
	if f.Label != "" {
		return f.Path
	}
	return filepath.Join(f.Path, string(side))
}

// OwnPaths lists what a comparison writes in the folder, which may hold other files too.
func (f Folder) OwnPaths() []string {
	if f.Path == "" {
		return nil
	}
	var paths []string
	for _, name := range append([]string{"base", "head", "run.json", "journal.jsonl"}, reportNames...) {
		paths = append(paths, filepath.Join(f.Path, name))
	}
	return paths
}

// BuildLog is where a side's build output goes.
func (f Folder) BuildLog(side result.Side) string { return filepath.Join(f.sideDir(side), "build.log") }

// WriteBuildLog stores a side's build output.
func (f Folder) WriteBuildLog(side result.Side, output string) error {
	return writeFile(f.BuildLog(side), []byte(output))
}

// ReadRun reads run.json. The error wraps fs.ErrNotExist when there is none.
func (f Folder) ReadRun() (result.Run, error) {
	run, err := f.readUnchecked()
	if err != nil {
		return run, err
	}
	if run.Suites == nil && len(run.Cells) > 0 {
		run.Suites = run.Suites.WithFormat1()
	}
	if err := run.Check(); err != nil {
		return run, fmt.Errorf("%s: %w", f.runPath(), err)
	}
	return run, nil
}

func (f Folder) runPath() string { return filepath.Join(f.Path, "run.json") }

func (f Folder) readUnchecked() (run result.Run, err error) {
	err = readJSON(f.runPath(), maxReportBytes, &run, &run.Format)
	return run, err
}

// Suites returns the descriptions by which the folder's trials are read.
func (f Folder) Suites() result.Suites { return f.storedSuites().WithFormat1() }

// storedSuites returns the descriptions in run.json, if it has sound ones. One side of a comparison has the comparison's.
func (f Folder) storedSuites() result.Suites {
	run, err := f.readUnchecked()
	if side := result.Side(filepath.Base(f.Path)); err != nil && (side == result.Base || side == result.Head) {
		run, err = Folder{Path: filepath.Join(f.Path, "..")}.readUnchecked()
	}
	if err != nil || run.Suites.Check(nil) != nil {
		return nil
	}
	return run.Suites
}

// WriteRun writes run.json.
func (f Folder) WriteRun(run result.Run) error {
	return writeJSON(f.runPath(), run)
}

// HasPairs reports whether the folder holds any trials, without reading them.
func (f Folder) HasPairs() (bool, error) {
	if info, err := os.Stat(f.Path); err == nil && !info.IsDir() {
		return false, fmt.Errorf("%s is not a folder", f.Path)
	}
	if size, err := checkFile(f.journalPath(), maxFolderBytes); err == nil && size > 0 {
		return true, nil
	}
	paths, err := listRepFiles(f.sideDir(result.Head))
	return len(paths) > 0, err
}

type pairKey struct {
	cell result.CellID
	rep  int
}

// EachPair passes on every finished pair, whole, without holding more than one rep file a side.
// One side of a comparison, read as a label, is what that side did by itself.
func (f Folder) EachPair(visit func(result.Pair) error) error {
	suites, seen := f.Suites(), map[pairKey]bool{}
	once := func(pair result.Pair) error {
		key := pairKey{pair.Cell, pair.Rep}
		if seen[key] {
			return nil
		}
		seen[key] = true
		if f.Label != "" {
			pair.Head.RestoreOwn()
			pair.Head.WasPaired = pair.Lead != ""
		}
		return visit(pair)
	}
	// The journal of a killed run is newer than its rep files.
	if err := f.eachJournalPair(suites, once); err != nil {
		return err
	}
	paths, err := listRepFiles(f.sideDir(result.Head))
	if err != nil {
		return err
	}
	for _, path := range paths {
		pairs, err := f.readPairs(path, suites)
		if err != nil {
			return err
		}
		for _, pair := range pairs {
			if err := once(pair); err != nil {
				return err
			}
		}
	}
	return nil
}

// Pairs returns every finished pair, without its transcripts.
func (f Folder) Pairs() ([]result.Pair, error) {
	var pairs []result.Pair
	err := f.EachPair(func(pair result.Pair) error {
		pair.DropText()
		pairs = append(pairs, pair)
		return nil
	})
	return pairs, err
}

// readPairs joins the records of the two sides' rep files. One without its partner is no pair.
func (f Folder) readPairs(path string, suites result.Suites) ([]result.Pair, error) {
	pairs, err := readRecords(filepath.Join(f.sideDir(result.Head), path), result.Head, suites)
	if err != nil || f.Label != "" {
		return pairs, err
	}
	halves, err := readRecords(filepath.Join(f.sideDir(result.Base), path), result.Base, suites)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	base := map[result.CellID]*result.Trial{}
	for _, half := range halves {
		base[half.Cell] = half.Base
	}
	for i := range pairs {
		pairs[i].Base = base[pairs[i].Cell]
	}
	return slices.DeleteFunc(pairs, func(pair result.Pair) bool { return pair.Base == nil }), nil
}

// Samples returns the named rep of each named cell, whole, reading only the files that hold them.
func (f Folder) Samples(reps map[result.CellID]int) ([]result.Pair, error) {
	var samples []result.Pair
	suites, read := f.Suites(), map[string]bool{}
	for id, rep := range reps {
		path, err := f.repPath(id, rep)
		if err != nil || read[path] {
			continue
		}
		read[path] = true
		pairs, err := f.readPairs(path, suites)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, pair := range pairs {
			if wanted, ok := reps[pair.Cell]; ok && wanted == pair.Rep {
				samples = append(samples, pair)
			}
		}
	}
	return samples, nil
}
