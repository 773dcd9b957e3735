package fileserver

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const (
	defaultSeconds = 30
	maxSeconds     = 3600
)

type terminalInput struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty" jsonschema:"In seconds. Default: 30"`
}

func (w *workspace) terminal(ctx context.Context, input terminalInput) (string, error) {
	seconds := min(input.Timeout, maxSeconds)
	if seconds <= 0 {
		seconds = defaultSeconds
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer cancel()

	var output endsBuffer
	command := exec.CommandContext(ctx, "/bin/sh", "-c", input.Command)
	command.Dir, command.Stdout, command.Stderr = w.dir, &output, &output
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// Kill the group, not the shell: its child may be the one that is blocked.
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	// A job left in the background keeps the pipe open, and must not hold up the reply.
	command.WaitDelay = 200 * time.Millisecond
	err := command.Run()
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("%s[Killed after %d s.]", output.String(), seconds)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", fmt.Errorf("%s[%w]", output.String(), err)
	case output.total == 0:
		return "[No output.]", nil
	}
	return output.String(), nil
}

// endsBuffer keeps the start and the end of what is written to it.
type endsBuffer struct {
	head, tail []byte
	total      int
}

func (b *endsBuffer) Write(data []byte) (int, error) {
	const half = resultBytes / 2
	b.total += len(data)
	room := min(half-len(b.head), len(data))
	b.head, b.tail = append(b.head, data[:room]...), append(b.tail, data[room:]...)
	if len(b.tail) > half {
		b.tail = append(b.tail[:0], b.tail[len(b.tail)-half:]...)
	}
	return len(data), nil
}

func (b *endsBuffer) String() string {
	gap := ""
	if dropped := b.total - len(b.head) - len(b.tail); dropped > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out.]\n", dropped)
	}
	return strings.ToValidUTF8(string(b.head)+gap+string(b.tail), "\ufffd")
}
