package contain

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// request is what the bot asks of the supervisor. One field is set.
type request struct {
	Prepare      *layout
	Listen       string // a TCP address in the box
	ListenPacket string // a UDP address in the box
	Dial         string
	Run          *program
}

// layout is a box with resolved paths, and the work folder for each folder that takes an overlay's changes.
type layout struct {
	Box
	WorkDirs map[string]string
}

type program struct {
	Path, Dir string
	Args, Env []string
}

// An answer is one message: a mark, and then a failure's text. It may carry a socket.
const (
	markDone   = "+"
	markFailed = "-"
	maxAnswer  = 4096
)

// answerLimit bounds the wait for a supervisor that is stuck in the kernel.
const answerLimit = 30 * time.Second

// control is one end of the socket between the bot and a supervisor.
type control struct {
	mu   sync.Mutex // for a request and its answer
	conn *net.UnixConn
}

func controlPair() (ours *control, theirs *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	ours, err = newControl(fds[0])
	if err != nil {
		_ = unix.Close(fds[1])
		return nil, nil, err
	}
	return ours, os.NewFile(uintptr(fds[1]), "control"), nil
}

// newControl takes over the descriptor.
func newControl(fd int) (*control, error) {
	file := os.NewFile(uintptr(fd), "control")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return &control{conn: conn.(*net.UnixConn)}, nil
}

func (c *control) close() { _ = c.conn.Close() }

// ask sends a request, and returns the socket that came with its answer, if any.
func (c *control) ask(r request) (*os.File, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.conn.SetDeadline(time.Now().Add(answerLimit)) // on a closed socket the write fails too
	if err := json.NewEncoder(c.conn).Encode(r); err != nil {
		return nil, fmt.Errorf("the box has ended: %w", err)
	}
	text, rights := make([]byte, maxAnswer), make([]byte, unix.CmsgSpace(4))
	textSize, rightsSize, _, _, err := c.conn.ReadMsgUnix(text, rights)
	if err != nil {
		c.close() // a late answer would be taken for the next request's
		return nil, fmt.Errorf("the box has ended: %w", err)
	}
	if string(text[:1]) != markDone {
		return nil, errors.New(string(text[1:textSize]))
	}
	if rightsSize == 0 {
		return nil, nil
	}
	return socketIn(rights[:rightsSize])
}

func socketIn(rights []byte) (*os.File, error) {
	messages, err := unix.ParseSocketControlMessage(rights)
	if err != nil {
		return nil, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fds[0]), "socket"), nil
}

// answer reports how a request went, and hands over the socket if there is one.
func (c *control) answer(socket *os.File, failure error) {
	text := markDone
	if failure != nil {
		text = markFailed + failure.Error()
	}
	var rights []byte
	if socket != nil {
		defer socket.Close()
		rights = unix.UnixRights(int(socket.Fd()))
	}
	// If the bot has gone, the next read says so.
	_, _, _ = c.conn.WriteMsgUnix([]byte(text[:min(len(text), maxAnswer)]), rights, nil)
}
