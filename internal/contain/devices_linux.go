package contain

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// harmlessDevices are the only devices of the machine that a box has.
var harmlessDevices = []string{"null", "zero", "full", "random", "urandom", "tty"}

var deviceLinks = map[string]string{
	"fd": "/proc/self/fd", "stdin": "/proc/self/fd/0", "stdout": "/proc/self/fd/1", "stderr": "/proc/self/fd/2", "ptmx": "pts/ptmx",
}

// deviceMounts makes a /dev with terminals and shared memory of its own. The latter has a place for each of inMemory.
func deviceMounts(inMemory []mount) ([]mount, error) {
	dev, devErr := create("tmpfs", "/dev", readWrite, "mode=755", "size=1m")
	memory, memoryErr := create("tmpfs", sharedMemory, readWrite, "mode=1777")
	terminals, terminalsErr := create("devpts", "/dev/pts", unix.MOUNT_ATTR_NOSUID, "ptmxmode=0666")
	if err := errors.Join(devErr, memoryErr, terminalsErr); err != nil {
		return nil, err
	}
	mounts := []mount{dev, memory, terminals}
	failures := []error{unix.Mkdirat(dev.fd, "shm", 0o755), unix.Mkdirat(dev.fd, "pts", 0o755)}
	for _, m := range inMemory {
		failures = append(failures, unix.Mkdirat(memory.fd, filepath.Base(m.target), 0o755))
	}
	for name, target := range deviceLinks {
		failures = append(failures, unix.Symlinkat(target, dev.fd, name))
	}
	for _, name := range harmlessDevices {
		device, err := bind("/dev/"+name, "/dev/"+name, withDevices)
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		failures = append(failures, err, unix.Mknodat(dev.fd, name, unix.S_IFREG, 0))
		mounts = append(mounts, device)
	}
	// The folder itself takes no new files. Its mount still counts as writable, for the devices in it.
	failures = append(failures, dev.seal())
	return mounts, errors.Join(failures...)
}
