package contain_test

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/proc"
)

func TestBoxIsAvailable(t *testing.T) {
	if err := contain.Check(); err != nil {
		t.Fatal(err)
	}
}

func TestBoxAllowsOrdinaryWork(t *testing.T) {
	r := newRig(t)
	r.shell(`mkdir a b; echo moved >a/file; ln a/file b/file; echo >/dev/null; echo >/dev/stderr; head -c 1 /dev/urandom
		mkfifo fifo; cat fifo & echo >fifo; echo >/dev/shm/"$1"`, "benchbot-test-"+rand.Text())
	if got := r.read(filepath.Join(r.workspace, "b", "file")); got != "moved\n" {
		t.Errorf("the workspace holds %q", got)
	}
	for _, address := range []string{"relative", filepath.Join(r.box.Tmp, "s"), "/tmp/" + rand.Text(), "@" + rand.Text()} {
		r.expect(0, "own-unix", address)
	}
	r.expect(0, "socketpair", "")
	r.expect(0, "open-to-write", "/dev/ptmx")
}

func TestBoxKeepsChangesToTmpAndToALayerForTheNextStart(t *testing.T) {
	r := newRig(t)
	checkout, changes := filepath.Join(r.TempDir(), "a,b:c"), r.TempDir()
	r.must(os.Mkdir(checkout, 0o755))
	r.box.Layers = map[string]string{checkout: changes}
	for folder, landsIn := range map[string]string{checkout: changes, r.folderIn("/tmp"): r.box.Tmp} {
		file := r.fileIn(folder, "first ")
		r.shell(`echo second >>"$1"`, file)
		if got := r.shell(`cat "$1"`, file); got != "first second" || r.read(file) != "first " {
			t.Errorf("%s holds %q in the box, and %q outside", file, got, r.read(file))
		}
		if got := r.uncontained().shell(`find "$1" -name file -exec cat {} +`, landsIn); got != "first second" {
			t.Errorf("the changes to %s are %q", file, got)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(changes), ".*")); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestBoxLeavesAFolderReadOnlyIfItsLayerCannotBeMade(t *testing.T) {
	r := newRig(t)
	checkout := r.TempDir()
	r.box.Layers = map[string]string{checkout: checkout} // the kernel refuses to keep a folder's changes in itself
	r.expect(0, "read-secret", r.fileIn(checkout, secret))
	r.refuses("write", filepath.Join(checkout, "new"))
}

func TestBoxWorksBelowSharedMemory(t *testing.T) {
	r := newRig(t)
	r.workspace = r.folderIn("/dev/shm")
	readable := r.folderIn("/dev/shm")
	r.box = &contain.Box{Writable: []string{r.workspace}, Readable: []string{readable}}
	r.shell(`cp "$1" copy`, r.fileIn(readable, "text"))
	if got := r.read(filepath.Join(r.workspace, "copy")); got != "text" {
		t.Errorf("the copy holds %q", got)
	}
	r.refuses("read-secret", r.fileIn(r.folderIn("/dev/shm"), secret))
}

func TestBoxReachesItsPorts(t *testing.T) {
	r := newRig(t)
	listener := r.listen("tcp", "127.0.0.1:0")
	r.box.Ports = []int{listener.Addr().(*net.TCPAddr).Port}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			line, _ := bufio.NewReader(conn).ReadString('\n')
			_, _ = io.WriteString(conn, "heard "+line)
			_ = conn.Close()
		}
	}()
	script := `exec 3<>"/dev/tcp/${0/://}"; echo hello >&3; cat <&3`
	if outcome := r.run("bash", "-c", script, listener.Addr().String()); string(outcome.Stdout) != "heard hello\n" {
		t.Errorf("it got %q: %s", outcome.Stdout, outcome.Stderr)
	}
	r.refuses("tcp", r.listen("tcp", "127.0.0.1:0").Addr().String())
}

func TestBoxReportsHowTheProgramEnded(t *testing.T) {
	r := newRig(t)
	for script, want := range map[string]int{"exit 7": 7, "kill -KILL $$": 137} {
		if got := r.run("/bin/sh", "-c", script).ExitCode; got != want {
			t.Errorf("%s gave %d", script, got)
		}
	}
	absent := filepath.Join(r.workspace, "absent")
	for _, command := range []proc.Command{
		{Args: []string{absent}, Box: r.box},
		{Args: []string{"/bin/sh"}, Box: &contain.Box{Writable: []string{absent}}},
	} {
		if _, err := proc.Start(command); err == nil || !strings.Contains(err.Error(), absent+": no such file") {
			t.Errorf("the start gave %v", err)
		}
	}
}

func TestBoxEndsWithAllThatIsInIt(t *testing.T) {
	r := newRig(t)
	fifo := filepath.Join(r.workspace, "fifo")
	r.must(unix.Mkfifo(fifo, 0o666))
	reader, err := unix.Open(fifo, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	r.must(err)
	defer unix.Close(reader)
	// The daemon has neither the group nor the tag by which an uncontained process's children are found.
	script := `setsid env -i sh -c 'exec 3>fifo; echo started; exec sleep 60' & wait`
	process, err := proc.Start(proc.Command{Args: []string{"/bin/sh", "-c", script}, Dir: r.workspace, Box: r.box})
	r.must(err)
	defer process.Stop()
	_, err = bufio.NewReader(process.Stdout).ReadString('\n')
	r.must(err)
	hasWriter := func() bool {
		_, err := unix.Read(reader, make([]byte, 1))
		return errors.Is(err, unix.EAGAIN)
	}
	before := hasWriter()
	process.Stop()
	if after := hasWriter(); !before || after {
		t.Errorf("the daemon ran before the stop: %t, and after it: %t", before, after)
	}
}
