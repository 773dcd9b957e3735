package protocol

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tidwall/gjson"
)

// checkGreeting holds the answer to initialize, and the first page of each listing, to what clients rely on.
func (c *conversation) checkGreeting(ctx context.Context) {
	greeting := c.greeting.Get("result")
	info := greeting.Get("serverInfo")
	fault := ""
	if info.Get("name").Type != gjson.String || info.Get("version").Type != gjson.String {
		fault = "initialize gave the serverInfo " + cmp.Or(info.Raw, "nothing")
	}
	c.add(namesItself, false, fault)

	null := cmp.Or(nullIn(greeting, "initialize"), nullIn(greeting.Get("capabilities"), "the capabilities"))
	var undeclared string
	for _, kind := range []string{"tools", "prompts", "resources"} {
		id, got := c.nextID(), replies{}
		declared := greeting.Get("capabilities." + kind).IsObject()
		if !declared && kind != "tools" {
			continue // asking might end an old server, and the cases for prompts and resources show the loss
		}
		c.raw.Write(request(id, kind+"/list", "{}") + "\n")
		if c.await(ctx, c.Limit, got, id) != nil {
			c.hangUp()
			break
		}
		page := got[id].Get("result")
		if !declared && len(page.Get(kind).Array()) > 0 {
			undeclared = "it has tools but does not declare that capability, so clients never ask for them"
		}
		null = cmp.Or(null, nullIn(page, kind+"/list"))
		for _, item := range page.Get(kind).Array() {
			null = cmp.Or(null, nullIn(item, item.Get("name").Str+" in "+kind+"/list"))
		}
	}
	c.add(declaresTools, false, undeclared)
	c.add(noNulls, false, null)
}

// nullIn names a member that is null. MCP leaves out what is absent, and clients on the TypeScript SDK reject a null.
func nullIn(object gjson.Result, where string) (fault string) {
	if !object.IsObject() {
		return ""
	}
	object.ForEach(func(key, value gjson.Result) bool {
		if value.Type == gjson.Null {
			fault = fmt.Sprintf("%s of %s is null", key.Str, where)
		}
		return fault == ""
	})
	return fault
}
