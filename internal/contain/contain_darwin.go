package contain

import (
	"context"
	"errors"
	"net"
	"os/exec"
)

var errNeedsLinux = errors.New("containment needs Linux's namespaces, which macOS lacks; run benchbot on Linux, " +
	"such as a GitHub-hosted Ubuntu runner")

// Check always fails on macOS.
func Check() error { return errNeedsLinux }

// Running is never made on macOS.
type Running struct{}

// Start always fails on macOS.
func Start(Box, *exec.Cmd) (*Running, error) { return nil, errNeedsLinux }

// Dial always fails on macOS.
func (*Running) Dial(context.Context, string) (net.Conn, error) { return nil, errNeedsLinux }

// Listen always fails on macOS.
func (*Running) Listen(string) (net.Listener, error) { return nil, errNeedsLinux }

// ListenPacket always fails on macOS.
func (*Running) ListenPacket(string) (net.PacketConn, error) { return nil, errNeedsLinux }

// Close does nothing on macOS.
func (*Running) Close() {}
