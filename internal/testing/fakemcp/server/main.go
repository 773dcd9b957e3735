// Command server is the fake MCP server as a program of its own, which starts faster than a large test binary.
package main

import "github.com/benchbot/benchbot/internal/testing/fakemcp"

func main() { fakemcp.ServeIfAsked() }
