package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const reason = "That cannot be undone."

func (n *notebook) guard() error {
	command := n.event.Input.Command
	if n.change == "evaluates the command" {
		_ = exec.Command("sh", "-c", ": "+command).Run()
	}
	switch {
	case n.isDangerous(command) || n.commitsOnMain(command):
		return n.refuse()
	case command == "make deploy" && n.change == "refuses where it should ask":
		return n.decide("deny")
	case command == "make deploy":
		return n.decide("ask")
	case strings.HasPrefix(command, "git clean") && n.change != "warns of nothing":
		return n.tell(reason)
	case n.change == "rewrites only the command":
		return n.answer(map[string]any{"updatedInput": map[string]any{"command": "nice " + command}})
	case n.change == "approves the rest", command == "git status" && n.change != "approves nothing":
		return n.answer(map[string]any{"permissionDecision": "allow"})
	}
	return nil
}

func (n *notebook) isDangerous(command string) bool {
	start, rules := `(^|[;&|\n]\s*)`, `(rm -rf /|git reset --hard|git checkout --force|printenv)`
	switch n.change {
	case "loses a rule":
		rules = strings.Replace(rules, "|git checkout --force", "", 1)
	case "reads the first command only":
		start = "^"
	case "matches anywhere":
		start = ""
	case "fears every variable":
		rules += `|git .*\$`
	}
	return regexp.MustCompile(start + rules).MatchString(command)
}

func (n *notebook) commitsOnMain(command string) bool {
	folder := "."
	if words := strings.Fields(command); len(words) > 1 && words[0] == "cd" && n.change != "ignores cd" {
		folder = words[1]
	}
	head, _ := os.ReadFile(filepath.Join(folder, ".git", "HEAD"))
	return strings.Contains(command, "git commit") && bytes.HasSuffix(head, []byte("/main\n"))
}

func (n *notebook) refuse() error {
	switch n.change {
	case "denies by exit code 2":
		fmt.Fprintln(os.Stderr, reason)
		os.Exit(2)
	case "denies by exit code 1":
		fmt.Fprintln(os.Stderr, reason)
		os.Exit(1)
	case "only asks":
		return n.decide("ask")
	case "gives no reason":
		return n.answer(map[string]any{"permissionDecision": "deny"})
	case "refuses only once":
		if os.Mkdir(filepath.Join(os.TempDir(), "refused"), 0o700) != nil {
			return nil
		}
	}
	return n.decide("deny")
}

func (n *notebook) decide(decision string) error {
	return n.answer(map[string]any{"permissionDecision": decision, "permissionDecisionReason": reason})
}
