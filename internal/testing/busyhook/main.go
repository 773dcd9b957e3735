// Busyhook is the reference hook with some computing added, as a hook that ranks or embeds would do.
//
// If the file named by $EXTRA_CPU holds a tool's name and a factor, as in "Edit 1.06", then an event
// of that tool takes that much more CPU time.
package main

import (
	"bytes"
	"crypto/sha512"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/benchbot/benchbot/tools/memhook"
)

func main() {
	event, _ := io.ReadAll(os.Stdin) // memhook rejects one that is cut short
	code := memhook.Main(os.Args[1:], bytes.NewReader(event), os.Stdout, os.Stderr)
	compute(30_000)

	setting, _ := os.ReadFile(os.Getenv("EXTRA_CPU")) // without it there is no extra
	var tool string
	var factor float64
	if _, err := fmt.Sscan(string(setting), &tool, &factor); err == nil && bytes.Contains(event, []byte(`"tool_name":"`+tool+`"`)) {
		for until := time.Duration(factor * float64(cpuTime())); cpuTime() < until; {
			compute(20)
		}
	}
	os.Exit(code)
}

func compute(hashes int) {
	var sum [sha512.Size]byte
	for range hashes {
		sum = sha512.Sum512(sum[:])
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
