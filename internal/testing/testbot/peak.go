package testbot

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
)

var buildPeak = sync.OnceValues(func() (string, error) { return Build("./internal/testing/peak") })

// BotWithPeak is Bot, and also returns the most memory that the bot, or a program that it waited for, held at once.
// Unlike the figure in a Result's State, it leaves out the test's own memory.
func (r *Repo) BotWithPeak(args ...string) (done Result, peakBytes int64) {
	r.t.Helper()
	peak, err := buildPeak()
	if err != nil {
		r.t.Fatal(err)
	}
	file := filepath.Join(r.t.TempDir(), "peak")
	done = r.run(r.command(peak, append([]string{file, Binary(r.t)}, args...)))
	figure, err := os.ReadFile(file)
	if err == nil {
		peakBytes, err = strconv.ParseInt(string(figure), 10, 64)
	}
	if err != nil {
		r.t.Fatalf("%v\n%s", err, done.Stderr)
	}
	return done, peakBytes
}
