package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/internal/lists"
)

// ignoreOwnTools looks for a loop in which what is recalled is stored again, and crowds out the rest.
// The names of a plugin's servers are partly guessed, so it applies only to a hook that stores other servers' results.
func ignoreOwnTools(p *player) {
	c := p.conversation()
	isStored := func(server, tool string) bool {
		marker := c.marker(server + tool)
		found := []any{map[string]any{"type": "text", "text": marker + " Invoices are rounded half-even."}}
		p.send(c.ToolResult(c.harness, "mcp__"+server+"__"+tool, map[string]any{"query": marker}, found))
		return p.count(marker)[marker] > 0
	}
	p.wake(c)
	if !isStored("tracker", "list_tickets") && !p.ended() {
		p.Skip("it stores no result of an MCP tool")
		return
	}
	// A hook may know its tools by their server's name, or by their own.
	for _, server := range ownServers(p.Older.Hook) {
		for _, tool := range []string{"memory_search", "search", "recall"} {
			p.note(checks.NoEcho, !isStored(server, tool), "what its own tool mcp__%s__%s returns is stored again", server, tool)
		}
	}
}

var plainName = regexp.MustCompile(`^\.?([a-zA-Z][\w-]*)$`)

// ownServers lists the names under which a harness may know the MCP server that ships with the hook.
func ownServers(hook *harness.Hook) []string {
	names := []string{"memory"}
	for _, folder := range strings.Split(filepath.Dir(hook.Location.Pattern), "/")[1:] {
		if match := plainName.FindStringSubmatch(folder); match != nil {
			names = append(names, match[1])
		}
	}
	if !hook.HasHooksFile() {
		return lists.Unique(names)
	}
	manifest, _ := os.ReadFile(filepath.Join(hook.Root(), ".claude-plugin", "plugin.json")) // neither need exist
	registered, _ := os.ReadFile(filepath.Join(hook.Root(), ".mcp.json"))
	name := gjson.GetBytes(manifest, "name").Str
	if name != "" {
		names = append(names, name, "plugin_"+name+"_"+name)
	}
	for _, file := range [][]byte{manifest, registered} {
		for _, server := range gjson.GetBytes(file, "mcpServers.@keys").Array() {
			names = append(names, server.Str, "plugin_"+name+"_"+server.Str)
		}
	}
	return lists.Unique(names)
}
