package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"

	"mvdan.cc/sh/v3/syntax"

	"github.com/benchbot/benchbot/internal/phrase"
)

// commonVariables are those that package subject gives every suite.
var commonVariables = []string{"REV", "WORKSPACE", "HOME", "TMPDIR", "BOT"}

var (
	namePattern       = lazy.Pattern(`^[A-Za-z_]\w*$`)
	assignmentPattern = lazy.Pattern(`^\s*[A-Za-z_]\w*=`)
	// Only names in capitals are taken for variables in free text, so that "$schema" passes.
	referencePattern = lazy.Pattern(`\$\{?([A-Z][A-Z0-9_]+)\b`)
)

const workflowExpression = "holds a ${{ }} expression, which only workflows expand; set a variable in the workflow and name it in keep_env"

// Scope is the variables that a text may name.
type Scope []string

// Scope returns the variables that every subject has, with those that its suite sets.
func (c *Checker) Scope(provided ...string) Scope {
	return slices.Concat(commonVariables, provided, []string{"UPSTREAM", "PATH", "LANG", "TZ"}, c.Config.KeepEnv)
}

// With adds the names in a subject's env, which its commands and paths may use.
func (s Scope) With(env map[string]string) Scope {
	return slices.Concat(s, Scope(slices.Sorted(maps.Keys(env))))
}

func (s Scope) has(name string) bool {
	return slices.Contains(s, name) || strings.HasPrefix(name, "LC_")
}

// variablesWith finds the variables of a suite that include the name. If there are none, they are zero.
func (f Format) variablesWith(name string) Variables {
	for _, suite := range f {
		for _, variables := range suite.Variables {
			if slices.Contains(variables.Names, name) {
				return variables
			}
		}
	}
	return Variables{}
}

func (c *Checker) checkKeepEnv() {
	for i, name := range c.Config.KeepEnv {
		switch at := Item("keep_env", i); {
		case strings.Contains(name, "="):
			c.Fail(at, "holds a value; list names here, and set values under a suite's env")
		case !namePattern().MatchString(name):
			c.Fail(at, "is %s; list each variable by its whole name, with no $ or wildcard, such as [MY_LOGIN, MY_REGION]",
				Quote(name))
		case slices.Contains(commonVariables, name) || c.file.format.variablesWith(name).Reserved:
			c.Fail(at, "is %s, which benchbot sets itself and never inherits; pass your own value under another name", Quote(name))
		}
	}
}

// CheckEnv checks the env of the subject at a path.
func (c *Checker) CheckEnv(section string, env map[string]string, names Scope) {
	for name, value := range env {
		at := Entry(section+".env", name)
		if !namePattern().MatchString(name) {
			c.FailKey(at, "is not a variable's name; use letters, digits and _, as in NAME: value")
		}
		c.checkText(at, value, names)
	}
}

// checkText checks text in which an unknown variable would be left as written, and so go unnoticed.
func (c *Checker) checkText(at, text string, names Scope) {
	if strings.Contains(text, "${{") {
		c.Fail(at, workflowExpression)
	}
	for _, match := range referencePattern().FindAllStringSubmatch(text, -1) {
		if name := match[1]; !names.has(name) {
			c.failUnknown(at, name, names, "to inherit it, list it in keep_env")
			return
		}
	}
}

// failUnknown reports a variable that is not in scope. The remedy says how to set it.
func (c *Checker) failUnknown(at, name string, names Scope, remedy string) {
	const mostChoices = 30
	switch elsewhere := c.file.format.variablesWith(name); {
	case elsewhere.OwnUse != "":
		c.Fail(at, "names $%s, which is set only %s; %s, %s", name, elsewhere.Hint, elsewhere.OwnUse, remedy)
	case elsewhere.Hint != "":
		c.Fail(at, "names $%s, which is set only %s", name, elsewhere.Hint)
	default:
		advice := Advise(name, names[:min(len(names), mostChoices)])
		c.Fail(at, "names $%s, which is not set; %s; %s", phrase.Clip(name, maxQuotedRunes), advice, remedy)
	}
}

func (c *Checker) checkBuild(at, script string) {
	if strings.Contains(script, "${{") {
		c.Fail(at, workflowExpression)
	}
	c.checkTypography(at, script)
}

// checkTypography catches what a web page or a word processor does to a command.
func (c *Checker) checkTypography(at, command string) {
	if strings.Contains(command, noBreakSpace) {
		c.Fail(at, "holds a no-break space (U+00A0), which does not separate words; retype it as a plain space")
	}
	if strings.Contains(command, "“$") || strings.Contains(command, "‘$") {
		c.Fail(at, `holds curly quotes, which do not quote; use " or '`)
	}
}

// maxCommandBrackets bounds the shell parser's recursion.
const maxCommandBrackets = 1000

// CheckCommand checks a command that runs with no shell. An empty one passes.
func (c *Checker) CheckCommand(at, command string, names Scope) {
	switch {
	case command == "":
	case strings.Contains(command, "${{"):
		c.Fail(at, workflowExpression)
	case assignmentPattern().MatchString(command):
		c.Fail(at, "starts by setting a variable, but it runs with no shell; set the variable under env")
	case strings.Count(command, "(")+strings.Count(command, "{") > maxCommandBrackets:
		c.Fail(at, "holds more than %d brackets, which is the limit; move it to a script", maxCommandBrackets)
	default:
		c.checkTypography(at, command)
		c.checkWords(at, command, names)
	}
}

func (c *Checker) checkWords(at, command string, names Scope) {
	count := 0
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(command)) {
		if err != nil {
			c.Fail(at, "is not a plain command (%v); it runs with no shell, so close its quotes and wrap pipes, && and redirects in sh -c '...'", err)
			return
		}
		count++
		syntax.Walk(word, func(part syntax.Node) bool { return c.checkWordPart(at, part, names) })
	}
	if count == 0 {
		c.Fail(at, "is %s, which names no program", Quote(command))
	}
}

func (c *Checker) checkWordPart(at string, part syntax.Node, names Scope) (descend bool) {
	switch part := part.(type) {
	case *syntax.CmdSubst, *syntax.ProcSubst:
		c.Fail(at, "substitutes a command's output, but it runs with no shell; wrap it in sh -c '...'")
		return false
	case *syntax.ParamExp:
		hasFallback := part.Exp != nil && slices.Contains([]syntax.ParExpOperator{
			syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AlternateUnset, syntax.AlternateUnsetOrNull,
		}, part.Exp.Op)
		if part.Param != nil && !hasFallback && !names.has(part.Param.Value) {
			c.failUnknown(at, part.Param.Value, names,
				"give it a default under env, which a sweep's grid can override, or list it in keep_env")
		}
	}
	return true
}
