package doctor

import (
	"cmp"
	"strings"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// shown is what has been said of readtool's subject, so that it is not said again when toolcheck shares it.
type shown struct{ failedStart, start, roles bool }

func (e *examination) showTools(tools []result.Tool) {
	if e.shown.start {
		return
	}
	e.shown.start = true
	names := lists.Keys(tools, func(tool result.Tool) string { return tool.Name })
	e.pass("start", "it offers these tools: "+cmp.Or(strings.Join(names, ", "), "none"))
}

// showRoles prints each role in the form that the config takes, and names the tools that have none.
func (e *examination) showRoles(assigned *roles.Set) {
	if e.shown.roles {
		return
	}
	e.shown.roles = true
	e.pass("roles", cmp.Or(strings.Join(assigned.Describe(), "\n"), "no tool works on files, so no file case applies"))
	if unplaced := assigned.Unplaced(); len(unplaced) > 0 {
		names := lists.Keys(roles.All(), func(role roles.Role) string { return string(role) })
		e.note("roles", "these tools have no role, so no file case calls them: "+strings.Join(unplaced, ", ")+"\n"+
			"If one has a role, name it and any unusual argument in the config, as in\n"+
			"  roles: {search: {tool: TOOL, pattern: ARGUMENT}}\n"+
			"The roles are "+strings.Join(names, ", ")+".\n"+
			"Any other tool gets generated calls, and those that you write under toolcheck.scripts.")
	}
}

// startRemedy is for a subject that does not start. section is the config's key that names it.
func startRemedy(section string, subject readtoolconfig.Subject) string {
	check := "Check that " + section + ".mcp starts the server on stdio, with its logs on stderr.\n" +
		"For a Streamable HTTP server, set url: http://127.0.0.1:$PORT/mcp and have it listen on $PORT."
	switch {
	case subject.Agent != "":
		check = "Check that " + section + ".agent runs $PROMPT unattended, with $MODEL at $BASE_URL and the key $API_KEY."
	case subject.URL != "":
		check = "Check that " + section + ".mcp makes the server listen on $PORT, and that url has the right path.\n" +
			"For a server on stdio, remove url."
	}
	return check + "\nIt runs in $WORKSPACE, so name the repository's files as \"$REV/path\".\n" +
		"Its environment is bare: pass variables in " + section + ".env or keep_env."
}
