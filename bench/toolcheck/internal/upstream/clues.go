package upstream

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lazy"
)

// This file turns what a spy saw into a shape.

// clue is one line that a spy wrote: a use of the part at a path below a marked object.
type clue struct {
	ID   int      `json:"id"`
	Path []string `json:"path"`
	Use  string   `json:"use"`
	// Value is what the part was compared with.
	Value any `json:"value"`
	// Near is the source text from just before the use.
	Near string `json:"near"`
}

var kindsOfUses = map[string]Kind{"text": Text, "number": Number, "flag": Flag, "list": List, "object": Object}

const maxChoices = 6

// apply changes the marked shape, and returns the part that the clue is about, or nil.
func (c clue) apply(marked *Shape, arguments map[string]any) *Shape {
	if marked.isSpelledOut || len(c.Path) > maxDepth {
		return nil
	}
	s := marked
	for _, name := range c.Path {
		isOtherKind := s.isSure && (s.kind == List) != isIndex(name)
		if s.isSure && !s.IsContainer() || isOtherKind && s.isReal || s.repeats > 1 {
			return nil
		}
		s = s.grow(name)
		s.isRead = true
	}
	use, isDefault := strings.CutPrefix(c.Use, "default ")
	kind := kindsOfUses[use]
	switch {
	case s.isReal && s.isSure, s.repeats > 1:
	case use == "required" && s.silence == leftOut:
		s.silence = null
	case use == "equals":
		s.compareWith(c.Value, arguments)
	case use == "scalar":
		s.isScalar = true
	case use == "sized" && s.Name == "" && len(s.parts) == 0:
		s.settle(List)
	case isDefault && kind == Text: // a text such as "N/A" stands in for any scalar
		s.isScalar = true
	case kind != unknown && (!s.isSure || kind == List && s.kind == Object):
		s.settle(kind)
	}
	if !s.isReal {
		s.readSource(c.Near, s.Name)
	}
	return s
}

// compareWith notes a value that the tool tests the part for. One of the call's own is to be repeated.
func (s *Shape) compareWith(value any, arguments map[string]any) {
	if text, _ := value.(string); text != "" && len(s.parts) == 0 {
		for _, name := range slices.Sorted(maps.Keys(arguments)) {
			if given, _ := arguments[name].(string); strings.EqualFold(given, text) && (len(s.Choices) == 0 || len(planted.WordsIn(text)) > 0) {
				s.settle(Text)
				s.echo = name
				return
			}
		}
		if len(planted.WordsIn(text)) > 0 {
			return
		}
	}
	if len(s.parts) > 0 || len(s.Choices) == maxChoices || slices.Contains(s.Choices, value) {
		return
	}
	switch value.(type) {
	case string:
		s.settle(Text)
	case float64:
		s.settle(Number)
	case bool:
		s.settle(Flag)
		return
	default:
		return
	}
	s.Choices = append(s.Choices, value)
	s.value = likeliest(s.Choices)
}

// sourceSigns are the ways in which code shows the kind of a value that a spy cannot see. NAME ends an expression.
var sourceSigns = []struct {
	pattern func() *regexp.Regexp
	kind    Kind
	format  format
}{
	{pattern: lazy.Pattern(`isArray\([^()\s]*NAME\)|isinstance\([^,]*NAME, \(?list|NAME ?(\|\||\?\?|or) ?\[\]`), kind: List},
	{pattern: lazy.Pattern(`(new Date|Date\.parse|fromisoformat|strptime|isoparse)\([^()\s]*(\.get\()?NAME ?[,).]`), kind: Text, format: moment},
	{pattern: lazy.Pattern(`(b64decode|atob|DecodeString)\([^,\n]*NAME|Buffer\.from\([^,\n]*NAME[^\n]{0,40}.base64`), kind: Text, format: encoded},
	{pattern: lazy.Pattern(`fromtimestamp\([^,]*NAME|NAME ?\* ?(1000|1e3)\)`), kind: Number, format: moment},
	{pattern: lazy.Pattern(`NAME ?(\|\||\?\?|or) ?0\b|typeof [^()\s]*NAME ?===? ?.number`), kind: Number},
	{pattern: lazy.Pattern(`NAME ?(\|\||\?\?|or|[!=]==?|is) ?(false|true|False|True)\b|NAME \? ?['"]`), kind: Flag},
	{pattern: lazy.Pattern(`typeof [^()\s]*NAME ?===? ?.string`), kind: Text},
}

var (
	comparison = lazy.Pattern(`NAME(?:\??\.to\w+Case\(\))? ?[!=]==? ?(?:['"]([\w .-]{1,40})['"]|(\d{1,4})\b)`)
	switchOn   = lazy.Pattern(`switch ?\([^()\s]*NAME\)`)
	switchCase = lazy.Pattern(`case ['"]([\w .-]{1,40})['"]:`)
)

// readSource looks in the code around a use for the part's kind, and for the values that it is compared with.
// The name is the one that it has there.
func (s *Shape) readSource(near, name string) {
	if name == "" || len(s.parts) > 0 || slices.Contains(s.sources, near) || !strings.Contains(near, name) {
		return
	}
	s.sources, near = append(slices.Clip(s.sources), near), nameEnds(near, name)
	for _, sign := range sourceSigns {
		if (!s.isSure || s.kind == sign.kind) && sign.pattern().MatchString(near) {
			s.settle(sign.kind)
			s.format = max(s.format, sign.format)
		}
	}
	matches := comparison().FindAllStringSubmatch(near, -1)
	if at := switchOn().FindStringIndex(near); at != nil {
		matches = append(matches, switchCase().FindAllStringSubmatch(near[at[1]:], -1)...)
	}
	for _, match := range matches {
		if number, err := strconv.ParseFloat(match[len(match)-1], 64); err == nil && match[1] == "" {
			s.compareWith(number, nil)
		} else if !slices.Contains(typeNames, match[1]) {
			s.compareWith(match[1], nil)
		}
	}
}

var typeNames = strings.Fields("string number object boolean function undefined")

// nameEnds puts NAME for each mention of the field, with the quotes and the bracket that close it.
func nameEnds(source, name string) string {
	for _, quote := range []string{`"`, `'`} {
		source = strings.NewReplacer(quote+name+quote+"]", "NAME", quote+name+quote+")", "NAME").Replace(source)
	}
	var marked strings.Builder
	for {
		before, after, found := strings.Cut(source, name)
		marked.WriteString(before)
		if !found {
			return marked.String()
		}
		if isWordByte(before, len(before)-1) || isWordByte(after, 0) {
			marked.WriteString(name)
		} else {
			marked.WriteString("NAME")
		}
		source = after
	}
}

func isWordByte(text string, at int) bool {
	return at >= 0 && at < len(text) && wordByte().MatchString(text[at:at+1])
}

var wordByte = lazy.Pattern(`\w`)
