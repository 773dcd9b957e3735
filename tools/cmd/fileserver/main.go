// Command fileserver is the reference MCP server on its own, without the rest of the bot.
package main

import (
	"os"

	"github.com/benchbot/benchbot/tools/fileserver"
)

func main() {
	os.Exit(fileserver.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
