package contain

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// Check returns nil if programs can be contained here. Its error tells a user why not, and what to do.
// It runs a contained program once, since a system may grant the namespaces and refuse a later step.
func Check() error { return checkOnce() }

var checkOnce = sync.OnceValue(func() error {
	if err := try(); err != nil {
		return fmt.Errorf("containment is not available here (%w); %s", err, remedy(err, os.ReadFile))
	}
	return nil
})

// tryName is the name under which this executable is the program that Check contains.
const tryName = "benchbot-contained"

func try() error {
	cmd := &exec.Cmd{Path: self, Args: []string{tryName}, Dir: "/", Env: []string{}}
	running, err := Start(Box{}, cmd)
	if err != nil {
		return err
	}
	defer running.Close()
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("a contained program could not connect to itself: %w", err)
	}
	return nil
}

// connectToSelf is that program. Its connection needs the loopback interface and the supervisor's help.
func connectToSelf() int {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return 1
	}
	if _, err := net.Dial("tcp4", listener.Addr().String()); err != nil {
		return 1
	}
	return 0
}

// remedy says how to get containment, from the failure and the system's files.
func remedy(failure error, readFile func(string) ([]byte, error)) string {
	exists := func(path string) bool {
		_, err := readFile(path)
		return err == nil
	}
	isSet := func(sysctl, value string) bool {
		text, _ := readFile("/proc/sys/" + strings.ReplaceAll(sysctl, ".", "/"))
		return strings.TrimSpace(string(text)) == value
	}
	switch {
	case errors.Is(failure, errOldKernel):
		return "use a newer kernel, or a GitHub-hosted Ubuntu runner"
	case exists("/.dockerenv") || exists("/run/.containerenv"):
		return "most containers forbid new namespaces, so run the job without `container:`, or start the container with --privileged"
	case isSet("kernel.apparmor_restrict_unprivileged_userns", "1"):
		return "AppArmor restricts user namespaces, so run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`"
	case isSet("kernel.unprivileged_userns_clone", "0"):
		return "user namespaces are for root only, so run `sudo sysctl -w kernel.unprivileged_userns_clone=1`"
	case isSet("user.max_user_namespaces", "0"):
		return "user namespaces are switched off, so run `sudo sysctl -w user.max_user_namespaces=10000`"
	}
	return "run benchbot where an ordinary user may make user, mount and network namespaces, such as a GitHub-hosted Ubuntu runner"
}
