package build

import "os/exec"

// shellCommand runs a script with bash, or with sh where there is no bash. The failure of any line fails it.
// As in a workflow step that names no shell, a pipe fails only by its last command.
func shellCommand(script string) []string {
	script = "exec 2>&1; " + script
	bash, err := exec.LookPath("bash")
	if err != nil {
		return []string{"/bin/sh", "-ec", script}
	}
	// With xpg_echo, echo expands \n as it does in sh, so that a script prints the same under either shell.
	return []string{bash, "--noprofile", "--norc", "-O", "xpg_echo", "-ec", script}
}
