package config

import (
	"path/filepath"
	"reflect"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

func (c *checker) checkToolcheck(suite *Toolcheck) {
	c.checkOneOf("toolcheck", c.cfg.Readtool == nil, "mcp", suite.MCP, "agent", suite.Agent)
	effective := c.cfg.EffectiveToolcheck()
	c.checkReadtoolSubject("toolcheck", &suite.ReadtoolSubject, &effective.ReadtoolSubject)
	for i, pattern := range suite.Skip {
		c.checkGlob(indexed("toolcheck.skip", i), pattern)
	}
	var ids []string
	for i, script := range suite.Scripts {
		c.checkScript(indexed("toolcheck.scripts", i), script)
		ids = append(ids, strings.ToLower(script.ID))
	}
	checkDistinct(c, "toolcheck.scripts", ".id", ids)
}

func (c *checker) checkScript(at string, script Script) {
	c.checkID(at, script.ID, idPattern, nil)
	if script.Workspace != "" {
		c.checkInRepository(at+".workspace", script.Workspace)
	}
	if len(script.Calls) == 0 {
		c.failKey(at, "needs calls, such as [{tool: list_items}]")
	}
	for i, call := range script.Calls {
		callAt := indexed(at+".calls", i)
		if strings.TrimSpace(call.Tool) == "" {
			c.failKey(callAt, "needs a tool")
		}
		expect := call.Expect
		c.checkTextConditions(callAt+".expect", expect.Contains, expect.Matches, expect.NotMatches)
		c.checkFileExpects(callAt+".expect.files", expect.Files)
	}
}

func (c *checker) checkFileExpects(section string, files map[string]FileExpect) {
	for file, expect := range files {
		at := join(section, shorten(file))
		inside := WorkspacePath(file)
		if !filepath.IsLocal(inside) || strings.HasPrefix(inside, "$") || strings.HasPrefix(inside, "~/") {
			c.failKey(at, "must be a path inside the workspace, such as out/notes.txt")
		}
		c.checkTextConditions(at, expect.Contains, expect.Matches, expect.NotMatches)
		hasText := expect.Equals != nil || len(expect.Contains)+len(expect.Matches)+len(expect.NotMatches) > 0
		if hasText && !expect.Exists {
			c.failKey(at, "cannot both be absent and hold a text; keep exists: false or the other conditions")
		}
	}
}

// WorkspacePath returns a key of expect.files as a path from the workspace.
func WorkspacePath(file string) string {
	return strings.TrimPrefix(strings.TrimPrefix(file, "$WORKSPACE/"), "${WORKSPACE}/")
}

func (c *checker) checkBaseToolcheck(base *ReadtoolSubject) {
	if c.cfg.Toolcheck == nil && c.cfg.Readtool == nil {
		c.failKey("base.toolcheck", "has no toolcheck suite to override; add one or remove this")
		return
	}
	c.checkOneOf("base.toolcheck", false, "mcp", base.MCP, "agent", base.Agent)
	c.checkNoneBlank("base.toolcheck", reflect.ValueOf(*base))
	c.checkReadtoolSubject("base.toolcheck", base, &c.cfg.ForSide(result.Base).Toolcheck.ReadtoolSubject)
}
