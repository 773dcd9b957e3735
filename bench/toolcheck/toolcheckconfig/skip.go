package toolcheckconfig

import (
	"slices"

	"github.com/benchbot/benchbot/internal/config"
)

// CallsPrefix and a tool's name, under skip, keep made-up calls from that tool.
const CallsPrefix = "calls/"

// Skips reports whether the section leaves out a case.
func (s *Section) Skips(id string) bool {
	return slices.ContainsFunc(s.Skip, func(pattern string) bool { return config.MatchesCase(pattern, id) })
}

// IsInterfaceOnly reports whether the section skips calls/*, which alone matches a tool with no name.
func (s *Section) IsInterfaceOnly() bool { return s.Skips(CallsPrefix) }
