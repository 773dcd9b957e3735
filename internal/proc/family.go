package proc

import (
	"crypto/rand"
	"syscall"
	"time"
)

// family is a process and all that it started: its group, and whatever carries its tag.
// A child that both leaves the group and clears its environment cannot be found.
type family struct {
	tag    string
	leader int // zero when only the tag counts
	born   time.Time
}

const tagPrefix = "BENCHBOT_PROCESS="

// runTag starts the tag of every process that this program starts.
var runTag = tagPrefix + rand.Text()

// StopStrays kills whatever is left of every process that this program started.
func StopStrays() { family{tag: runTag}.kill() }

// killPatience bounds the wait for a process that is stuck in the kernel.
const killPatience = 2 * time.Second

// kill returns once the members are dead, and so hold no lock or port. It looks again, since they may fork meanwhile.
func (f family) kill() {
	deadline := time.Now().Add(killPatience)
	for members := f.members(); len(members) > 0 && time.Now().Before(deadline); members = f.members() {
		for _, pid := range members {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		for _, pid := range members {
			for alive(pid) && time.Now().Before(deadline) {
				time.Sleep(200 * time.Microsecond)
			}
		}
	}
}
