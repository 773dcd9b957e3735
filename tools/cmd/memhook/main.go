// Command memhook saves an agent's hook events to SQLite.
package main

import (
	"os"

	"github.com/benchbot/benchbot/tools/memhook"
)

func main() { os.Exit(memhook.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
