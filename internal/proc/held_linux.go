package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"golang.org/x/sys/unix"
)

// holdScript forks a child that waits for a line on descriptor 3 and then becomes the program. It prints the
// child's id on descriptor 4 and exits. A shell gives such a child no input, so that is passed on as descriptor 5.
const holdScript = `exec 5<&0; { read -r _ <&3 && exec "$@" <&5 3<&- 4>&- 5<&-; } & echo $! >&4`

// adoption protects the setting that makes this program the parent of orphans, which is one for all its threads.
var adoption sync.Mutex

// StartHeld is Start for a program that runs only after Release, and only on one CPU. Programs with the
// same slot get the same CPU. Its Outcome has its peak memory. Call it only if CanHold says so.
//
// A shell forks the program and leaves it to us, since Linux counts a parent's memory in its child's peak.
func StartHeld(command Command, slot int) (*Process, error) {
	if command.Box != nil {
		return nil, errors.New("a held program cannot be contained")
	}
	return start(command, func(cmd *exec.Cmd, p *Process) (*os.Process, error) {
		gate, release, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer gate.Close()
		pid, err := adopt(cmd, gate)
		if err == nil {
			err = pin(pid, slot)
		}
		if err != nil {
			closeAll(release) // which ends the child
			return nil, err
		}
		p.gate = release
		return os.FindProcess(pid)
	})
}

// adopt runs the command under holdScript, and returns the id of the waiting child, which is now ours.
func adopt(cmd *exec.Cmd, gate *os.File) (pid int, err error) {
	fromShell, toUs, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer closeAll(fromShell, toUs)
	cmd.Args = append([]string{"sh", "-c", holdScript, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.ExtraFiles = "/bin/sh", []*os.File{gate, toUs}

	adoption.Lock()
	defer adoption.Unlock()
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, os.NewSyscallError("prctl", err)
	}
	err = errors.Join(cmd.Run(), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0))
	if err == nil {
		_, err = fmt.Fscanln(fromShell, &pid)
	}
	return pid, err
}

func pin(pid, slot int) error {
	var allowed, one unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return os.NewSyscallError("sched_getaffinity", err)
	}
	var cpus []int
	for cpu := 0; len(cpus) < allowed.Count(); cpu++ {
		if allowed.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	one.Set(cpus[slot%len(cpus)])
	return os.NewSyscallError("sched_setaffinity", unix.SchedSetaffinity(pid, &one))
}

// CanHold reports whether StartHeld works here. Some sandboxes refuse its system calls.
var CanHold = sync.OnceValue(func() bool {
	process, err := StartHeld(Command{Args: []string{"/bin/sh", "-c", "exit 7"}}, 0)
	if err != nil {
		return false
	}
	defer process.StopAll()
	process.Release()
	outcome, _ := process.Finish(context.Background(), nil, Limits{})
	return outcome.ExitCode == 7
})

// peakBytes is known only for a held process.
func (p *Process) peakBytes(maxRSS int64) int64 {
	if p.gate == nil {
		return 0
	}
	return maxRSS << 10
}
