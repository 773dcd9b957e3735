package archive

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lazy"
)

// repFile is one repetition of every case of one variant, on one side.
// Hermes Agent's readtool eval writes the same shape, without a format.
type repFile struct {
	Format   int               `json:"format"`
	Suite    string            `json:"suite,omitempty"`
	Variant  string            `json:"variant,omitempty"`
	Model    string            `json:"model,omitempty"` // this and Rows are in place of those two
	Rows     int               `json:"rows,omitempty"`
	Provider string            `json:"provider,omitempty"`
	Setting  string            `json:"setting,omitempty"`
	Label    string            `json:"label"`
	Rep      int               `json:"rep"`
	Records  []json.RawMessage `json:"records"`
}

func readRepFile(path string) (*repFile, error) {
	file := new(repFile)
	if err := readJSON(path, maxRepFileBytes, file, &file.Format); err != nil {
		return nil, err
	}
	// Some stored results of a hook with no store name their suite only by their folder.
	if file.variant().Suite == "" && filepath.Base(filepath.Dir(filepath.Dir(path))) == result.Hook {
		file.Suite = result.Hook
	}
	if file.variant().Suite == "" || file.Records == nil {
		return nil, fmt.Errorf(`%s is not a rep file: it needs "model" (or "rows") and "records"`, path)
	}
	return file, nil
}

// readRecords returns one side's half of each pair in a rep file.
func readRecords(path string, side result.Side, suites result.Suites) ([]result.Pair, error) {
	file, err := readRepFile(path)
	if err != nil {
		return nil, err
	}
	pairs := make([]result.Pair, len(file.Records))
	seen := map[string]bool{}
	for i, data := range file.Records {
		pairs[i] = result.Pair{Cell: file.variant(), Rep: file.Rep, Provider: file.Provider}
		if err := decodeRecord(data, &pairs[i], side, suites); err != nil {
			return nil, fmt.Errorf("%s: record %d: %w", path, i+1, err)
		}
		if seen[pairs[i].Cell.Case] {
			return nil, fmt.Errorf("%s: record %d: task %q is there twice", path, i+1, pairs[i].Cell.Case)
		}
		seen[pairs[i].Cell.Case] = true
	}
	return pairs, nil
}

var repName = lazy.Pattern(`^rep\d+\.json$`)

// listRepFiles returns the paths of a side's rep files, relative to it, with rep2 before rep10.
func listRepFiles(sideDir string) ([]string, error) {
	var paths []string
	var total int64
	root := sideDir + string(filepath.Separator) // which follows a link to the side itself
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !repName().MatchString(entry.Name()) {
			return err
		}
		size, err := checkFile(path, maxRepFileBytes)
		if err != nil {
			return err
		}
		total += size
		if total > maxFolderBytes || len(paths) == maxRepFiles {
			return fmt.Errorf("%s is past the limit of %d GiB in %d rep files", sideDir, maxFolderBytes>>30, maxRepFiles)
		}
		relative, err := filepath.Rel(sideDir, path)
		paths = append(paths, relative)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(filepath.Dir(a), filepath.Dir(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	return paths, err
}

// A suite's rep files are at <suite>/<variant>, and name both. Two suites have forms of their own:
// readtool a "model" with no folder for the suite, and hook "rows".

// variant returns the cell that the file's records belong to, without its case.
func (f *repFile) variant() result.CellID {
	id := result.CellID{Suite: f.Suite, Variant: f.Variant, Setting: f.Setting}
	if f.Model != "" {
		id.Suite, id.Variant = result.Readtool, f.Model
	} else if f.Rows != 0 {
		id.Suite, id.Variant = result.Hook, strconv.Itoa(f.Rows)
	}
	return id
}

func (f *repFile) setVariant(id result.CellID) {
	f.Setting = id.Setting
	rows, _ := strconv.Atoi(id.Variant) // a hook with no store has none
	switch {
	case id.Suite == result.Readtool && id.Variant != "":
		f.Model = id.Variant
	case id.Suite == result.Hook && rows != 0:
		f.Rows = rows
	default:
		f.Suite, f.Variant = id.Suite, id.Variant
	}
}
