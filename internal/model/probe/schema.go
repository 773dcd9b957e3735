package probe

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/toolname"
)

// schema is as much of JSON Schema as tells what an argument is for.
type schema struct {
	Type        any
	Description string
	Default     any
	Minimum     *float64
	Enum        []any
	AnyOf       []schema
	Properties  map[string]schema
	Required    []string
}

func (s schema) is(types ...string) bool {
	declared, several := s.Type.([]any)
	if !several {
		declared = []any{s.Type}
	}
	for _, name := range declared {
		if text, _ := name.(string); slices.Contains(types, text) {
			return true
		}
	}
	return s.Type == nil && len(s.AnyOf) == 0 ||
		slices.ContainsFunc(s.AnyOf, func(option schema) bool { return option.is(types...) })
}

// offer is a tool whose schema has been read.
type offer struct {
	result.Tool
	input schema
	// names maps an argument's name, in lower case and without separators, to its real one.
	names map[string]string
}

func readOffer(t result.Tool) offer {
	o := offer{Tool: t, names: map[string]string{}}
	// A keyword of an unexpected type is skipped and the rest is still decoded.
	_ = json.Unmarshal([]byte(t.Schema), &o.input)
	for _, name := range slices.Sorted(maps.Keys(o.input.Properties)) {
		o.names[strings.Join(toolname.Words(name), "")] = name
	}
	return o
}

// argument returns the real name of the first of the aliases that the tool takes with one of the types.
func (o offer) argument(aliases string, types ...string) string {
	for alias := range strings.FieldsSeq(aliases) {
		if name, ok := o.names[alias]; ok && o.input.Properties[name].is(types...) {
			return name
		}
	}
	return ""
}

func (o offer) text(aliases string) string    { return o.argument(aliases, "string") }
func (o offer) integer(aliases string) string { return o.argument(aliases, "integer", "number") }

// choice returns the first argument that lists one of the values, and that value.
func (o offer) choice(values ...string) (name, value string) {
	for _, name := range slices.Sorted(maps.Keys(o.input.Properties)) {
		for _, value := range values {
			if slices.Contains(stringsOf(o.input.Properties[name].Enum), value) {
				return name, value
			}
		}
	}
	return "", ""
}

func stringsOf(values []any) []string {
	var texts []string
	for _, value := range values {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// mayAct reports whether the name, or an argument, suggests that the tool can write or run something.
func (o offer) mayAct() bool {
	for _, property := range o.input.Properties {
		if slices.ContainsFunc(stringsOf(property.Enum), toolname.Acts) {
			return true
		}
	}
	return toolname.Acts(o.Name) ||
		o.text("command cmd script content newtext newstring newstr replace replacement destination") != ""
}

func (o offer) deprecated() bool {
	return strings.Contains(strings.ToLower(o.Description), "deprecated")
}

const pathAliases = "path filepath file filename targetfile absolutepath relativepath pathname " +
	"directory dir dirpath directorypath folder root searchpath"

// tool is an offer as the probe calls it.
type tool struct {
	name        string
	path, query string    // the arguments' names
	absolute    bool      // it documents that paths must be absolute
	fixed       arguments // sent with every call
}

func (t *tool) takesPath() bool { return t != nil && t.path != "" }

var absoluteOnly = pattern(`(?i)\b(must be (an )?|always use |only )absolute`)

func (o offer) tool() *tool {
	t := &tool{name: o.Name, path: o.text(pathAliases), fixed: arguments{}}
	about := strings.ToLower(t.path + " " + o.input.Properties[t.path].Description)
	t.absolute = strings.Contains(about, "absolute") && !strings.Contains(about, "relative") ||
		absoluteOnly().MatchString(about) ||
		strings.Contains(o.Description, "bsolute") && absoluteOnly().MatchString(o.Description)
	for _, name := range o.input.Required {
		t.fixed[name] = harmlessValue(o.input.Properties[name])
	}
	return t
}

// harmlessValue fills a required argument that the probe has no use for.
func harmlessValue(s schema) any {
	switch {
	case s.Default != nil:
		return s.Default
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.is("null") && s.Type != nil || len(s.AnyOf) > 0 && s.is("null"):
		return nil
	case s.is("string"):
		return ""
	case s.is("boolean"):
		return false
	case s.is("array"):
		return []any{}
	case s.is("object"):
		return arguments{}
	}
	return windowLines
}
