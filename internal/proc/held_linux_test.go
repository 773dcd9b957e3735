package proc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func hold(t *testing.T, command Command, slot int) *Process {
	t.Helper()
	if !CanHold() {
		t.Fatal("this machine cannot hold a program")
	}
	process, err := StartHeld(command, slot)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.StopAll)
	return process
}

func releaseAndFinish(t *testing.T, process *Process, stdin string) Outcome {
	t.Helper()
	process.Release()
	outcome, err := process.Finish(t.Context(), []byte(stdin), roomy)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestHeldProgramWaitsForReleaseAndThenRunsAsUsual(t *testing.T) {
	t.Parallel()
	command := script(t, "touch ran; cat; echo oops >&2; exit 3")
	process := hold(t, command, 0)
	time.Sleep(100 * time.Millisecond)
	if _, err := os.Stat(filepath.Join(command.Dir, "ran")); err == nil {
		t.Error("it ran before its release")
	}
	outcome := releaseAndFinish(t, process, "hello")
	if string(outcome.Stdout) != "hello" || !strings.Contains(outcome.Stderr, "oops") || outcome.ExitCode != 3 {
		t.Errorf("%+v", outcome)
	}
}

func TestHeldProgramsOfOneSlotShareOneCPU(t *testing.T) {
	t.Parallel()
	allowed := func() string {
		outcome := releaseAndFinish(t, hold(t, script(t, "grep Cpus_allowed_list /proc/self/status"), 5), "")
		return string(outcome.Stdout)
	}
	if first, second := allowed(), allowed(); first == "" || first != second || strings.ContainsAny(first, ",-") {
		t.Errorf("%q and %q", first, second)
	}
}

func TestUsageIsTheHeldProgramsOwn(t *testing.T) {
	t.Parallel()
	small := releaseAndFinish(t, hold(t, script(t, "true"), 0), "")
	large := releaseAndFinish(t, hold(t, script(t, "dd if=/dev/zero of=/dev/null bs=40M count=1; true"), 0), "")
	// This test binary holds more than 5 MB, and a child that it forked itself would report that.
	if small.PeakBytes == 0 || small.PeakBytes > 5e6 || large.PeakBytes < 40e6 || large.CPU <= small.CPU {
		t.Errorf("small: %d bytes, %s; large: %d bytes, %s", small.PeakBytes, small.CPU, large.PeakBytes, large.CPU)
	}
}
