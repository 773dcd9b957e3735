package proc

import (
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"time"
)

// pipeReader ends when the process does, even if a child of it still holds the pipe open.
type pipeReader struct {
	file    *os.File
	drained int
}

// maxDrain is above any pipe's capacity, and stops a surviving child from feeding us for ever.
const maxDrain = 1 << 20

func (r *pipeReader) writerExited() { _ = r.file.SetReadDeadline(time.Now()) }

func (r *pipeReader) Read(buffer []byte) (int, error) {
	n, err := r.file.Read(buffer)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	// The process has exited. Take what it left in the pipe, without waiting for more.
	raw, err := r.file.SyscallConn()
	if err != nil {
		return 0, err
	}
	if err := raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), buffer) }); err != nil {
		return 0, err
	}
	if n <= 0 || r.drained > maxDrain {
		return 0, io.EOF
	}
	r.drained += n
	return n, nil
}

// held reports whether a writer still has the pipe open. It discards what it reads.
func (r *pipeReader) held() bool {
	raw, err := r.file.SyscallConn()
	if err != nil {
		return false
	}
	var buffer [4096]byte
	n, readErr := 0, error(nil)
	_ = raw.Control(func(fd uintptr) { n, readErr = syscall.Read(int(fd), buffer[:]) })
	return n > 0 || errors.Is(readErr, syscall.EAGAIN)
}

// socketPair is os.Pipe with sockets. Our end does not block, so that it takes deadlines.
func socketPair(weWrite bool) (read, write *os.File, err error) {
	syscall.ForkLock.RLock() // macOS cannot create them closed on exec
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	err = syscall.SetNonblock(fds[0], true)
	ours, theirs := os.NewFile(uintptr(fds[0]), "socket"), os.NewFile(uintptr(fds[1]), "socket")
	if err != nil {
		closeAll(ours, theirs)
		return nil, nil, err
	}
	if weWrite {
		return theirs, ours, nil
	}
	return ours, theirs, nil
}

const tailBytes = 4096

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data[max(0, len(data)-tailBytes):]...)
	t.kept = t.kept[max(0, len(t.kept)-tailBytes):]
	return len(data), nil
}

func (t *tail) String() string { return strings.TrimSpace(strings.ToValidUTF8(string(t.kept), "")) }
