package testbot

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"syscall"
)

// Build builds a program of this repository, such as "./internal/testing/notebook", and returns its path.
// Each keeps one path in the ignored bin folder, so Go links it only when its source has changed.
func Build(pkg string) (string, error) {
	name := path.Base(pkg)
	linked := filepath.Join(root(), "bin", "test", name)
	unlock, err := lock(linked + ".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	// Leaving out the debugger's tables, as go test does, shortens the link.
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", linked, pkg)
	cmd.Dir = root()
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build %s: %w\n%s", pkg, err, output)
	}
	// Tests get a copy, alone in its folder. Go touches its own file on every build, and a bot that
	// another package is testing would take that for its subject's build changing a program on PATH.
	binary := filepath.Join(linked+".d", name)
	return binary, copyIfChanged(linked, binary)
}

func copyIfChanged(from, to string) error {
	// Go's test cache tracks the files that a test looks at, and this one changes with any source.
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(to); err == nil && bytes.Equal(old, program) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	// A child that was forked while the copy is open would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(to+".new", program, 0o755); err != nil {
		return err
	}
	return os.Rename(to+".new", to)
}
