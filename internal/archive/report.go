package archive

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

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
	return report, nil
}
