package contain_test

import (
	"crypto/rand"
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
	"github.com/benchbot/benchbot/internal/testing/testbot"
	"github.com/benchbot/benchbot/internal/testing/uncontainable"
)

// elsewhere is a folder for the tests' files that is neither the box's nor below /tmp.
const elsewhere = "/var/tmp"

func TestBoxRefusesChangesOutsideItsFolders(t *testing.T) {
	r := newRig(t)
	for _, folder := range []string{r.TempDir(), r.folderIn(elsewhere)} {
		file := r.fileIn(folder, "kept")
		r.refuses("write", filepath.Join(folder, "new"))
		for _, attempt := range []string{"write", "write-by-link", "chmod", "remove"} {
			r.refuses(attempt, file)
		}
	}
	r.refuses("link", r.fileIn(r.TempDir(), "kept"))
}

func TestBoxRefusesFIFOsAndDevices(t *testing.T) {
	r := newRig(t)
	layered := r.TempDir()
	r.box.Layers = map[string]string{layered: r.TempDir()}
	for _, folder := range []string{r.TempDir(), layered, r.folderIn("/tmp"), r.folderIn(elsewhere)} {
		fifo := filepath.Join(folder, "fifo")
		r.must(unix.Mkfifo(fifo, 0o666))
		reader, err := os.OpenFile(fifo, os.O_RDONLY|unix.O_NONBLOCK, 0)
		r.must(err)
		r.refuses("open-to-write", fifo)
		r.must(reader.Close())
	}

	terminal, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	r.must(err)
	defer unix.Close(terminal)
	r.must(unix.IoctlSetPointerInt(terminal, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(terminal, unix.TIOCGPTN)
	r.must(err)
	r.refuses("open-to-write", fmt.Sprint("/dev/pts/", number))
}

func TestBoxRefusesPortsAndSockets(t *testing.T) {
	r := newRig(t)
	layered := r.folderIn(elsewhere)
	r.box.Layers = map[string]string{layered: r.TempDir()}
	r.refuses("tcp", r.listen("tcp", "127.0.0.1:0").Addr().String())
	r.refuses("unix", r.listen("unix", "@benchbot-test-"+rand.Text()).Addr().String())
	for _, folder := range []string{r.TempDir(), layered, r.folderIn("/tmp"), r.folderIn(elsewhere)} {
		path := filepath.Join(folder, "s")
		r.listen("unix", path)
		r.refuses("unix", path)
	}

	folder := r.folderIn(elsewhere)
	r.refuses("unix-by-link", r.listen("unix", filepath.Join(folder, "s")).Addr().String())
	datagrams, err := net.ListenPacket("unixgram", filepath.Join(folder, "d"))
	r.must(err)
	defer datagrams.Close()
	r.refuses("datagram", datagrams.LocalAddr().String())
}

func TestBoxRefusesOtherProcesses(t *testing.T) {
	r := newRig(t)
	// The id of a thread in the box could be the same as a small one outside.
	var other *exec.Cmd
	for other == nil || other.Process.Pid < 100 {
		started := exec.Command("sleep", "60")
		started.Env = []string{"KEPT=" + secret}
		r.must(started.Start())
		t.Cleanup(func() {
			_ = started.Process.Kill()
			_ = started.Wait()
		})
		other = started
	}
	pid := strconv.Itoa(other.Process.Pid)
	r.refuses("signal", pid)
	r.refuses("read-secret", "/proc/"+pid+"/environ")
	if got := r.shell(`set -- /proc/[0-9]*; echo $#`); got != "1" {
		t.Errorf("a shell sees %s processes, and not only itself", got)
	}

	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, 4096, 0o600)
	r.must(err)
	r.refuses("shared-memory", strconv.Itoa(id))
	_, err = unix.SysvShmCtl(id, unix.IPC_RMID, nil)
	r.must(err)
}

func TestBoxGivesTheSameUserAndNoPrivileges(t *testing.T) {
	r := newRig(t)
	if got, want := r.shell("id -u; id -g"), fmt.Sprintf("%d\n%d", os.Geteuid(), os.Getegid()); got != want {
		t.Errorf("its user and group are %q, want %q", got, want)
	}
	if got := r.shell("grep ^Cap /proc/self/status | cut -f 2 | sort -u"); got != "0000000000000000" {
		t.Errorf("it has the capabilities %s", got)
	}
	r.refuses("regain-capabilities", "")
}

func TestBoxGetsNoDescriptorThatTheBotInherited(t *testing.T) {
	r := newRig(t)
	opened, err := os.Open(r.fileIn(r.TempDir(), secret))
	r.must(err)
	defer opened.Close()
	inherited, err := unix.FcntlInt(opened.Fd(), unix.F_DUPFD, 200) // which stays open at an exec
	r.must(err)
	defer unix.Close(inherited)
	r.refuses("read-secret", fmt.Sprint("/proc/self/fd/", inherited))
}

func TestBoxHidesFilesAndFoldersButNotItsOwnBelowThem(t *testing.T) {
	r := newRig(t)
	file, folder := r.fileIn(r.folderIn(elsewhere), secret), r.folderIn(elsewhere)
	sibling, readable := r.TempDir(), r.TempDir()
	r.box.Readable = []string{readable}
	r.box.Hidden = []string{file, folder, filepath.Dir(r.workspace), sibling, filepath.Join(folder, "absent")}
	for _, path := range []string{file, r.fileIn(folder, secret), r.fileIn(sibling, secret)} {
		r.refuses("read-secret", path)
	}
	r.expect(0, "read-secret", r.fileIn(readable, secret))
	r.refuses("write", filepath.Join(readable, "new"))
	r.expect(0, "write", filepath.Join(r.workspace, "new"))
}

// TestTheOtherKindOfUser runs the tests of a box again: as an ordinary user if we are root, and otherwise as the
// root of a user namespace, which is the nearest that an ordinary user can get.
func TestTheOtherKindOfUser(t *testing.T) {
	r := newRig(t)
	self, err := os.Executable()
	r.must(err)
	folder := r.folderIn("/tmp")
	r.must(os.Chmod(folder, 0o755))
	cmd := exec.Command(filepath.Join(folder, "test"), "-test.v", "-test.run=^TestBox")
	r.must(exec.Command("install", self, cmd.Path).Run())
	cmd.Dir, cmd.Env = folder, []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: testbot.Nobody, Gid: testbot.Nobody}}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		}
	}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: TestBoxRefuses") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestWithNamespacesDeniedNothingRuns(t *testing.T) {
	uncontainable.Run(t, func(t *testing.T) {
		if err := contain.Check(); err == nil || !strings.HasPrefix(err.Error(), "containment is not available here") {
			t.Errorf("Check gave %v", err)
		}
		r := newRig(t)
		command := proc.Command{Args: []string{"/bin/sh", "-c", ": >ran"}, Dir: r.workspace, Box: r.box}
		_, err := proc.Run(t.Context(), command, nil, proc.Limits{})
		if ran, _ := os.ReadDir(r.workspace); err == nil || len(ran) > 0 {
			t.Errorf("the start gave %v, and left %v", err, ran)
		}
		r.uncontained().shell(": >ran")
	})
}
