package upstream

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file reads what a validator or a decoder says of a reply.

// complaint is about the part whose path ends in these names. The path is empty for the whole reply.
type complaint struct {
	path []string
	// wants says in words what the part should be.
	wants     string
	isMissing bool
}

var (
	ofPydantic = lazy.Pattern(`(?m)^(?:([\w.\[\]-]+)\n|\d+ validation error.*\n) +((?:Input should|Field required|value is not).*?)(?: \[type=|$)`)
	pathLast   = lazy.Pattern(`(?i)((?:expected|required|invalid)[^\n;]*?) at ([\w.\[\]]+)`)
	pathFirst  = lazy.Pattern(`([\w.\[\]/]+):? ((?:Invalid input: e|E)xpected [^\n;]*?received|Required\b|must be \w+)`)
	ofGo       = lazy.Pattern(`cannot unmarshal (\w+).*? into Go (?:struct field \w*\.(\S+)|value) of type (\S+)`)
	notAList   = lazy.Pattern(`(\w+)\??\.(?:map|forEach|filter|find|join|reduce) is not a function|(\w+) is not iterable`)
	issueList  = lazy.Pattern(`\[\s*\{`)
)

// complaintsIn finds those of Zod, Ajv, Pydantic and Go's decoder, and JavaScript's own.
func complaintsIn(text string) (found []complaint) {
	const searched = 200_000 // bytes
	text = text[:min(len(text), searched)]
	for _, member := range textsIn(text) {
		found = append(found, complaintsIn(member)...)
	}
	if at := issueList().FindStringIndex(text); at != nil {
		var issues []issue
		_ = json.NewDecoder(strings.NewReader(text[at[0]:])).Decode(&issues) // any other list holds no complaint
		found = append(found, complaintsOf(issues, nil)...)
	}
	add := func(path, wants string) {
		isMissing := toolname.Has(wants, "required", "undefined")
		found = append(found, complaint{path: splitPath(path), wants: wants, isMissing: isMissing})
	}
	for _, match := range ofPydantic().FindAllStringSubmatch(text, -1) {
		add(match[1], match[2])
	}
	for _, match := range pathLast().FindAllStringSubmatch(text, -1) {
		add(match[2], match[1])
	}
	for _, match := range pathFirst().FindAllStringSubmatch(text, -1) {
		add(match[1], match[2])
	}
	for _, match := range ofGo().FindAllStringSubmatch(text, -1) {
		add(match[2], wantedByGo(match[1], match[3]))
	}
	for _, match := range notAList().FindAllStringSubmatch(text, -1) {
		add(match[1]+match[2], "array")
	}
	return found
}

// textsIn gives the texts of a JSON object, in which a tool may have wrapped its error.
func textsIn(text string) (texts []string) {
	var object map[string]any
	_ = json.Unmarshal([]byte(text), &object) // any other text has none
	for _, member := range object {
		if inner, isText := member.(string); isText {
			texts = append(texts, inner)
		}
	}
	slices.Sort(texts)
	return texts
}

func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("./[]", r) })
}

// issue is Zod's.
type issue struct {
	Path               []any
	Message            string
	Expected, Received any
	Options, Values    []any
	Errors             [][]issue
	UnionErrors        []struct{ Issues []issue }
}

func complaintsOf(issues []issue, above []string) (found []complaint) {
	for _, one := range issues {
		path := slices.Clone(above)
		for _, name := range one.Path {
			path = append(path, fmt.Sprint(name))
		}
		wants := one.Message
		if expected, isText := one.Expected.(string); isText && !strings.Contains(wants, "literal") {
			wants = "expected " + expected + ", received"
		}
		if choices := slices.Concat(one.Options, one.Values); len(choices) > 0 {
			wants = fmt.Sprintf("expected '%v', received", cmp.Or(likeliest(choices), choices[0]))
		}
		switch {
		case len(one.UnionErrors) > 0:
			found = append(found, complaintsOf(one.UnionErrors[0].Issues, above)...)
		case len(one.Errors) > 0:
			found = append(found, complaintsOf(one.Errors[0], path)...)
		case one.Path != nil:
			isMissing := one.Received == "undefined" || strings.HasSuffix(one.Message, "undefined")
			found = append(found, complaint{path: path, wants: wants, isMissing: isMissing})
		}
	}
	return found
}

