// Package folder reads the results that the bot stored, in any released format.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
)

// Results is what a folder holds.
type Results struct {
	Run result.Run
	// Pairs are whole, transcripts included. In a label each has only its head trial.
	Pairs []result.Pair
	// Report is metrics.json. A label and a killed run have none.
	Report *result.Report
}

// Read reads a comparison or a label, and changes nothing. A folder with no run.json, such as
// one side of a comparison, is read as a label, and the report of two labels as a Report alone.
func Read(dir string) (*Results, error) {
	folder := archive.Folder{Path: dir}
	run, err := folder.ReadRun()
	hasRun := err == nil
	if errors.Is(err, fs.ErrNotExist) {
		run = result.Run{Format: result.Format, Head: result.Revision{Label: filepath.Base(dir)}}
	} else if err != nil {
		return nil, err
	}
	folder.Label = run.Head.Label
	if folder.Label != "" { // whose trials may be of suites that its last run.json does not plan
		run.Suites = folder.Suites()
	}
	results := &Results{Run: run}
	results.Report, err = archive.ReadReport(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = folder.EachPair(func(pair result.Pair) error {
		results.Pairs = append(results.Pairs, pair)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !hasRun && results.Report == nil && len(results.Pairs) == 0 {
		return nil, fmt.Errorf("%s holds no results: %w", dir, fs.ErrNotExist)
	}
	return results, nil
}
