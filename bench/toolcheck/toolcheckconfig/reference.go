package toolcheckconfig

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// Reference stands in an argument for a part of an earlier result: ${call1.id}, or ${call2.id near walrus}.
type Reference struct {
	Call  int // from 1
	Field string
	// Near is a word of the record that has the field, in a result that lists several.
	Near string
}

func (r Reference) String() string {
	if r.Near != "" {
		return fmt.Sprintf("${call%d.%s near %s}", r.Call, r.Field, r.Near)
	}
	return fmt.Sprintf("${call%d.%s}", r.Call, r.Field)
}

var referenceForm = lazy.Pattern(`\$\{call(\d{1,6})\.([^\s{}"]+)(?: near ([^{}"]+))?\}`)

// ReplaceReferences puts in the place of each reference in a text what the function gives for it.
func ReplaceReferences(text string, value func(Reference) string) string {
	return referenceForm().ReplaceAllStringFunc(text, func(match string) string {
		parts := referenceForm().FindStringSubmatch(match)
		call, _ := strconv.Atoi(parts[1]) // a few digits
		return value(Reference{Call: call, Field: parts[2], Near: parts[3]})
	})
}

// ReferencesIn lists the references in a JSON value.
func ReferencesIn(value any) (found []Reference) {
	ReplaceReferences(plainjson.Text(value), func(r Reference) string {
		found = append(found, r)
		return ""
	})
	return found
}

// meantAsReference matches what can only have been meant as one, right or wrong.
var meantAsReference = lazy.Pattern(`\$\{call\d[^}"]*\}?`)

// checkReferences refuses a mistyped reference, which would be sent as it stands.
func (s ScriptCall) checkReferences(c *config.Checker, at string) {
	rest := ReplaceReferences(plainjson.Text(s.Arguments), func(Reference) string { return "" })
	for _, mistyped := range meantAsReference().FindAllString(rest, -1) {
		c.FailKey(at+".arguments", "has %s, which is no reference; write ${call1.FIELD} or ${call1.FIELD near WORD}", mistyped)
	}
}

// checkOrder refuses a call that leans on one which will not have been answered by then.
func (s ScriptCall) checkOrder(c *config.Checker, at string, earlier []ScriptCall) {
	if s.When != "" && len(earlier) == 0 {
		c.FailKey(at+".when", "needs a call before this one")
	}
	isUpgrade := func(call ScriptCall) bool { return call.When == AfterUpgrade }
	if isUpgrade(s) && slices.ContainsFunc(earlier, isUpgrade) {
		c.FailKey(at+".when", "is a second upgrade, and a script can have one")
	}
	answered := len(earlier)
	for call := s; call.When == AtOnce && answered > 0; call = earlier[answered] {
		answered--
	}
	for _, reference := range ReferencesIn(s.Arguments) {
		if reference.Call < 1 || reference.Call > answered {
			c.FailKey(at+".arguments", "has %s, and call %d is not answered before this one is sent", reference, reference.Call)
		}
	}
}
