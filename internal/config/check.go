package config

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// checker holds the rules that a key's type and range cannot express.
type checker struct {
	cfg    *Config
	places map[string]place
	found  *problems
}

// fail reports the value at a path. The message continues a sentence that the path begins.
func (c *checker) fail(at, format string, args ...any) {
	c.found.add(c.placeOf(at).value, "%s %s", at, fmt.Sprintf(format, args...))
}

// failKey is fail for a fault in the key, or in a whole section.
func (c *checker) failKey(at, format string, args ...any) {
	c.found.add(c.placeOf(at).key, "%s %s", at, fmt.Sprintf(format, args...))
}

// placeOf falls back on the enclosing key when the path was not written.
func (c *checker) placeOf(at string) place {
	if written, ok := c.places[at]; ok {
		return written
	}
	if end := strings.LastIndexAny(at, ".["); end > 0 {
		parent := c.placeOf(at[:end]).key
		return place{parent, parent}
	}
	return place{fileStart, fileStart}
}

func (c *checker) checkConfig() {
	if c.cfg.Readtool == nil && c.cfg.Toolcheck == nil && c.cfg.Hook == nil {
		c.found.add(fileStart,
			"the config has no suite; add readtool or toolcheck (with mcp or agent) or hook (with command or hooks_json)")
	}
	for i, glob := range c.cfg.Paths {
		c.checkChangeGlob(indexed("paths", i), glob)
	}
	c.checkBuild("build", c.cfg.Build)
	c.checkKeepEnv()
	c.checkJudging()
	for name, provider := range c.cfg.Providers {
		c.checkProvider(name, provider)
	}
	if c.cfg.Readtool != nil {
		c.checkReadtool(c.cfg.Readtool)
	}
	if c.cfg.Toolcheck != nil {
		c.checkToolcheck(c.cfg.Toolcheck)
	}
	if c.cfg.Hook != nil {
		c.checkHook(c.cfg.Hook)
	}
	if c.cfg.Base != nil {
		c.checkBase(c.cfg.Base)
	}
}

var bracesPattern = regexp.MustCompile(`\{.*\}`)

// maxGlobChoices bounds matching, which tries every combination of {a,b} groups.
const maxGlobChoices = 4

func (c *checker) checkGlob(at, glob string) {
	switch {
	case strings.TrimPrefix(glob, "!") == "" || !doublestar.ValidatePattern(glob):
		c.fail(at, "is %s, which is not a glob; use *, **, ?, [a-z] and {a,b}, with brackets closed", quote(glob))
	case strings.Count(glob, "{")-strings.Count(glob, "${") > maxGlobChoices:
		c.fail(at, "has more than %d {a,b} groups, which is the limit", maxGlobChoices)
	}
}

func (c *checker) checkChangeGlob(at, glob string) {
	c.checkGlob(at, glob)
	switch {
	case strings.ContainsAny(bracesPattern.ReplaceAllString(glob, ""), ",\n") || strings.Contains(glob, "* "):
		c.fail(at, `is %s; write several globs as a list, such as ["src/**", "go.mod"]`, quote(glob))
	case strings.Contains(glob, `\*`) || slices.Contains(strings.Split(glob, "/"), ".."):
		c.fail(at, "is %s; write it from the repository's root, with forward slashes", quote(glob))
	}
}

// checkInRepository refuses a path that is absolute or climbs out. Symlinks are left to whoever opens it.
func (c *checker) checkInRepository(at, file string) {
	if !filepath.IsLocal(file) || strings.HasPrefix(file, "$") || strings.HasPrefix(file, "~") ||
		strings.ContainsAny(file, "\\\x00") || slices.Contains(strings.Split(path.Clean(file), "/"), ".git") {
		c.fail(at, "is %s; it must be inside the repository: a path from its root, with forward slashes and no variable",
			quote(file))
	}
}

func (c *checker) checkProvider(name string, provider Provider) {
	at := join("providers", shorten(name))
	if !idPattern.MatchString(name) {
		c.failKey(at, "is not a valid name; %s", idRule)
	}
	if provider.KeyEnv != "" && !namePattern.MatchString(provider.KeyEnv) {
		// The value is not shown: it may be the key itself.
		c.fail(at+".key_env", "must be the name of a variable, such as MY_API_KEY: not the key itself, and with no $")
	}
	if _, builtIn := builtInProviders[name]; provider.BaseURL != "" {
		c.checkBaseURL(at+".base_url", provider.BaseURL)
	} else if !builtIn {
		c.failKey(at, "needs base_url, such as http://127.0.0.1:8080/v1")
	}
}

func (c *checker) checkBaseURL(at, address string) {
	parsed, err := url.Parse(address)
	switch {
	case strings.ContainsAny(address, "@?#"):
		c.fail(at, "must hold no password, query or fragment; name the key's variable in key_env")
	case strings.Contains(address, "$"):
		c.fail(at, "is %s; variables are not expanded here, so write the address out", quote(address))
	case err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "":
		c.fail(at, "is %s; it must be an http or https address, such as http://127.0.0.1:8080/v1", quote(address))
	case slices.Contains([]string{"completions", "responses", "messages"}, path.Base(parsed.Path)):
		c.fail(at, "is %s, which is an endpoint; end it before that, usually at /v1", quote(address))
	}
}

func (c *checker) checkBase(base *Overrides) {
	if base.Build != nil {
		c.checkBuild("base.build", *base.Build)
	}
	if base.Readtool != nil {
		c.checkBaseReadtool(base.Readtool)
	}
	if base.Toolcheck != nil {
		c.checkBaseToolcheck(base.Toolcheck)
	}
	if base.Hook != nil {
		c.checkBaseHook(base.Hook)
	}
}

// checkOneOf wants exactly one of two keys of a section, or at most one.
func (c *checker) checkOneOf(section string, required bool, firstKey, first, secondKey, second string) {
	switch {
	case first != "" && second != "":
		c.failKey(join(section, secondKey), "is set beside %s; keep one of them", firstKey)
	case first == "" && second == "" && required:
		c.failKey(section, "needs %s or %s", firstKey, secondKey)
	}
}

// checkDistinct reports the items of a list that repeat an earlier one.
func checkDistinct[T comparable](c *checker, list, suffix string, items []T) {
	seen := map[T]int{}
	for i, item := range items {
		if first, repeated := seen[item]; repeated {
			c.fail(indexed(list, i)+suffix, "repeats %s from line %d; each must differ", quote(fmt.Sprint(item)),
				c.placeOf(indexed(list, first)+suffix).value.line)
			continue
		}
		seen[item] = i
	}
}
