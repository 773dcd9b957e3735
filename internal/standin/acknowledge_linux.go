package standin

import (
	"net"

	"golang.org/x/sys/unix"
)

// acknowledge sends any acknowledgement that the kernel is holding back. A failure costs only time.
func acknowledge(conn *net.TCPConn) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_QUICKACK, 1) })
	}
}
