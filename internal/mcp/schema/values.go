package schema

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// Required returns the arguments that every call must have.
func Required(schema any) []string {
	return requiredInAll((&document{root: schema}).alternatives(schema))
}

func requiredInAll(alternatives []object) []string {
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
