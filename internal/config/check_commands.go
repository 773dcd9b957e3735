package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The variables that package subject and the suites provide.
var (
	commonVariables = []string{"REV", "WORKSPACE", "HOME", "TMPDIR", "BOT"}
	agentVariables  = slices.Concat(commonVariables, []string{"PROMPT", "MODEL", "BASE_URL", "API_KEY"})
	hookVariables   = slices.Concat(commonVariables, []string{"DB", "HARNESS", "CLAUDE_PROJECT_DIR"})
	pluginVariables = slices.Concat(hookVariables, []string{
		"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "PLUGIN_ROOT", "PLUGIN_DATA",
	})
)

// portVariable is provided to a server that has a url. Elsewhere the name is the user's to set.
const portVariable = "PORT"

var (
	namePattern       = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	assignmentPattern = regexp.MustCompile(`^\s*[A-Za-z_]\w*=`)
	// Only names in capitals are taken for variables in free text, so that "$schema" passes.
	referencePattern = regexp.MustCompile(`\$\{?([A-Z][A-Z0-9_]+)\b`)
)

const workflowExpression = "holds a ${{ }} expression, which only workflows expand; set a variable in the workflow and name it in keep_env"

// scope is the names that a text may use.
type scope []string

func (c *checker) scope(provided []string) scope {
	return slices.Concat(provided, []string{"PATH", "LANG", "TZ"}, c.cfg.KeepEnv)
}

func (s scope) with(env map[string]string) scope {
	return slices.Concat(s, scope(slices.Sorted(maps.Keys(env))))
}

func (s scope) has(name string) bool {
	return slices.Contains(s, name) || strings.HasPrefix(name, "LC_")
}

func isProvided(name string) bool {
	return slices.Contains(agentVariables, name) || slices.Contains(hookVariables, name)
}

func (c *checker) checkKeepEnv() {
	for i, name := range c.cfg.KeepEnv {
		switch at := indexed("keep_env", i); {
		case strings.Contains(name, "="):
			c.fail(at, "holds a value; list names here, and set values under a suite's env")
		case !namePattern.MatchString(name):
			c.fail(at, "is %s; list each variable by its whole name, with no $ or wildcard, such as [MY_LOGIN, MY_REGION]",
				quote(name))
		case isProvided(name):
			c.fail(at, "is %s, which benchbot sets itself and never inherits; pass your own value under another name", quote(name))
		}
	}
}

func (c *checker) checkEnv(section string, env map[string]string, names scope) {
	for name, value := range env {
		at := join(section+".env", shorten(name))
		if !namePattern.MatchString(name) {
			c.failKey(at, "is not a variable's name; use letters, digits and _, as in NAME: value")
		}
		c.checkText(at, value, names)
	}
}

// checkText checks text in which an unknown variable would be left as written, and so go unnoticed.
func (c *checker) checkText(at, text string, names scope) {
	if strings.Contains(text, "${{") {
		c.fail(at, workflowExpression)
	}
	for _, match := range referencePattern.FindAllStringSubmatch(text, -1) {
		if name := match[1]; !names.has(name) {
			c.fail(at, "names $%s, %s", shorten(name), explainUnknown(name, names, "to inherit it, list it in keep_env"))
			return
		}
	}
}

func explainUnknown(name string, names scope, remedy string) string {
	switch {
	case name == portVariable:
		return "which is set only beside a url, " + urlExample + "; for a port of your own, " + remedy
	case slices.Contains(agentVariables, name):
		return "which is set only for readtool.agent"
	case slices.Contains(hookVariables, name):
		return "which is set only for a hook"
	case slices.Contains(pluginVariables, name):
		return "which is set only for hook.hooks_json; the checkout is $REV"
	}
	return "which is not set; " + advise(name, names[:min(len(names), 30)]) + "; " + remedy
}

func (c *checker) checkBuild(at, script string) {
	if strings.Contains(script, "${{") {
		c.fail(at, workflowExpression)
	}
	c.checkTypography(at, script)
}

// checkTypography catches what a web page or a word processor does to a command.
func (c *checker) checkTypography(at, command string) {
	if strings.Contains(command, noBreakSpace) {
		c.fail(at, "holds a no-break space (U+00A0), which does not separate words; retype it as a plain space")
	}
	if strings.Contains(command, "“$") || strings.Contains(command, "‘$") {
		c.fail(at, `holds curly quotes, which do not quote; use " or '`)
	}
}

// maxCommandBrackets bounds the shell parser's recursion.
const maxCommandBrackets = 1000

func (c *checker) checkCommand(at, command string, names scope) {
	switch {
	case command == "":
	case strings.Contains(command, "${{"):
		c.fail(at, workflowExpression)
	case assignmentPattern.MatchString(command):
		c.fail(at, "starts by setting a variable, but it runs with no shell; set the variable under env")
	case strings.Count(command, "(")+strings.Count(command, "{") > maxCommandBrackets:
		c.fail(at, "holds more than %d brackets, which is the limit; move it to a script", maxCommandBrackets)
	default:
		c.checkTypography(at, command)
		c.checkWords(at, command, names)
	}
}

func (c *checker) checkWords(at, command string, names scope) {
	count := 0
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(command)) {
		if err != nil {
			c.fail(at, "is not a plain command (%v); it runs with no shell, so close its quotes and wrap pipes, && and redirects in sh -c '...'", err)
			return
		}
		count++
		syntax.Walk(word, func(part syntax.Node) bool { return c.checkWordPart(at, part, names) })
	}
	if count == 0 {
		c.fail(at, "is %s, which names no program", quote(command))
	}
}

func (c *checker) checkWordPart(at string, part syntax.Node, names scope) (descend bool) {
	switch part := part.(type) {
	case *syntax.CmdSubst, *syntax.ProcSubst:
		c.fail(at, "substitutes a command's output, but it runs with no shell; wrap it in sh -c '...'")
		return false
	case *syntax.ParamExp:
		hasFallback := part.Exp != nil && slices.Contains([]syntax.ParExpOperator{
			syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AlternateUnset, syntax.AlternateUnsetOrNull,
		}, part.Exp.Op)
		if part.Param != nil && !hasFallback && !names.has(part.Param.Value) {
			name := part.Param.Value
			c.fail(at, "names $%s, %s", shorten(name),
				explainUnknown(name, names, "give it a default under env, which a sweep's grid can override, or list it in keep_env"))
		}
	}
	return true
}
