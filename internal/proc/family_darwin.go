package proc

import (
	"bytes"
	"syscall"

	"golang.org/x/sys/unix"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

const zombie = 5 // SZOMB in sys/proc.h

func (f family) members() []int { return f.scan() }

func (f family) scan() []int {
	var members []int
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", unix.Getuid())
	for _, process := range processes {
		pid := int(process.Proc.P_pid)
		if process.Proc.P_stat == zombie || process.Proc.P_starttime.Sec < f.born.Unix()-1 {
			continue
		}
		if f.leader != 0 && int(process.Eproc.Pgid) == f.leader {
			members = append(members, pid)
		} else if block, err := unix.SysctlRaw("kern.procargs2", pid); err == nil && bytes.Contains(block, []byte(f.tag)) {
			members = append(members, pid)
		}
	}
	return members
}

func alive(pid int) bool {
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && process.Proc.P_stat != zombie
}
