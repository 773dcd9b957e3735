package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// The death signal covers the one case that we cannot clean up after: being killed ourselves.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// killTagged kills every process whose environment holds the tag.
func killTagged(tag string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if environ, err := os.ReadFile("/proc/" + entry.Name() + "/environ"); err == nil && bytes.Contains(environ, []byte(tag)) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
