// Package uncontainable runs a command or a test where no namespace can be made, as in most containers.
package uncontainable

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// Deny changes a command that has not started, so that it runs as the same user and can make no user namespace.
// The limit is set in a namespace made for the command, so the machine's own stays as it is.
func Deny(cmd *exec.Cmd) {
	const script = `echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"`
	cmd.Args = append([]string{"sh", "-c", script, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path = "/bin/sh"
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_RESOURCE},
	}
}

const marker = "BENCHBOT_TEST_UNCONTAINABLE"

// Run runs the body in a second run of the calling test, in a process to which namespaces are denied.
func Run(t *testing.T, body func(*testing.T)) {
	t.Helper()
	if os.Getenv(marker) != "" {
		body(t)
		return
	}
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd := exec.CommandContext(t.Context(), executable, "-test.v", "-test.run="+pattern)
	cmd.Env = append(os.Environ(), marker+"=1")
	Deny(cmd)
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("with namespaces denied: %v\n%s", err, output)
	}
}
