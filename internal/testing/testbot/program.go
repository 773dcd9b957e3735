package testbot

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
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
	// Tests get a copy, alone in its folder. Go touches its own file on every build, and a bot that
	// another package is testing would take that for its subject's build changing a program on PATH.
	binary := filepath.Join(linked+".d", name)
	err = oncePerRun(name, func() error {
		// Leaving out the debugger's tables, as go test does, shortens the link.
		cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", linked, pkg)
		cmd.Dir = root()
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("go build %s: %w\n%s", pkg, err, output)
		}
		return copyIfChanged(linked, binary)
	})
	if err != nil {
		return "", err
	}
	// Go's test cache tracks the files that a test looks at, and this one changes with any source.
	_, err = os.Stat(binary)
	return binary, err
}

// oncePerRun does the work unless another package of the same go test command has done it.
// Even a build with nothing to do takes a quarter of a second.
func oncePerRun(name string, work func() error) error {
	// Each go test command has a new folder, with its tests in go-build123/b001/name.test.
	run := filepath.Dir(filepath.Dir(os.Args[0]))
	if !strings.HasPrefix(filepath.Base(run), "go-build") {
		return work()
	}
	mark := filepath.Join(run, name+".built")
	if _, err := os.Stat(mark); err == nil {
		return nil
	}
	if err := work(); err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o644)
}

// copyIfChanged holds neither file in memory, since a child's peak memory starts from its parent's.
func copyIfChanged(from, to string) error {
	if exec.Command("cmp", "-s", from, to).Run() != nil {
		script := `mkdir -p "${2%/*}" && cp "$1" "$2.new" && mv "$2.new" "$2"`
		if output, err := exec.Command("sh", "-c", script, "sh", from, to).CombinedOutput(); err != nil {
			return fmt.Errorf("copying %s: %w\n%s", from, err, output)
		}
	}
	return nil
}
