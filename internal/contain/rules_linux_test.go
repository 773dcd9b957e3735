package contain

import (
	"encoding/binary"
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// The filter runs in an interpreter here, which covers calls that no test should make.
func TestTheFilterOfSystemCalls(t *testing.T) {
	const ours, foreign = unix.AUDIT_ARCH_X86_64, unix.AUDIT_ARCH_I386
	machine, err := bpf.NewVM(filter(ours))
	if err != nil {
		t.Fatal(err)
	}
	const passes, fails = unix.SECCOMP_RET_ALLOW, unix.SECCOMP_RET_ERRNO
	for name, call := range map[string]struct{ arch, number, family, socketType, want uint32 }{
		"read":         {arch: ours, number: unix.SYS_READ, want: passes},
		"connect":      {arch: ours, number: unix.SYS_CONNECT, want: unix.SECCOMP_RET_USER_NOTIF},
		"UDP":          {arch: ours, number: unix.SYS_SOCKET, family: unix.AF_INET, socketType: unix.SOCK_DGRAM, want: passes},
		"raw Unix":     {arch: ours, number: unix.SYS_SOCKET, family: unix.AF_UNIX, socketType: unix.SOCK_RAW, want: fails},
		"vsock":        {arch: ours, number: unix.SYS_SOCKET, family: unix.AF_VSOCK, socketType: unix.SOCK_STREAM, want: fails},
		"io_uring":     {arch: ours, number: unix.SYS_IO_URING_SETUP, want: fails},
		"keyrings":     {arch: ours, number: unix.SYS_KEYCTL, want: fails},
		"x32":          {arch: ours, number: x32Calls + unix.SYS_CONNECT, want: fails},
		"another arch": {arch: foreign, number: unix.SYS_READ, want: fails},
	} {
		data := make([]byte, 64)
		fields := map[int]uint32{atArch: call.arch, atNumber: call.number, atFamily: call.family, atSocketType: call.socketType}
		for offset, value := range fields {
			binary.BigEndian.PutUint32(data[offset:], value) // as the interpreter reads it
		}
		if got, err := machine.Run(data); err != nil || uint32(got)&unix.SECCOMP_RET_ACTION_FULL != call.want {
			t.Errorf("%s: %#x, %v; want %#x", name, got, err, call.want)
		}
	}
}

func TestTheRemedyFitsTheMachine(t *testing.T) {
	const apparmor = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
	denied := errors.New("denied")
	for _, test := range []struct {
		failure error
		files   map[string]string
		want    string
	}{
		{failure: errOldKernel, files: map[string]string{apparmor: "1\n"}, want: "newer kernel"},
		{failure: denied, files: map[string]string{apparmor: "1\n"}, want: "kernel.apparmor_restrict_unprivileged_userns=0"},
		{failure: denied, files: map[string]string{apparmor: "1\n", "/.dockerenv": ""}, want: "container"},
		{failure: denied, files: map[string]string{"/proc/sys/user/max_user_namespaces": "0\n"}, want: "user.max_user_namespaces="},
		{failure: denied, files: map[string]string{apparmor: "0\n"}, want: "where an ordinary user may"},
	} {
		got := remedy(test.failure, func(path string) ([]byte, error) {
			if text, ok := test.files[path]; ok {
				return []byte(text), nil
			}
			return nil, os.ErrNotExist
		})
		if !strings.Contains(got, test.want) {
			t.Errorf("with %v: %q lacks %q", test.files, got, test.want)
		}
	}
}
