package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// Required returns the arguments that every call must have.
func Required(schema any) []string {
	alternatives := (&document{root: schema}).alternatives(schema)
	if len(alternatives) == 0 {
		return nil
	}
	return slices.DeleteFunc(texts(alternatives[0]["required"]), func(name string) bool {
		return slices.ContainsFunc(alternatives, func(a object) bool { return !slices.Contains(texts(a["required"]), name) })
	})
}

// Sample makes up the required arguments of a call, as JSON. It reports false if one is an address or a
// command: whatever was made up for that could be someone else's.
func Sample(schema any) (string, bool) {
	s := sampler{document: document{root: schema}}
	arguments, isObject := s.sample(schema, 0).(object)
	return encode(arguments), isObject && !s.refused
}

type sampler struct {
	document
	refused bool
}

var reachingWords = []string{
	"url", "urls", "uri", "uris", "link", "host", "hostname", "address", "domain", "endpoint", "ip", "ipv4", "ipv6",
	"server", "email", "command", "cmd",
}

func (s *sampler) sample(schema any, depth int) any {
	alternatives := s.alternatives(schema)
	if len(alternatives) == 0 || depth > maxDepth || s.steps > maxSteps {
		s.refused = true
		return nil
	}
	plain := alternatives[0]
	if choices, enumerated := choicesOf(plain); enumerated {
		return slices.MinFunc(choices, func(a, b any) int { return strings.Compare(encode(a), encode(b)) })
	}
	format, _ := plain["format"].(string)
	s.refused = s.refused || toolname.Has(format, reachingWords...)
	switch plain["type"] {
	case "object":
		members := object{}
		for _, name := range texts(plain["required"]) {
			s.refused = s.refused || toolname.Has(name, reachingWords...)
			members[name] = s.sample(propertiesOf(plain)[name], depth+1)
		}
		return members
	case "array":
		return []any{s.sample(plain["items"], depth+1)}
	case "integer", "number":
		least, _ := plain["minimum"].(float64)
		return max(least, 1)
	case "boolean":
		return false
	default:
		return "sample"
	}
}

// Validator checks values against a schema.
type Validator struct{ resolved *jsonschema.Resolved }

// NewValidator reads a schema. One that it cannot read, which LintOutput may report, takes every value.
func NewValidator(schema any) Validator {
	if (&document{root: schema}).mayLoop(schema) {
		return Validator{}
	}
	plain := merge(asObject(schema), nil)
	if dialect, _ := plain["$schema"].(string); !strings.Contains(dialect, "draft-07") {
		delete(plain, "$schema") // the library refuses dialects that differ from 2020-12 in little
	}
	var parsed jsonschema.Schema
	if json.Unmarshal([]byte(encode(plain)), &parsed) != nil {
		return Validator{}
	}
	resolved, _ := parsed.Resolve(nil)
	return Validator{resolved}
}

// mayLoop reports whether any part of a schema could lead back to itself for one and the same value.
// The library would follow that until the stack overflows, which ends the program.
func (d *document) mayLoop(part any) bool {
	node := asObject(part)
	inner := slices.Concat(asList(part), slices.Collect(maps.Values(node)))
	return d.neverEnds(node, 0) || slices.ContainsFunc(inner, d.mayLoop)
}

func (d *document) neverEnds(schema any, depth int) bool {
	node := asObject(schema)
	if node == nil {
		return false
	}
	d.steps++
	if depth > maxDepth || d.steps > maxSteps || node["$dynamicRef"] != nil {
		return true
	}
	next := slices.Concat(asList(node["allOf"]), asList(node["anyOf"]), asList(node["oneOf"]),
		[]any{node["not"], node["if"], node["then"], node["else"]})
	next = slices.AppendSeq(next, maps.Values(asObject(node["dependentSchemas"])))
	next = slices.AppendSeq(next, maps.Values(asObject(node["dependencies"])))
	if ref, refers := node["$ref"].(string); refers {
		target, found := d.resolve(ref)
		if !found {
			return true // we cannot tell where it leads
		}
		next = append(next, target)
	}
	return slices.ContainsFunc(next, func(schema any) bool { return d.neverEnds(schema, depth+1) })
}

// Check says why the schema does not take the value.
func (v Validator) Check(value any) error {
	if v.resolved == nil {
		return nil
	}
	return v.resolved.Validate(value)
}
