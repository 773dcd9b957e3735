package config

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
)

var eventIDPattern = regexp.MustCompile(`^` + idSyntax + `(/` + idSyntax + `)?$`)

func (c *checker) checkHook(suite *Hook) {
	c.checkOneOf("hook", true, "command", suite.Command, "hooks_json", suite.HooksJSON)
	c.checkHookSubject("hook", &suite.HookSubject, &suite.HookSubject)
	checkDistinct(c, "hook.scales", "", suite.Scales)
	var builtIn, ids []string
	for _, event := range (fixtures.Session{}).Events() {
		builtIn = append(builtIn, event.Case)
	}
	names := slices.Clone(builtIn)
	for i, event := range suite.Events {
		at := indexed("hook.events", i)
		c.checkID(at, event.ID, eventIDPattern, builtIn)
		if name, _ := event.Payload["hook_event_name"].(string); name == "" {
			c.failKey(at+".payload", "needs hook_event_name, such as UserPromptSubmit")
		}
		if event.Contains != "" && !suite.NamesStore() {
			c.failKey(at+".contains", "needs a store; set hook.db")
		}
		ids, names = append(ids, strings.ToLower(event.ID)), append(names, event.ID)
	}
	checkDistinct(c, "hook.events", ".id", ids)
	for pattern, expect := range suite.Expect {
		at := join("hook.expect", shorten(pattern))
		// Only the suite knows its other cases, such as guard/rm-root, and it checks the patterns that may mean them.
		group, _, grouped := strings.Cut(pattern, "/")
		known := group == "claude" || group == "codex" || !grouped && !strings.Contains(pattern, "*")
		if err := CheckEventPattern(pattern, names); err != nil && known {
			c.failKey(at, "%v", err)
		}
		if expect.Fields != nil && !suite.NamesStore() {
			c.failKey(at+".fields", "needs a store; set hook.db")
		}
		if expect.Output != nil {
			c.checkRegexps(at+".output.matches", expect.Output.Matches)
			c.checkRegexps(at+".output.not_matches", expect.Output.NotMatches)
		}
	}
}

// CheckEventPattern refuses a key of hook.expect that matches none of the names.
func CheckEventPattern(pattern string, names []string) error {
	if slices.ContainsFunc(names, func(name string) bool { return MatchesEvent(pattern, name) }) {
		return nil
	}
	const listed = 30
	if len(names) > listed && nearest(pattern, names) == "" {
		return errors.New("matches no event; docs/hooks.md lists them")
	}
	return fmt.Errorf("matches no event; %s", advise(pattern, names))
}

// MatchesEvent applies a key of hook.expect to an event's name. A star matches the slash too, so "*" is every event.
func MatchesEvent(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched
}

// checkHookSubject checks what a section wrote, in the scope that its side ends up with.
func (c *checker) checkHookSubject(section string, written, effective *HookSubject) {
	scope := c.scope(hookVariables)
	if effective.HooksJSON != "" {
		scope = c.scope(pluginVariables)
	} else if written.Harness != "" {
		c.failKey(section+".harness",
			"applies only to hooks_json; a command gets the events of both harnesses, less those that expect skips")
	}
	c.checkEnv(section, written.Env, scope)
	c.checkCommand(section+".command", written.Command, scope.with(effective.Env))
	if written.HooksJSON != "" {
		c.checkInRepository(section+".hooks_json", written.HooksJSON)
	}
	if written.DB != "" {
		c.checkGlob(section+".db", written.DB)
		c.checkTrialPath(section+".db", written.DB, scope.with(effective.Env))
	}
	if written.FillsBySQL() && !strings.Contains(written.Fill, ":text") {
		c.fail(section+".fill", "never names :text; write auto, or SQL such as INSERT INTO memories(content) VALUES (:text)")
	}
	if written.Ceilings != nil && effective.Observation == "" {
		c.failKey(section+".ceilings", "needs observation, the SQL that selects the text which is cut")
	}
}

func (c *checker) checkBaseHook(base *HookSubject) {
	if c.cfg.Hook == nil {
		c.failKey("base.hook", "has no hook suite to override; add one or remove this")
		return
	}
	c.checkOneOf("base.hook", false, "command", base.Command, "hooks_json", base.HooksJSON)
	c.checkNoneBlank("base.hook", reflect.ValueOf(*base))
	c.checkHookSubject("base.hook", base, &c.cfg.ForSide(result.Base).Hook.HookSubject)
}
