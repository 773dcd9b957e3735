package config

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
)

// Ids and model names end up in file names, in comma-separated flags and in Markdown.
const (
	idSyntax = `[A-Za-z0-9][A-Za-z0-9_.-]{0,63}`
	idRule   = "use up to 64 letters, digits, _, . and -, starting with a letter or digit"
)

var (
	idPattern    = regexp.MustCompile(`^` + idSyntax + `$`)
	modelPattern = regexp.MustCompile(`^[\w@~/][\w@~/.:+=-]{0,199}$`)
)

func (c *checker) checkReadtool(suite *Readtool) {
	c.checkOneOf("readtool", true, "mcp", suite.MCP, "agent", suite.Agent)
	c.checkReadtoolSubject("readtool", &suite.ReadtoolSubject, &suite.ReadtoolSubject)
	if _, err := c.cfg.ResolveProvider(suite.Provider); err != nil {
		c.fail("readtool.provider", "names an %v", err)
	}
	for i, model := range suite.Models {
		if !modelPattern.MatchString(model) {
			c.fail(indexed("readtool.models", i),
				"is %s, which is not a model's name; write several as a list, such as [probe, qwen/qwen3.8-max]", quote(model))
		}
	}
	checkDistinct(c, "readtool.models", "", suite.Models)
	var ids []string
	for i, task := range suite.Tasks {
		c.checkTask(indexed("readtool.tasks", i), task)
		ids = append(ids, strings.ToLower(task.ID))
	}
	checkDistinct(c, "readtool.tasks", ".id", ids)
}

// checkReadtoolSubject checks what a section wrote, in the scope that its side ends up with.
func (c *checker) checkReadtoolSubject(section string, written, effective *ReadtoolSubject) {
	provided := commonVariables
	if effective.Agent != "" {
		provided = agentVariables
	}
	scope := c.scope(provided)
	if effective.URL != "" {
		scope = append(scope, portVariable)
	}
	if written.URL != "" {
		c.checkServerURL(section+".url", written.URL, effective)
	}
	c.checkEnv(section, written.Env, scope)
	c.checkCommand(section+".mcp", written.MCP, scope.with(effective.Env))
	c.checkCommand(section+".agent", written.Agent, scope.with(effective.Env))
	for file := range written.Files {
		c.checkTrialPath(join(section+".files", shorten(file)), file, scope.with(effective.Env))
	}
}

func (c *checker) checkTask(at string, task Task) {
	var builtIn []string
	for _, each := range fixtures.Tasks() {
		builtIn = append(builtIn, each.ID)
	}
	c.checkID(at, task.ID, idPattern, builtIn)
	if strings.TrimSpace(task.Prompt) == "" {
		c.failKey(at, "needs a prompt")
	}
	if task.Workspace != "" {
		c.checkInRepository(at+".workspace", task.Workspace)
	}
	if reflect.ValueOf(task.Expect).IsZero() {
		c.failKey(at+".expect", "needs contains, matches or not_matches, or files; without one, any reply would pass")
	}
	c.checkTextConditions(at+".expect", task.Expect.Contains, task.Expect.Matches, task.Expect.NotMatches)
	c.checkFileExpects(at+".expect.files", task.Expect.Files)
}

func (c *checker) checkTextConditions(at string, contains, matches, notMatches []string) {
	for i, text := range contains {
		if strings.TrimSpace(text) == "" {
			c.fail(indexed(at+".contains", i), "is empty, which every reply contains")
		}
	}
	c.checkRegexps(at+".matches", matches)
	c.checkRegexps(at+".not_matches", notMatches)
}

func (c *checker) checkID(owner, id string, pattern *regexp.Regexp, builtIn []string) {
	switch {
	case id == "":
		c.failKey(owner, "needs an id")
	case id == "all":
		c.fail(owner+".id", `is "all", which names the totals in a report; choose another`)
	case slices.Contains(builtIn, strings.ToLower(id)):
		c.fail(owner+".id", "is %s, which is built in; choose another", quote(id))
	case !pattern.MatchString(id):
		c.fail(owner+".id", "is %s; %s", quote(id), idRule)
	}
}

func (c *checker) checkRegexps(at string, patterns []string) {
	for i, pattern := range patterns {
		switch _, err := regexp.Compile(pattern); {
		case err != nil:
			c.fail(indexed(at, i), "is %s: %s; the syntax is RE2, with no lookaround or backreference",
				quote(pattern), shorten(strings.TrimPrefix(err.Error(), "error parsing regexp: ")))
		case pattern == "":
			c.fail(indexed(at, i), "is empty, which every reply matches")
		case strings.Contains(pattern, "\b"):
			c.fail(indexed(at, i), `holds a backspace, which is what \b means in double quotes; use single quotes`)
		}
	}
}

var outsideTrial = regexp.MustCompile(`^(/|\$\{?REV\b)|(^|/)\.\.(/|$)`)

// checkTrialPath refuses a path that plainly lies outside the folders that each trial gets afresh.
func (c *checker) checkTrialPath(at, file string, names scope) {
	c.checkText(at, file, names)
	if outsideTrial.MatchString(file) {
		c.fail(at, "must lie under $WORKSPACE, $HOME or $TMPDIR, which each trial gets afresh; %s does not", quote(file))
	}
}

func (c *checker) checkBaseReadtool(base *ReadtoolSubject) {
	if c.cfg.Readtool == nil {
		c.failKey("base.readtool", "has no readtool suite to override; add one or remove this")
		return
	}
	c.checkOneOf("base.readtool", false, "mcp", base.MCP, "agent", base.Agent)
	c.checkNoneBlank("base.readtool", reflect.ValueOf(*base))
	c.checkReadtoolSubject("base.readtool", base, &c.cfg.ForSide(result.Base).Readtool.ReadtoolSubject)
}

// checkNoneBlank refuses an override of "", which looks like "unset it" but would inherit.
func (c *checker) checkNoneBlank(section string, override reflect.Value) {
	for _, each := range fieldsOf(override.Type()) {
		at := join(section, each.key)
		if _, written := c.places[at]; written && each.typ.Kind() == reflect.String && override.FieldByIndex(each.index).IsZero() {
			c.fail(at, "is empty; base can replace this value but not unset it")
		}
	}
}
