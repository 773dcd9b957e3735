package contain

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// supervisorName is the name under which this executable is the first process of a box.
const supervisorName = "benchbot-supervisor"

const (
	controlFD = 3
	// exitBroken is the code of a supervisor that has lost the bot or the program.
	exitBroken = 125
)

// init takes over before main, so that any executable that can ask for a box can supervise one, a test's included.
// It also spares each start the slower packages' set-up.
func init() {
	if len(os.Args) != 1 {
		return
	}
	switch {
	case os.Args[0] == supervisorName && os.Getpid() == 1:
		unix.Exit(supervise())
	case os.Args[0] == tryName:
		unix.Exit(connectToSelf())
	}
}

type supervisor struct {
	// writable are the folders in which the program may open a file to write.
	writable []string
	started  chan int // the program's id
}

// supervise serves the bot until the program ends, and returns the program's exit code.
func supervise() int {
	bot, err := newControl(controlFD)
	if err != nil {
		return exitBroken
	}
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, unix.SIGTERM)
	s := &supervisor{started: make(chan int)}
	go func() {
		s.serve(bot)
		unix.Exit(exitBroken)
	}()
	pid := <-s.started
	go func() {
		for range terminated {
			_ = unix.Kill(-pid, unix.SIGTERM) // it may have ended
		}
	}()
	return reapUntil(pid)
}

func (s *supervisor) serve(bot *control) {
	requests := json.NewDecoder(bot.conn)
	for {
		var r request
		if requests.Decode(&r) != nil {
			return
		}
		switch {
		case r.Prepare != nil:
			bot.answer(nil, s.prepare(*r.Prepare))
		case r.Listen != "":
			bot.answer(listenInside(r.Listen))
		case r.ListenPacket != "":
			bot.answer(listenPacketInside(r.ListenPacket))
		case r.Run != nil:
			pid, err := s.run(*r.Run)
			bot.answer(nil, err)
			if err == nil {
				s.started <- pid // only now, since a quick program would end us before the answer
			}
		default:
			bot.answer(dialInside(r.Dial))
		}
	}
}

func (s *supervisor) prepare(l layout) (err error) {
	// The program must not inherit a descriptor that the bot was started with.
	if err := unix.CloseRange(controlFD, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return os.NewSyscallError("close_range", err)
	}
	// In a user namespace of its own, the program would have capabilities again. The limit is this namespace's.
	if err := os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0); err != nil {
		return err
	}
	// This keeps the program out of our memory and descriptors, though it runs as the same user.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	if err := raiseLoopback(); err != nil {
		return err
	}
	if l.Address.IsValid() {
		if err := errors.Join(addAddress(l.Address), allowLowPorts()); err != nil {
			return err
		}
	}
	s.writable, err = arrangeMounts(l)
	return err
}

// run starts the program from a thread that has given up all that the program must not have.
// The other threads keep their rights, and that one ends with its goroutine.
func (s *supervisor) run(p program) (pid int, err error) {
	var notices int
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		notices, err = restrictThread(s.writable)
		if err != nil {
			return
		}
		// A session of its own leaves it no terminal to type into.
		attributes := &syscall.ProcAttr{Dir: p.Dir, Env: p.Env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setsid: true}}
		pid, err = syscall.ForkExec(p.Path, p.Args, attributes)
		if err != nil {
			err = fmt.Errorf("fork/exec %s: %w", p.Path, err)
		}
	}()
	<-done
	if err != nil {
		return 0, err
	}
	go serveConnects(notices)
	return pid, releaseStreams()
}

// releaseStreams lets go of stdin and stdout, so that the bot notices when the program closes them.
func releaseStreams() error {
	null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return &os.PathError{Op: "open", Path: os.DevNull, Err: err}
	}
	return errors.Join(unix.Dup3(null, 0, 0), unix.Dup3(null, 1, 0), unix.Close(null))
}

// reapUntil collects the box's orphans until the program ends. After a signal its code is 128 plus the signal's number.
func reapUntil(program int) int {
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return exitBroken
		case pid == program && status.Signaled():
			return 128 + int(status.Signal())
		case pid == program:
			return status.ExitStatus()
		}
	}
}
