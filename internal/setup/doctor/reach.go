package doctor

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/phrase"
)

// reportReach says which tools worked in the cases that were tried. flags are the suite's, for the whole run.
// A tool that never worked is only a warning, since a comparison still checks the others.
func (e *examination) reportReach(flags []result.Flag) {
	worked, failed, uncalled := e.reach.Split()
	if len(worked) > 0 {
		e.pass("tools", fmt.Sprintf("%d of %s worked", len(worked), phrase.Count(len(e.reach.Tools), "tool")))
	}
	for _, tool := range failed {
		seen, remedy := whyNeverWorked(tool)
		if tool.LastError != "" {
			seen += ". Its last error: " + tool.LastError
		}
		e.warn("tools", seen, remedy)
	}
	for _, flag := range flags {
		if flag.Code == result.MatchesNothing {
			e.caution("config", flag.Message)
		}
	}
	for _, flag := range flags {
		if flag.Code == result.Uncontained {
			e.caution("tools", flag.Message) // which names the uncalled, and the remedy
			return
		}
	}
	if len(uncalled) > 0 {
		names := lists.Keys(uncalled, func(tool result.ToolReach) string { return tool.Name })
		e.note("tools", "not called here: "+strings.Join(names, ", "))
	}
}

// whyNeverWorked says what was seen of a tool whose every call failed, and what may make it work.
func whyNeverWorked(tool result.ToolReach) (seen, remedy string) {
	seen = fmt.Sprintf("%s never worked, in %s", tool.Name, phrase.Count(tool.Calls, "call"))
	switch {
	case tool.Distrusted != "":
		return seen + ": its client refused the stand-in's certificate for " + tool.Distrusted + ", or pins its own",
			"Have the client trust the file that SSL_CERT_FILE names, or the system's roots.\n" +
				"Or give it an http:// address in toolcheck.env, such as http://api.upstream.example."
	case tool.LacksReply():
		return seen + ": no reply was found for it, so only its requests will be compared",
			"Name the API's OpenAPI file as toolcheck.upstream.openapi, or give a reply in the toolcheck section, such as\n" +
				cmp.Or(tool.Hint, `upstream: {replies: [{match: "GET /PATH", file: REPLY.json}]}`)
	}
	return seen, "Give it what it needs in the toolcheck section, such as\n" +
		cmp.Or(tool.Hint, "arguments under values, data from setup, or a call under scripts.")
}
