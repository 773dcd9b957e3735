package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/summary"
)

const (
	resultsDir = "results"
	reportsDir = "reports" // within resultsDir, so no label can have this name
)

// newReportDir makes results/reports/<timestamp>, with a suffix for a second run in that second.
func newReportDir(root string) (string, error) {
	first := filepath.Join(root, resultsDir, reportsDir, time.Now().UTC().Format("20060102T150405Z"))
	if err := os.MkdirAll(filepath.Dir(first), 0o755); err != nil {
		return "", err
	}
	for dir, n := first, 2; ; dir, n = fmt.Sprintf("%s-%d", first, n), n+1 {
		if err := os.Mkdir(dir, 0o755); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// maxSamples bounds the transcripts that are read back for report.html.
const maxSamples = 60

// writeReport writes a report beside its trials.
func writeReport(folder archive.Folder, report *result.Report) (Outcome, error) {
	explained := slices.Clone(report.Cells)
	slices.SortStableFunc(explained, func(a, b result.Cell) int { return cmp.Compare(unexplained(a), unexplained(b)) })
	reps := map[result.CellID]int{}
	for _, cell := range explained {
		if cell.Suite == result.Readtool && len(reps) < maxSamples {
			if reps[cell.CellID] = 1; cell.Difference != nil {
				reps[cell.CellID] = cell.Difference.Rep
			}
		}
	}
	samples, err := folder.Samples(reps)
	if err != nil {
		return Outcome{}, err
	}
	return writeReportTo(folder.Path, report, samples)
}

func unexplained(cell result.Cell) int {
	if cell.Difference == nil {
		return 1
	}
	return 0
}

func writeReportTo(dir string, report *result.Report, samples []result.Pair) (Outcome, error) {
	position := map[result.CellID]int{}
	for i, cell := range report.Cells {
		position[cell.CellID] = i
	}
	slices.SortFunc(samples, func(a, b result.Pair) int { return cmp.Compare(position[a.Cell], position[b.Cell]) })
	html, err := summary.HTML(report, samples)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{report, dir}, archive.WriteReport(dir, report, summary.Markdown(report, summary.Context{}), html)
}

// Rebuild judges a comparison's trials again and rewrites its reports.
func Rebuild(dir string) (Outcome, error) {
	folder := archive.Folder{Path: dir}
	run, err := folder.ReadRun()
	if err != nil {
		return Outcome{}, usagef("%s is not a comparison's folder: %w", dir, err)
	}
	if run.Head.Label != "" {
		return Outcome{}, usagef("%s holds one side, a label; compare two with --labels A B", dir)
	}
	// Opening it sorts what a killed run left into rep files.
	return refill(folder, run, func(*archive.Writer) error { return nil })
}

// refill lets fill add pairs to a comparison's folder, then judges all that it holds.
func refill(folder archive.Folder, run result.Run, fill func(*archive.Writer) error) (Outcome, error) {
	writer, err := folder.Open()
	if err != nil {
		return Outcome{}, usage(err)
	}
	if err := errors.Join(folder.WriteRun(run), fill(writer), writer.Close()); err != nil {
		return Outcome{}, err
	}
	pairs, err := folder.Pairs()
	if err != nil {
		return Outcome{}, usage(err)
	}
	return writeReport(folder, bench.Judge(run, pairs))
}

// AppendSummary adds the report's entry to the end of a log, which it starts if need be.
func AppendSummary(path string, report *result.Report) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	lead := summary.LogHeader
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		last := make([]byte, 1)
		if _, err := file.ReadAt(last, info.Size()-1); err == nil && last[0] == '\n' {
			lead = ""
		} else {
			lead = "\n\n"
		}
	}
	// One write, so that entries from runs that end together do not interleave.
	_, err = file.WriteString(lead + summary.Entry(report, summary.Context{}))
	return errors.Join(err, file.Close())
}
