package contain

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Offsets in the kernel's struct seccomp_data. Those of the arguments are of their low halves.
const (
	atNumber     = 0
	atArch       = 4
	atFamily     = 16
	atSocketType = 24
)

const (
	x32Calls       = 0x40000000 // a second numbering of the calls on amd64 starts here
	socketTypeMask = 0xf
)

var auditArch = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}

type rules = []bpf.Instruction

// filter closes the ways out of a box that no namespace covers.
func filter(arch uint32) rules {
	allow := rules{bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}}
	fail := func(errno unix.Errno) rules {
		return rules{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}}
	}

	// A Unix datagram socket can send to any path with no call of connect.
	unixSocket := slices.Concat(
		load(atSocketType), rules{bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: socketTypeMask}},
		when(allow, unix.SOCK_STREAM, unix.SOCK_SEQPACKET),
		fail(unix.EACCES),
	)
	// Some other families, such as vsock, ignore network namespaces.
	socket := slices.Concat(
		load(atFamily),
		when(allow, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK),
		when(unixSocket, unix.AF_UNIX),
		fail(unix.EAFNOSUPPORT),
	)
	return slices.Concat(
		// Calls under another numbering would pass the rules below.
		load(atArch), rules{bpf.JumpIf{Cond: bpf.JumpEqual, Val: arch, SkipTrue: 1}}, fail(unix.ENOSYS),
		load(atNumber), rules{bpf.JumpIf{Cond: bpf.JumpLessThan, Val: x32Calls, SkipTrue: 1}}, fail(unix.ENOSYS),
		when(rules{bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF}}, unix.SYS_CONNECT),
		when(socket, unix.SYS_SOCKET, unix.SYS_SOCKETPAIR),
		// io_uring connects without a system call, and the user's keyrings hold secrets.
		when(fail(unix.ENOSYS), unix.SYS_IO_URING_SETUP, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY),
		allow,
	)
}

func load(offset uint32) rules { return rules{bpf.LoadAbsolute{Off: offset, Size: 4}} }

// when applies the rules, which must return, if the loaded value is one of those given.
func when(then rules, values ...uint32) rules {
	var all rules
	for _, value := range values {
		all = append(all, bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipFalse: uint8(len(then))})
		all = append(all, then...)
	}
	return all
}

// filterSyscalls puts the calling thread under the filter, and returns the descriptor for its notices.
func filterSyscalls() (int, error) {
	arch, known := auditArch[runtime.GOARCH]
	if !known {
		return 0, fmt.Errorf("there is no filter for %s", runtime.GOARCH)
	}
	assembled, err := bpf.Assemble(filter(arch))
	if err != nil {
		return 0, err
	}
	code := make([]unix.SockFilter, len(assembled))
	for i, raw := range assembled {
		code[i] = unix.SockFilter{Code: raw.Op, Jt: raw.Jt, Jf: raw.Jf, K: raw.K}
	}
	// Without the second flag, a signal would restart a call that the supervisor has already made.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	whole := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	notices, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&whole)))
	if errno != 0 {
		return 0, errno
	}
	return int(notices), nil
}
