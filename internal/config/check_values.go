package config

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/benchbot/benchbot/internal/phrase"
)

// Ids end up in file names, in comma-separated flags and in Markdown.
const (
	idSyntax = `[A-Za-z0-9][A-Za-z0-9_.-]{0,63}`
	idRule   = "use up to 64 letters, digits, _, . and -, starting with a letter or digit"
)

// The forms of an id: one word, or two with a slash between them.
var (
	PlainID   = lazy.Pattern(`^` + idSyntax + `$`)
	GroupedID = lazy.Pattern(`^` + idSyntax + `(/` + idSyntax + `)?$`)
)

// CheckIDs checks the id key of each item of a list of cases. No two may differ only in the case of their letters.
func (c *Checker) CheckIDs(list string, ids []string, form func() *regexp.Regexp, builtIn []string) {
	var lowered []string
	for i, id := range ids {
		lowered = append(lowered, strings.ToLower(id))
		switch owner := Item(list, i); {
		case id == "":
			c.FailKey(owner, "needs an id")
		case id == "all":
			c.Fail(owner+".id", `is "all", which names the totals in a report; choose another`)
		case slices.Contains(builtIn, lowered[i]):
			c.Fail(owner+".id", "is %s, which is built in; choose another", Quote(id))
		case !form().MatchString(id):
			c.Fail(owner+".id", "is %s; %s", Quote(id), idRule)
		}
	}
	CheckDistinct(c, list, ".id", lowered)
}

// CheckDistinct reports the items of a list that repeat an earlier one. The suffix leads from an item to the key that is compared.
func CheckDistinct[T comparable](c *Checker, list, suffix string, items []T) {
	seen := map[T]int{}
	for i, item := range items {
		if first, repeated := seen[item]; repeated {
			c.Fail(Item(list, i)+suffix, "repeats %s from line %d; each must differ", Quote(fmt.Sprint(item)),
				c.placeOf(Item(list, first)+suffix).value.Line)
			continue
		}
		seen[item] = i
	}
}

// CheckRegexps checks a list of regular expressions that a reply is held to.
func (c *Checker) CheckRegexps(at string, patterns []string) {
	for i, pattern := range patterns {
		switch _, err := regexp.Compile(pattern); {
		case err != nil:
			c.Fail(Item(at, i), "is %s: %s; the syntax is RE2, with no lookaround or backreference",
				Quote(pattern), phrase.Clip(strings.TrimPrefix(err.Error(), "error parsing regexp: "), maxQuotedRunes))
		case pattern == "":
			c.Fail(Item(at, i), "is empty, which every reply matches")
		case strings.Contains(pattern, "\b"):
			c.Fail(Item(at, i), `holds a backspace, which is what \b means in double quotes; use single quotes`)
		}
	}
}

var outsideTrial = lazy.Pattern(`^(/|\$\{?REV\b)|(^|/)\.\.(/|$)`)

// CheckTrialPath refuses a path that plainly lies outside the folders that each trial gets afresh.
func (c *Checker) CheckTrialPath(at, file string, names Scope) {
	c.checkText(at, file, names)
	if outsideTrial().MatchString(file) {
		c.Fail(at, "must lie under $WORKSPACE, $HOME or $TMPDIR, which each trial gets afresh; %s does not", Quote(file))
	}
}

// CheckInRepository refuses a path that is absolute or climbs out. An empty one passes.
// Symlinks are left to whoever opens it.
func (c *Checker) CheckInRepository(at, file string) {
	if file == "" {
		return
	}
	if !filepath.IsLocal(file) || strings.HasPrefix(file, "$") || strings.HasPrefix(file, "~") ||
		strings.ContainsAny(file, "\\\x00") || slices.Contains(strings.Split(path.Clean(file), "/"), ".git") {
		c.Fail(at, "is %s; it must be inside the repository: a path from its root, with forward slashes and no variable",
			Quote(file))
	}
}

// maxGlobChoices bounds matching, which tries every combination of {a,b} groups.
const maxGlobChoices = 4

// CheckGlob checks the syntax of a glob, which may start with "!".
func (c *Checker) CheckGlob(at, glob string) {
	switch {
	case strings.TrimPrefix(glob, "!") == "" || !doublestar.ValidatePattern(glob):
		c.Fail(at, "is %s, which is not a glob; use *, **, ?, [a-z] and {a,b}, with brackets closed", Quote(glob))
	case strings.Count(glob, "{")-strings.Count(glob, "${") > maxGlobChoices:
		c.Fail(at, "has more than %d {a,b} groups, which is the limit", maxGlobChoices)
	}
}
