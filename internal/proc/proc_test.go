package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// As `daemon`, the test binary starts a program in a session of its own, and prints its id.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "daemon" {
		cmd := exec.Command(os.Args[2], os.Args[3:]...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if err := cmd.Start(); err != nil {
			panic(err)
		}
		fmt.Println(cmd.Process.Pid)
		return
	}
	m.Run()
}

var roomy = Limits{Timeout: 20 * time.Second, MaxStdout: 8 << 20}

// script runs in an empty folder, with the test binary as $0.
func script(t *testing.T, text string) Command {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Command{Args: []string{"/bin/sh", "-c", text, self}, Dir: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func run(t *testing.T, text string, stdin []byte, limits Limits) Outcome {
	t.Helper()
	outcome, err := Run(t.Context(), script(t, text), stdin, limits)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func printedID(t *testing.T, outcome Outcome) int {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(string(outcome.Stdout)))
	if err != nil {
		t.Fatalf("%v; %+v", err, outcome)
	}
	return pid
}

func TestInputOutputAndExitCode(t *testing.T) {
	input := bytes.Repeat([]byte("0123456789"), 100_000)
	outcome := run(t, "cat; seq 5000 >&2; exit 3", input, roomy)
	if !bytes.Equal(outcome.Stdout, input) || outcome.ExitCode != 3 || !strings.HasSuffix(outcome.Stderr, "\n5000") || len(outcome.Stderr) > tailBytes {
		t.Errorf("exit %d, %d bytes out, %d of stderr", outcome.ExitCode, len(outcome.Stdout), len(outcome.Stderr))
	}
	if outcome := run(t, "kill -TERM $$", input, roomy); outcome.ExitCode != 143 || outcome.TimedOut {
		t.Errorf("a program that read nothing and was killed: %+v", outcome)
	}
}

func TestNothingOutlivesARun(t *testing.T) {
	for name, text := range map[string]string{
		"blocked on a FIFO, holding stdout": "mkfifo pipe; cat pipe & echo $!",
		"with no environment":               "env -i sleep 60 & echo $!",
		"in a session of its own":           `"$0" daemon sleep 60`,
	} {
		outcome := run(t, text, nil, roomy)
		if outcome.TimedOut || alive(printedID(t, outcome)) {
			t.Errorf("a child %s: %+v", name, outcome)
		}
	}
}

func TestATimeoutKillsWhatIgnoresSIGTERM(t *testing.T) {
	t.Parallel()
	outcome := run(t, `trap "" TERM; sleep 60 & echo $!; wait`, nil, Limits{Timeout: 2 * time.Second, MaxStdout: 100})
	if !outcome.TimedOut || alive(printedID(t, outcome)) {
		t.Errorf("%+v", outcome)
	}
}

func TestLargeOutput(t *testing.T) {
	t.Parallel()
	outcome := run(t, "head -c 3000000 /dev/zero; seq 100000 >&2; sleep 60", nil, Limits{Timeout: 2 * time.Second, MaxStdout: 8 << 20})
	if !outcome.TimedOut || outcome.Overflowed || len(outcome.Stdout) != 3_000_000 {
		t.Errorf("timed out %v, overflowed %v, %d bytes", outcome.TimedOut, outcome.Overflowed, len(outcome.Stdout))
	}
	if outcome = run(t, "yes", nil, roomy); !outcome.Overflowed || outcome.TimedOut || len(outcome.Stdout) != roomy.MaxStdout {
		t.Errorf("timed out %v, overflowed %v, %d bytes", outcome.TimedOut, outcome.Overflowed, len(outcome.Stdout))
	}
}

func TestCancelEndsARun(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if outcome, err := Run(ctx, script(t, "sleep 60"), nil, roomy); !errors.Is(err, context.DeadlineExceeded) || outcome.TimedOut {
		t.Errorf("%+v, %v", outcome, err)
	}
}

func TestLingersSeesADaemonUntilItIsStopped(t *testing.T) {
	finished := func(text string) (*Process, Outcome) {
		process, err := Start(script(t, text))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(process.StopAll)
		outcome, _ := process.Finish(t.Context(), nil, roomy)
		return process, outcome
	}
	// The shell's exec comes just as we look.
	for range 20 {
		process, _ := finished(`"$0" daemon sh -c 'exec sleep 60'`)
		if !process.Lingers() {
			t.Fatal("a new daemon was missed")
		}
	}
	if process, _ := finished("true"); process.Lingers() {
		t.Error("another process's daemon was taken for this one's")
	}
	process, outcome := finished(`"$0" daemon sleep 60`)
	process.family.born = time.Now().Add(-time.Hour)
	if process.Stop(); !process.Lingers() {
		t.Error("an old daemon was missed")
	}
	if StopStrays(); process.Lingers() || alive(printedID(t, outcome)) {
		t.Error("a stray survived")
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	_, err := Start(Command{Args: []string{"/no/such/program"}})
	if !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "cannot start /no/such/program") {
		t.Error(err)
	}
}
