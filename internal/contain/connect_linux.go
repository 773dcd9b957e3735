package contain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notice is the kernel's struct seccomp_notif: a system call that waits for the supervisor.
type notice struct {
	id     uint64
	thread uint32
	_      [20]byte // flags, and the call's number, architecture and address
	args   [6]uint64
}

// verdict is the kernel's struct seccomp_notif_resp.
type verdict struct {
	id    uint64
	_     int64
	errno int32 // negated
	_     uint32
}

// serveConnects makes every connection for the programs in the box, and refuses those to the machine's Unix sockets.
// No namespace or read-only mount stops those. Forbidding all Unix sockets would, but tsx, Python's multiprocessing
// and others listen on their own.
func serveConnects(notices int) {
	for {
		var n notice
		switch errno := ioctl(notices, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)); errno {
		case 0:
			go settle(notices, n) // a connection may block
		case unix.EINTR, unix.ENOENT: // the caller was interrupted
		default:
			_ = unix.Close(notices) // which fails all later calls
			return
		}
	}
}

func settle(notices int, n notice) {
	v := verdict{id: n.id}
	if err := connectFor(n); err != nil {
		errno := unix.EACCES
		errors.As(err, &errno)
		v.errno = -int32(errno)
	}
	// This fails otherwise only if the caller has died.
	for ioctl(notices, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&v)) == unix.EINTR {
	}
}

func ioctl(fd int, operation uintptr, argument unsafe.Pointer) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), operation, uintptr(argument))
	return errno
}

// connectFor makes the call on copies of its socket and address. If the caller were let through after a check,
// another of its threads could swap either in between.
func connectFor(n notice) error {
	thread := int(n.thread)
	socket, err := copyDescriptor(thread, int(int32(n.args[0])))
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	address, err := copyAddress(thread, uintptr(n.args[1]), int(int32(n.args[2])))
	if err != nil {
		return err
	}
	path := socketPath(address)
	if path == "" { // any other address is one of the box's own network
		_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(len(address)))
		if errno != 0 {
			return errno
		}
		return nil
	}
	file, err := openOwnSocket(thread, path)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	return unix.Connect(socket, &unix.SockaddrUnix{Name: descriptorPath(file)})
}

func copyDescriptor(thread, fd int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", thread))
	if err != nil {
		return 0, err
	}
	_, rest, _ := bytes.Cut(status, []byte("\nTgid:"))
	var pid int
	if _, err := fmt.Sscan(string(rest), &pid); err != nil {
		return 0, err
	}
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(process)
	return unix.PidfdGetfd(process, fd, 0)
}

// The sizes of an address's family and of the kernel's struct sockaddr_storage.
const (
	familySize     = 2
	maxAddressSize = 128
)

func copyAddress(thread int, at uintptr, size int) ([]byte, error) {
	if size < familySize || size > maxAddressSize {
		return nil, unix.EINVAL
	}
	address := make([]byte, size)
	local := unix.Iovec{Base: &address[0]}
	local.SetLen(size)
	copied, err := unix.ProcessVMReadv(thread, []unix.Iovec{local}, []unix.RemoteIovec{{Base: at, Len: size}}, 0)
	if err == nil && copied < size {
		err = unix.EFAULT
	}
	return address, err
}

// socketPath returns the file that an address names, or "".
func socketPath(address []byte) string {
	if binary.NativeEndian.Uint16(address) != unix.AF_UNIX {
		return ""
	}
	return unix.ByteSliceToString(address[familySize:])
}

// openOwnSocket opens the path as the thread sees it, if that is on a writable mount. Only the box's own folders are,
// and through an overlay a socket of the machine is a file on which nothing listens.
func openOwnSocket(thread int, path string) (int, error) {
	dir, err := openPath(fmt.Sprintf("/proc/%d/cwd", thread))
	if err != nil {
		return 0, err
	}
	defer unix.Close(dir)
	// A link such as /proc/self/fd/9 would lead to our descriptors, and not the caller's.
	file, err := unix.Openat2(dir, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_MAGICLINKS})
	if err != nil {
		return 0, err
	}
	var mount unix.Statfs_t
	if unix.Fstatfs(file, &mount) != nil || mount.Flags&unix.ST_RDONLY != 0 {
		_ = unix.Close(file)
		return 0, unix.EACCES
	}
	return file, nil
}
