package roles

import (
	"fmt"
	"strings"
)

// Describe gives a line for each role that has a tool, in the form that the config's `roles` takes.
func (s *Set) Describe() []string {
	var lines []string
	for _, role := range All() {
		tool := s.Tool(role)
		if tool == nil {
			continue
		}
		line := fmt.Sprintf("%s: %s", role, tool.asOverride())
		for _, other := range s.Others(role) {
			line += "; also " + other.Name
		}
		lines = append(lines, line)
	}
	return lines
}

func (t *Tool) asOverride() string {
	keys := []string{toolKey + ": " + t.offer.label()}
	for _, w := range partsOf[t.Role].parts {
		if t.Has(w.part) {
			keys = append(keys, fmt.Sprintf("%s: %s", w.part, t.parts[w.part].fullName()))
		}
	}
	return "{" + strings.Join(keys, ", ") + "}"
}

// Identity is the same for two tools that are one tool, in one role, with the same arguments sent with every call.
func (t *Tool) Identity() string {
	identity := fmt.Sprint(t.Role, " ", t.Name)
	for _, mode := range t.modes {
		identity += fmt.Sprintf(" %s=%v", mode.fullName(), mode.value)
	}
	return identity
}
