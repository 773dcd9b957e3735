package hook

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/internal/lists"
)

// ignoreOwnTools looks for a loop in which what is recalled is stored again, and crowds out the rest.
// The names of a plugin's servers are partly guessed, so it applies only to a hook that stores other servers' results.
func ignoreOwnTools(t *trial) {
	c := t.conversation()
	isStored := func(server string) bool {
		marker := c.marker(server)
		found := []any{map[string]any{"type": "text", "text": marker + " Invoices are rounded half-even."}}
		t.send(c.ToolResult(c.harness, "mcp__"+server+"__memory_search", map[string]any{"query": marker}, found))
		return t.count(marker)[marker] > 0
	}
	t.wake(c)
	if !isStored("tracker") && !t.ended() {
		t.skipped = "it stores no result of an MCP tool"
		return
	}
	servers := t.older.side.ownServers()
	t.checks.add(noEcho, choice, slices.ContainsFunc(servers, func(server string) bool { return !isStored(server) }),
		"what its own search tool returns is stored again")
}

var plainName = regexp.MustCompile(`^\.?([a-zA-Z][\w-]*)$`)

// ownServers lists the names under which a harness may know the MCP server that ships with the hook.
func (s *side) ownServers() []string {
	names := []string{"memory"}
	for _, folder := range strings.Split(filepath.Dir(s.location.Pattern), "/")[1:] {
		if match := plainName.FindStringSubmatch(folder); match != nil {
			names = append(names, match[1])
		}
	}
	if s.plugin == nil {
		return lists.Unique(names)
	}
	manifest, _ := os.ReadFile(filepath.Join(s.plugin.root, ".claude-plugin", "plugin.json")) // neither need exist
	registered, _ := os.ReadFile(filepath.Join(s.plugin.root, ".mcp.json"))
	for _, file := range [][]byte{manifest, registered} {
		for _, server := range gjson.GetBytes(file, "mcpServers.@keys").Array() {
			names = append(names, server.Str, "plugin_"+gjson.GetBytes(manifest, "name").Str+"_"+server.Str)
		}
	}
	return lists.Unique(names)
}
