// Package progress tells the user how far a run has come.
//
// A terminal gets a bar with the time left. Anything else gets a few plain
// lines under a heading for each stage, folded where the log can fold.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// IsTerminal reports whether a person is watching w on a terminal that can redraw a line.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Plain removes control characters, so that a subject's text cannot steer a terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}

// Reporter shows one stage at a time. It is safe for concurrent use.
type Reporter struct {
	mutex       sync.Mutex
	out         io.Writer
	endGroup    func()
	bar         *progressbar.ProgressBar
	began       time.Time
	done, total int
}

// New returns a reporter that writes to out.
func New(out io.Writer) *Reporter { return &Reporter{out: out} }

// Stage ends the current stage and begins one of that many pairs, or 0 for one that is not counted.
func (r *Reporter) Stage(title string, pairs int) {
	r.End()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.began, r.done, r.total = time.Now(), 0, pairs
	if log, ok := r.out.(interface{ Group(string) func() }); ok {
		r.endGroup = log.Group(title)
		return
	}
	fmt.Fprintln(r.out, Plain(title))
	if pairs > 0 && IsTerminal(r.out) {
		r.bar = progressbar.NewOptions(pairs, progressbar.OptionSetWriter(r.out), progressbar.OptionSetWidth(30),
			progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true), progressbar.OptionClearOnFinish(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	}
}

const linesPerStage = 4

// Step counts one finished pair.
func (r *Reporter) Step() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.done++
	if r.bar != nil {
		_ = r.bar.Add(1)
	} else if r.total > 0 && r.done*linesPerStage/r.total > (r.done-1)*linesPerStage/r.total {
		fmt.Fprintf(r.out, "  %d/%d after %s\n", r.done, r.total, time.Since(r.began).Round(100*time.Millisecond))
	}
}

// Logf writes a line within the current stage.
func (r *Reporter) Logf(format string, args ...any) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.bar != nil {
		_ = r.bar.Clear()
	}
	fmt.Fprintln(r.out, " ", Plain(fmt.Sprintf(format, args...)))
}

// End ends the current stage, if there is one.
func (r *Reporter) End() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.bar != nil {
		_ = r.bar.Clear()
	}
	if r.endGroup != nil {
		r.endGroup()
	}
	r.bar, r.endGroup = nil, nil
}
