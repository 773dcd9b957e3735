package proc

import (
	"bytes"
	"syscall"

	"golang.org/x/sys/unix"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// killTagged kills every process whose environment holds the tag.
func killTagged(tag string) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", unix.Getuid())
	for _, process := range processes {
		pid := int(process.Proc.P_pid)
		if block, err := unix.SysctlRaw("kern.procargs2", pid); err == nil && bytes.Contains(block, []byte(tag)) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
