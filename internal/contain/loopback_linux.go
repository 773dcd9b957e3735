package contain

import (
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// raiseLoopback brings up the only interface of a new network namespace.
func raiseLoopback() error {
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	if err := configure(unix.SIOCSIFFLAGS, loopback); err != nil {
		return fmt.Errorf("bring up the loopback interface: %w", err)
	}
	return nil
}

// addAddress gives the loopback interface one more address. It goes on an alias, or it would replace 127.0.0.1.
func addAddress(address netip.Addr) error {
	alias, err := unix.NewIfreq("lo:1")
	if err != nil {
		return err
	}
	if err := alias.SetInet4Addr(address.AsSlice()); err != nil {
		return fmt.Errorf("%s is not an IPv4 address: %w", address, err)
	}
	if err := configure(unix.SIOCSIFADDR, alias); err != nil {
		return fmt.Errorf("give the loopback interface the address %s: %w", address, err)
	}
	return nil
}

func configure(operation uint, setting *unix.Ifreq) error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer unix.Close(socket)
	return unix.IoctlIfreq(socket, operation, setting)
}

// allowLowPorts lets a program with no capabilities listen on any port. The setting is this network namespace's.
func allowLowPorts() error {
	return os.WriteFile("/proc/sys/net/ipv4/ip_unprivileged_port_start", []byte("0"), 0)
}
