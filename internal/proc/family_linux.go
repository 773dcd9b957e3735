package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// The death signal covers the one case that we cannot clean up after: being killed ourselves.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// Within these limits process ids cannot have wrapped around, and trying each beats listing them all.
const (
	youngFamily = 2 * time.Second
	fewIDs      = 1000
)

// members lists the family's live processes. Those of a young family are among the few ids
// handed out since its leader's, which takes microseconds where a scan takes milliseconds.
func (f family) members() []int {
	if f.leader == 0 || time.Since(f.born) > youngFamily {
		return f.scan()
	}
	var members []int
	// A child may fork and exit while we look, so go on until no new id appears.
	for next := f.leader; len(members) == 0; {
		last := lastID()
		if last < f.leader || last > f.leader+fewIDs {
			return f.scan()
		}
		if next > last {
			break
		}
		for ; next <= last; next++ {
			if f.has(next) {
				members = append(members, next)
			}
		}
	}
	return members
}

func (f family) scan() []int {
	var members []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && f.has(pid) {
			members = append(members, pid)
		}
	}
	return members
}

func (f family) has(pid int) bool {
	group, err := syscall.Getpgid(pid)
	if err != nil || group == 0 { // gone, or not started by us
		return false
	}
	if group == f.leader {
		return alive(pid)
	}
	return environHolds(pid, f.tag)
}

// lastID returns the newest process id, or 0.
func lastID() int {
	text, _ := os.ReadFile("/proc/loadavg")
	id, _ := strconv.Atoi(string(bytes.TrimSpace(text[bytes.LastIndexByte(text, ' ')+1:])))
	return id
}

var environBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

func environHolds(pid int, tag string) bool {
	buffer := environBuffers.Get().(*[256 << 10]byte)
	defer environBuffers.Put(buffer)
	// In the middle of an exec, which is where a new daemon often is, the environment reads as empty.
	for try := range 500 {
		settled := try > 0 && !inExec(pid)
		file, err := os.Open("/proc/" + strconv.Itoa(pid) + "/environ")
		if err != nil {
			return false
		}
		n, _ := file.Read(buffer[:])
		_ = file.Close()
		if n > 0 || settled {
			return bytes.Contains(buffer[:n], []byte(tag))
		}
		time.Sleep(time.Duration(min(try, 1)) * 200 * time.Microsecond)
	}
	return false
}

// Positions in /proc/PID/stat, counted from the field after the program's name.
const (
	statState   = 0
	statThreads = 17
	statMemory  = 20
	statCodeEnd = 24
)

func stat(pid int) ([]string, bool) {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	return fields, len(fields) > statCodeEnd
}

// alive is false for a zombie, which in a container may never be reaped.
func alive(pid int) bool {
	fields, ok := stat(pid)
	return ok && (fields[statState] != "Z" || fields[statThreads] != "1")
}

func inExec(pid int) bool {
	fields, ok := stat(pid)
	return ok && fields[statMemory] != "0" && fields[statCodeEnd] == "0"
}
