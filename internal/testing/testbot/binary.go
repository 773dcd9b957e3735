// Package testbot lets tests use the real binary on scratch repositories, as a user would.
package testbot

import (
	"errors"
	"os"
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

var build = sync.OnceValues(func() (string, error) { return Build("./cmd/bot") })

// Binary builds the bot, once, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

var buildReferenceTools = sync.OnceValues(func() (string, error) {
	hook, hookErr := Build("./tools/cmd/memhook")
	server, serverErr := Build("./tools/cmd/fileserver")
	return filepath.Dir(hook) + string(os.PathListSeparator) + filepath.Dir(server), errors.Join(hookErr, serverErr)
})

// Path returns a value for PATH that has the reference subject as programs of its own, fileserver and memhook.
// They start in a third of the time that `bot tools` takes.
func Path(t testing.TB) string {
	t.Helper()
	dirs, err := buildReferenceTools()
	if err != nil {
		t.Fatal(err)
	}
	return dirs + string(os.PathListSeparator) + os.Getenv("PATH")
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
