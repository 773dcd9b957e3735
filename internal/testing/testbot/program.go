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

// copyIfChanged holds neither file in memory, since a child's peak memory starts from its parent's.
func copyIfChanged(from, to string) error {
	if exec.Command("cmp", "-s", from, to).Run() != nil {
		script := `mkdir -p "${2%/*}" && cp "$1" "$2.new" && mv "$2.new" "$2"`
		if output, err := exec.Command("sh", "-c", script, "sh", from, to).CombinedOutput(); err != nil {
			return fmt.Errorf("copying %s: %w\n%s", from, err, output)
		}
	}
	// Go's test cache tracks the files that a test looks at, and this one changes with any source.
	_, err := os.Stat(to)
	return err
}
