// Peak runs a program and writes its peak memory, in bytes, to a file: peak FILE PROGRAM [ARGUMENT...]
//
// A test cannot ask for that figure itself, since Linux counts a parent's memory in its child's peak.
// This parent has about 2 MB.
package main

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
)

func main() {
	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal(err)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" { // it counts in KiB, and macOS in bytes
		peak <<= 10
	}
	if err := os.WriteFile(os.Args[1], strconv.AppendInt(nil, peak, 10), 0o644); err != nil {
		log.Fatal(err)
	}
	os.Exit(cmd.ProcessState.ExitCode())
}
