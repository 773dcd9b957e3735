package testbot

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
)

// Build builds a program of this repository, such as "./internal/testing/notebook", and returns its path.
// Each keeps one path in the ignored bin folder, so Go links it only when its source has changed.
func Build(pkg string) (string, error) {
	binary := filepath.Join(root(), "bin", "test", path.Base(pkg))
	unlock, err := lock(binary + ".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	// Leaving out the debugger's tables, as go test does, shortens the link.
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, pkg)
	cmd.Dir = root()
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build %s: %w\n%s", pkg, err, output)
	}
	// Go's test cache tracks the files that a test looks at, and this one changes with any source.
	_, err = os.Stat(binary)
	return binary, err
}
