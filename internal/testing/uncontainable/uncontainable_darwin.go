package uncontainable

import (
	"os/exec"
	"testing"
)

// Deny leaves the command as it is, since macOS has no namespaces.
func Deny(*exec.Cmd) {}

// Run runs the body.
func Run(t *testing.T, body func(*testing.T)) { body(t) }
