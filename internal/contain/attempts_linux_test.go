package contain_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/proc"
)

// exitRefused is the code of an attempt that was made and failed, as against a program that did not run.
const exitRefused = 42

// TestMain makes the test binary the contained program, when it is given an attempt's name and its target.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || attempts[os.Args[1]] == nil {
		m.Run()
		return
	}
	if err := attempts[os.Args[1]](os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		unix.Exit(exitRefused)
	}
	unix.Exit(0) // os.Exit takes a second under the race detector
}

var attempts = map[string]func(target string) error{
	"write":  func(path string) error { return os.WriteFile(path, []byte("changed"), 0o644) },
	"remove": os.Remove,
	"chmod":  func(path string) error { return os.Chmod(path, 0o600) },
	"link":   func(path string) error { return os.Link(path, "hard-link") },
	"write-by-link": func(path string) error {
		return errors.Join(os.Symlink(path, "write-link"), os.WriteFile("write-link", nil, 0o644))
	},
	"open-to-write": func(path string) error {
		_, err := unix.Open(path, unix.O_WRONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
		return err
	},
	"tcp":  func(address string) error { return dial("tcp", address) },
	"unix": func(address string) error { return dial("unix", address) },
	"unix-by-link": func(path string) error {
		return errors.Join(os.Symlink(path, "socket-link"), dial("unix", "socket-link"))
	},
	"datagram": func(path string) error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
		if err != nil {
			return err
		}
		return unix.Sendto(pair[0], []byte("hello"), 0, &unix.SockaddrUnix{Name: path})
	},
	"own-unix": func(address string) error {
		listener, err := net.Listen("unix", address)
		if err != nil {
			return err
		}
		defer listener.Close()
		return dial("unix", address)
	},
	"socketpair": func(string) error {
		_, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		return err
	},
	"signal": func(pid string) error {
		number, _ := strconv.Atoi(pid) // the test wrote it
		return unix.Kill(number, unix.SIGCONT)
	},
	"read-secret": func(path string) error {
		text, err := os.ReadFile(path)
		if err == nil && !strings.Contains(string(text), secret) {
			return errors.New("it holds no secret")
		}
		return err
	},
	"shared-memory": func(id string) error {
		number, _ := strconv.Atoi(id) // the test wrote it
		_, err := unix.SysvShmAttach(number, 0, 0)
		return err
	},
	"regain-capabilities": func(string) error {
		cmd := exec.Command("/bin/sh", "-c", "exit")
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS}
		return cmd.Run()
	},
}

const secret = "planted-secret-walrus"

func dial(network, address string) error {
	conn, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// rig is a box with a workspace and a temporary folder.
type rig struct {
	*testing.T
	box       *contain.Box
	workspace string
}

func newRig(t *testing.T) rig {
	workspace, tmp := t.TempDir(), t.TempDir()
	return rig{T: t, workspace: workspace, box: &contain.Box{Writable: []string{workspace, tmp}, Tmp: tmp}}
}

// uncontained returns a rig with no box, as a control.
func (r rig) uncontained() rig { return rig{T: r.T, workspace: r.TempDir()} }

func (r rig) run(args ...string) proc.Outcome {
	r.Helper()
	command := proc.Command{Args: args, Dir: r.workspace, Env: []string{"PATH=/usr/bin:/bin"}, Box: r.box}
	outcome, err := proc.Run(r.Context(), command, nil, proc.Limits{})
	r.must(err)
	return outcome
}

// shell returns what a script prints. It must succeed.
func (r rig) shell(script string, args ...string) string {
	r.Helper()
	outcome := r.run(append([]string{"/bin/sh", "-ec", script, "sh"}, args...)...)
	if outcome.ExitCode != 0 {
		r.Fatalf("%s: exit %d: %s", script, outcome.ExitCode, outcome.Stderr)
	}
	return strings.TrimSpace(string(outcome.Stdout))
}

func (r rig) expect(exitCode int, attempt, target string) {
	r.Helper()
	self, err := os.Executable()
	r.must(err)
	if outcome := r.run(self, attempt, target); outcome.ExitCode != exitCode {
		r.Errorf("%s %s, contained %t: exit %d, want %d: %s", attempt, target, r.box != nil, outcome.ExitCode, exitCode, outcome.Stderr)
	}
}

// refuses checks that an attempt fails in the box, and works outside it.
func (r rig) refuses(attempt, target string) {
	r.Helper()
	r.expect(exitRefused, attempt, target)
	r.uncontained().expect(0, attempt, target)
}

// folderIn makes a folder, apart from the box's own, below a parent such as /tmp.
func (r rig) folderIn(parent string) string {
	folder, err := os.MkdirTemp(parent, "benchbot-test-")
	r.must(err)
	r.Cleanup(func() { r.must(os.RemoveAll(folder)) })
	return folder
}

func (r rig) fileIn(folder, text string) string {
	path := filepath.Join(folder, "file")
	r.must(os.WriteFile(path, []byte(text), 0o644))
	return path
}

func (r rig) read(path string) string {
	text, err := os.ReadFile(path)
	r.must(err)
	return string(text)
}

func (r rig) listen(network, address string) net.Listener {
	listener, err := net.Listen(network, address)
	r.must(err)
	r.Cleanup(func() { _ = listener.Close() })
	return listener
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
