// Package testbot lets tests use the real binary on scratch repositories, as a user would.
package testbot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"
)

func root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Root returns the root of this repository.
func Root(t testing.TB) string {
	t.Helper()
	return root()
}

// The binary keeps one path in the ignored bin folder, so Go links it once for all test packages.
var build = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(root(), "bin", "test", "bot")
	unlock, err := lock(binary + ".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	// Leaving out the debugger's tables, as go test does, saves a third of the link.
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/bot")
	cmd.Dir = root()
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build ./cmd/bot: %w\n%s", err, output)
	}
	// Go's test cache tracks the files that a test looks at, and this one changes with any source.
	_, err = os.Stat(binary)
	return binary, err
})

// Binary builds the bot, once, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// Tool returns the path of something that .ci/install put under $BENCHBOT_TOOLS.
func Tool(t testing.TB, relative string) string {
	t.Helper()
	tools := os.Getenv("BENCHBOT_TOOLS")
	if tools == "" {
		t.Fatal("BENCHBOT_TOOLS is not set; see docs/contributing.md")
	}
	path := filepath.Join(tools, relative)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run .ci/install", err)
	}
	return path
}

// lock keeps test packages that run side by side from building over each other.
func lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		_ = file.Close()
		return nil, err
	}
	return func() { _ = file.Close() }, nil
}
