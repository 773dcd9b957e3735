package testbot

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

const insideNamespace = "BENCHBOT_TEST_OFFLINE"

// RunOffline runs a package's tests in a network namespace that has only
// loopback, so that no third-party program can reach out. It returns the exit code.
func RunOffline(m *testing.M) int {
	if os.Getenv(insideNamespace) != "" {
		return m.Run()
	}
	args := []string{"--net"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	args = append(args, "sh", "-c", `ip link set lo up && exec "$@"`, "sh")
	cmd := exec.Command("unshare", append(args, os.Args...)...)
	cmd.Env = append(os.Environ(), insideNamespace+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	var exit *exec.ExitError
	if err := cmd.Run(); errors.As(err, &exit) {
		return exit.ExitCode()
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "these tests need Linux's unshare and ip:", err)
		return 1
	}
	return 0
}
