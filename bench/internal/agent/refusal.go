package agent

import (
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp"
)

// A refusal is a short message. A longer result is content, which may well be about permissions.
const maxRefusal = 4000

var (
	sandboxFailure = lazy.Pattern(`(?i)\bbwrap: |\bbubblewrap\b|\blandlock\w*|\bsandbox-exec: |\bunshare\b.{0,40}not permitted|` +
		`\bsandbox\b.{0,40}\b(failed|denied|unavailable|not available|could not|cannot)|` +
		`\b(failed|unable|could not|cannot)\b.{0,30}\b(sandbox|user namespace)`)
	permissionPrompt = lazy.Pattern(`(?i)\b(requested|requires?|needs?) (user |your )?(permissions?|approval|confirmation)\b|` +
		`\b(permission|approval) (requested|required|to (use|read|write|edit|run)\b.{0,200}\b(denied|declined))|` +
		`\buser (has )?(rejected|denied|declined)\b|\b(rejected|denied|declined|blocked) by (the )?(user|policy)|` +
		`\bauto-reject|\bapproval policy\b|\brule which prevents\b|\bdenied by your permission`)
)

// Refusal says whether its sandbox or its permission prompt kept an agent from running a tool, and how to mend that.
// It is given the call's result or the agent's stderr, and is empty when that tells of no such thing.
func Refusal(text string) string {
	switch {
	case len(text) > maxRefusal:
		return ""
	case sandboxFailure().MatchString(text):
		return "its sandbox cannot start here (turn the sandbox off in the agent's command or settings)"
	case permissionPrompt().MatchString(text):
		return "its permission prompt has nobody to ask (allow its file tools in the agent's command or settings)"
	}
	return ""
}

// Failed reports whether an agent's call failed, or was refused by the agent itself.
// It stands in for the error mark, which two of the model APIs lack.
func Failed(reply mcp.Reply) bool { return reply.Failed() || Refusal(reply.Text) != "" }
