package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/github/actions"
)

// The suites hide secrets in trials. This is for any that reach a file or the log another way.
func TestASecretIsScrubbedFromAnyFileAndTheLog(t *testing.T) {
	var log strings.Builder
	j, dir := &job{log: actions.NewLog(&log)}, t.TempDir()
	j.hide(`long "secret"` + "\n")
	for name, text := range map[string]string{reportFile: `{"format": 1, "verdict": "error", "reason": "long \"secret\""}`, "stray": `long "secret"`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	outcome, err := j.scrub(app.Outcome{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	j.log.Printf(`long "secret"`)
	if got := outcome.Report.Reason + contents(filepath.Join(dir, "stray")) + log.String(); got != "*********\n" {
		t.Errorf("got %q", got)
	}
}
