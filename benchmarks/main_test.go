//go:build e2e

package benchmarks_test

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestMain(m *testing.M) { os.Exit(testbot.RunOffline(m)) }

// buildInto builds packages of the checkout at source, and puts the programs in the folder.
func buildInto(b *testing.B, source, folder string, packages ...string) {
	build := exec.Command("go", append([]string{"build", "-o", folder + "/"}, packages...)...)
	build.Dir = source
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	syscall.Sync() // or the first trials would pay for writing them
}
