//go:build !unix

package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr,
		"bot: Windows is unsupported, since the suites need FIFOs and process groups. Use WSL, Linux or macOS.")
	os.Exit(2)
}
