package archive

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/exit"
)

// WriteScorecard writes scorecard.json, report.md and report.html. It replaces those of another scorecard, and nothing else.
func WriteScorecard(dir string, card *result.Scorecard, markdown, html string) error {
	data, markdownPath, htmlPath := filepath.Join(dir, "scorecard.json"), filepath.Join(dir, "report.md"), filepath.Join(dir, "report.html")
	var earlier result.Scorecard
	if err := readJSON(data, maxReportBytes, &earlier, &earlier.Format); err != nil || earlier.Format == 0 {
		for _, path := range []string{data, markdownPath, htmlPath} {
			if _, err := os.Lstat(path); err == nil {
				return exit.Usagef("%s is not from a scorecard, and would be overwritten; choose another --out", path)
			}
		}
	}
	if err := create(dir); err != nil {
		return err
	}
	return errors.Join(writeJSON(data, card), writeFile(markdownPath, []byte(markdown)), writeFile(htmlPath, []byte(html)))
}
