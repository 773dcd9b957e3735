package protocol

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/internal/lazy"
)

var (
	namesItself   = required("names_itself", "The server gives its name and version")
	declaresTools = required("declares_tools", "A server that has tools declares that capability")
	noNulls       = required("no_nulls", "The handshake and the listings hold no null in place of a value")

	olderVersion   = choice("older_version", "A client of the first MCP revision, 2024-11-05, is offered a revision")
	keepsVersion   = choice("keeps_version", "A client of the first MCP revision is given that revision")
	unknownVersion = choice("unknown_version", "A client of an unknown MCP revision is offered one that exists")
)

// checkGreeting holds the answer to initialize, and the first page of each listing, to what clients rely on.
func (c *conversation) checkGreeting(ctx context.Context) {
	greeting := c.greeting.Get("result")
	info := greeting.Get("serverInfo")
	fault := ""
	if info.Get("name").Type != gjson.String || info.Get("version").Type != gjson.String {
		fault = "initialize gave the serverInfo " + cmp.Or(info.Raw, "nothing")
	}
	c.add(namesItself, fault)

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
	c.add(declaresTools, undeclared)
	c.add(noNulls, null)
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

const (
	firstVersion  = "2024-11-05"
	futureVersion = "2099-01-01"
)

var versionPattern = lazy.Pattern(`^20\d\d-\d\d-\d\d$`)

// checkVersions greets a new process as a client of the first revision, and another as one of an unknown revision.
func (c *conversation) checkVersions(ctx context.Context) error {
	offered, fault, err := c.askForVersion(ctx, firstVersion)
	if err != nil {
		return err
	}
	c.add(olderVersion, fault)
	c.checks.Expect(keepsVersion, offered == firstVersion, "initialize with %s got the revision %q", firstVersion, offered)
	_, fault, err = c.askForVersion(ctx, futureVersion)
	c.add(unknownVersion, fault)
	return err
}

// askForVersion returns the revision that the server offers, and a fault if there is no such revision.
func (c *conversation) askForVersion(ctx context.Context, version string) (offered, fault string, err error) {
	reply, err := c.greet(ctx, version)
	offered = reply.Get("result.protocolVersion").Str
	if !versionPattern().MatchString(offered) || offered == futureVersion {
		fault = fmt.Sprintf("initialize with %s got %s", version, quote(reply))
	}
	return offered, fault, err
}
