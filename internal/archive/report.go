package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench/result"
)

var reportNames = []string{"metrics.json", "report.md", "report.html"}

// NewReportDir makes results/reports/<timestamp>, with a suffix for a second run in that second.
func NewReportDir(root string) (string, error) {
	first := filepath.Join(root, resultsDir, reportsDir, time.Now().UTC().Format("20060102T150405Z"))
	if err := os.MkdirAll(filepath.Dir(first), 0o755); err != nil {
		return "", err
	}
	dir := first
	for n := 2; ; n++ {
		if err := os.Mkdir(dir, 0o755); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
		dir = fmt.Sprintf("%s-%d", first, n)
	}
}

// WriteReport writes metrics.json, report.md and report.html.
func WriteReport(dir string, report *result.Report, markdown, html string) error {
	if err := create(dir); err != nil {
		return err
	}
	return errors.Join(
		writeJSON(filepath.Join(dir, "metrics.json"), report),
		writeFile(filepath.Join(dir, "report.md"), []byte(markdown)),
		writeFile(filepath.Join(dir, "report.html"), []byte(html)),
	)
}

// ReadReport reads the metrics.json in dir.
func ReadReport(dir string) (*result.Report, error) {
	report := new(result.Report)
	path := filepath.Join(dir, "metrics.json")
	if err := readJSON(path, maxReportBytes, report, &report.Format); err != nil {
		return nil, err
	}
	if report.Format < 1 || !slices.Contains(result.Verdicts(), report.Verdict) {
		return nil, fmt.Errorf("%s is not a report: it has format %d and verdict %.40q", path, report.Format, report.Verdict)
	}
	if report.Suites == nil && len(report.Cells) > 0 {
		report.Suites = report.Suites.WithFormat1()
	}
	return report, nil
}
