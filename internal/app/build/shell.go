package build

import "os/exec"

// exitBrokenPipe is what a shell gives for a program that SIGPIPE ended.
const exitBrokenPipe = 141

// shellCommand runs a script with bash, as GitHub Actions does, or with sh where there is no bash.
// The failure of any line fails it, and with pipefail so does that of any command in a pipe.
func shellCommand(script string, pipefail bool) []string {
	script = "exec 2>&1; " + script
	bash, err := exec.LookPath("bash")
	if err != nil {
		return []string{"/bin/sh", "-ec", script}
	}
	// With xpg_echo, echo expands \n as it does in sh, which ran the builds of earlier releases.
	args := []string{bash, "--noprofile", "--norc", "-O", "xpg_echo"}
	if pipefail {
		args = append(args, "-o", "pipefail")
	}
	return append(args, "-ec", script)
}