// wantedByGo names the kind of a Go type. A named type is taken for whichever of text and object was not given.
func wantedByGo(given, goType string) string {
	switch goType = strings.TrimPrefix(goType, "*"); {
	case strings.HasPrefix(goType, "[]"):
		return "array"
	case strings.HasPrefix(goType, "int"), strings.HasPrefix(goType, "uint"), strings.HasPrefix(goType, "float"):
		return "number"
	case goType == "string", goType == "bool":
		return goType
	}
	return map[string]string{"string": "object", "object": "array", "array": "string"}[given]
}

var quotedChoice = lazy.Pattern(`(?i)(?:expected|should be)(?: one of)? ['"]([^'"]+)['"]`)

// heed makes the part what the words ask for.
func (s *Shape) heed(wants string) {
	wants, _, _ = strings.Cut(wants, "received")
	has := func(words ...string) bool { return toolname.Has(wants, words...) }
	switch choice := quotedChoice().FindStringSubmatch(wants); {
	case s.isSpelledOut:
		return
	case choice != nil:
		s.settle(Text)
		s.value = choice[1]
	case has("array", "list", "tuple"):
		s.settle(List)
	case has("object", "dictionary", "dict", "record"):
		if s.kind == List && len(s.parts) == 1 && s.Name != "" && s.parts[0].kind != Object {
			s.parts[0].settle(Object)
			return
		}
		s.settle(Object)
	case has("number", "integer", "int", "float"):
		s.settle(Number)
	case has("boolean", "bool"):
		s.settle(Flag)
	case formatIn(wants) != plain:
		s.settle(Text)
		s.format = formatIn(wants)
	case has("string"):
		s.settle(Text)
	case has("null", "None"):
		s.silence = null
		return
	}
	s.isRead = true
	if s.silence != spoken {
		s.silence = min(s.silence+1, empty)
	}
}

// find returns the parts whose path ends as the names do. One that has just that path stands alone.
func (s *Shape) find(names []string) (found []*Shape) {
	endsInItem := len(names) > 0 && isIndex(names[len(names)-1])
	names = slices.DeleteFunc(slices.Clone(names), isIndex)
	var previous []string
	for path, part := range s.all() {
		isItem := part != s && slices.Equal(path, previous)
		previous = path
		if isItem != endsInItem || len(path) < len(names) || !slices.Equal(path[len(path)-len(names):], names) {
			continue
		}
		if len(path) == len(names) {
			return []*Shape{part}
		}
		found = append(found, part)
	}
	return found
}

// answer changes the shape so that the complaint is met. A missing field goes below the anchor, if nothing else places it.
func (s *Shape) answer(c complaint, anchor *Shape) {
	parts := s.find(c.path)
	if len(c.path) == 0 && s.kind == List && s.isSure && len(s.parts) == 1 && !toolname.Has(c.wants, "array", "list", "object", "dictionary") {
		parts = s.parts // Go gives no path for an item of the whole
	}
	isThere := slices.ContainsFunc(parts, func(part *Shape) bool { return part.silence != spoken })
	if c.isMissing && len(c.path) > 0 && !isThere && !s.isSpelledOut {
		parents, name := []*Shape{anchor}, c.path[len(c.path)-1]
		if len(c.path) > 1 {
			parents = s.find(c.path[:len(c.path)-1])
		}
		parts = nil
		for _, parent := range parents {
			parts = append(parts, parent.grow(name))
		}
	}
	for _, part := range parts {
		part.heed(c.wants)
		part.isFrozen = true
	}
}

// Blamed returns those of the parts that a failure complains of.
func Blamed(parts []Part, failure string) []Part {
	var paths []string
	for _, c := range complaintsIn(failure) {
		paths = append(paths, strings.Join(slices.DeleteFunc(c.path, isIndex), "."))
	}
	return slices.DeleteFunc(slices.Clone(parts), func(part Part) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix("."+part.Label, "."+path) })
	})
}

// Complains reports whether a text holds a validator's or a decoder's complaint.
func Complains(text string) bool { return len(complaintsIn(text)) > 0 }
