package contain

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// restrictThread takes from the calling thread, and from all that it starts, what namespaces alone would leave.
// It returns the descriptor on which their calls of connect arrive.
//
// The libraries for Landlock and seccomp restrict every thread, which would bind the supervisor too.
func restrictThread(writable []string) (notices int, err error) {
	if err := dropCapabilities(); err != nil {
		return 0, fmt.Errorf("drop capabilities: %w", err)
	}
	if err := limitWrites(writable); err != nil {
		return 0, fmt.Errorf("apply Landlock: %w", err)
	}
	notices, err = filterSyscalls()
	if err != nil {
		return 0, fmt.Errorf("apply seccomp: %w", err)
	}
	return notices, nil
}

// dropCapabilities empties the bounding set too, from which root would get them back at an exec.
func dropCapabilities() error {
	for capability := uintptr(0); ; capability++ {
		err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0)
		if errors.Is(err, unix.EINVAL) { // past the kernel's last
			break
		}
		if err != nil {
			return err
		}
	}
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return err
	}
	return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
}

// Versions of Landlock. The first forbids every move between folders.
const (
	leastLandlock  = 2
	scopedLandlock = 6
)

var errOldKernel = errors.New("it needs Linux 5.19 or later with Landlock enabled")

// landlockVersion is below 1 where there is no Landlock.
func landlockVersion() int {
	version, _, _ := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return int(version)
}

// limitWrites lets files be opened for writing only below the folders. A read-only mount does not cover its FIFOs.
func limitWrites(folders []string) error {
	const access = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REFER
	handled := unix.LandlockRulesetAttr{Handled_access_fs: access}
	if landlockVersion() >= scopedLandlock {
		handled.Scoped = unix.LANDLOCK_SCOPE_SIGNAL // which spares the supervisor
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	for _, folder := range folders {
		fd, err := openPath(folder)
		if err != nil {
			return err
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
		_, _, errno = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH,
			uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		_ = unix.Close(fd)
		if errno != 0 {
			return &os.PathError{Op: "allow", Path: folder, Err: errno}
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
