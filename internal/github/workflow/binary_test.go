package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/testing/fakegithub"
)

// The runner cancels with SIGINT, and sends SIGTERM 7.5 seconds later.
func TestTheRealCommandSetsAStatusWhenItIsCancelled(t *testing.T) {
	started := filepath.Join(t.TempDir(), "started")
	w := newRig(t, "build: echo x >"+started+"; sleep 60")
	pull := w.open(fakegithub.Repository, harmless)
	checkout := w.Checkout()
	checkout.Env = []string{
		"GITHUB_EVENT_NAME=pull_request", "GITHUB_EVENT_PATH=" + fakegithub.Pushed(pull).Save(t), "GITHUB_REPOSITORY=" + fakegithub.Repository,
		"GITHUB_API_URL=" + w.URL + fakegithub.APIPrefix, "GITHUB_SERVER_URL=" + w.URL, "INPUT_TOKEN=" + fakegithub.WriteToken, "TMPDIR=" + t.TempDir(),
	}
	var log strings.Builder
	bot := checkout.BotCommand("action")
	bot.Stdout, bot.Stderr = &log, &log
	if err := bot.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); contents(started) == "" && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	w.wantStatus(pull.HeadSHA, "benchbot", "pending")
	_ = bot.Process.Signal(os.Interrupt)
	if err := bot.Wait(); err == nil {
		t.Errorf("a cancelled run passed:\n%s", log.String())
	}
	w.wantStatus(pull.HeadSHA, "benchbot", "error")
	w.wantIn(w.comment(), pull.HeadSHA[:7])
}
