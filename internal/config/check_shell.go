package config

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// unexported are the variables that the bot expands but keeps out of the subject's environment.
	unexported = []string{"REV", "WORKSPACE", "BOT", "DB", "HARNESS", "PROMPT", "MODEL", "BASE_URL", "API_KEY"}
	// quotedScript captures the script of sh -c '...', which the bot passes on unexpanded.
	quotedScript = regexp.MustCompile(`^\s*(?:\S*/)?(?:ba|da|z)?sh\s+-[a-z]*c\s+'([^']*)'(?:\s|$)`)
)

// checkShellScript refuses a script in which one of the bot's variables would silently be empty.
func (c *checker) checkShellScript(at, command string, env map[string]string) {
	match := quotedScript.FindStringSubmatch(command)
	if match == nil || strings.Count(command, "(")+strings.Count(command, "{") > maxCommandBrackets {
		return
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(match[1]), "")
	if err != nil {
		return // the shell names its own syntax errors
	}
	for part := range syntax.Preorder(script) {
		use, ok := part.(*syntax.ParamExp)
		if !ok || use.Param == nil || use.Exp != nil {
			continue
		}
		name := use.Param.Value
		_, inEnv := env[name]
		isSet := inEnv || slices.Contains(c.cfg.KeepEnv, name) || strings.Contains(match[1], name+"=")
		if slices.Contains(unexported, name) && !isSet {
			c.fail(at, "names $%s inside single quotes, where the shell would find it unset; add `%[1]s: $%[1]s` under env", name)
			return
		}
	}
}
