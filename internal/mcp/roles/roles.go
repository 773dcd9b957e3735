// Package roles tells from their names and schemas which of a subject's tools read, search, find, list, edit, write
// and move files, and what each of their arguments is for.
//
// It calls nothing. The probe and the toolcheck suite make the calls.
package roles

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// Role is a job that a tool does. It is also a key under `roles` in the config.
type Role string

// The roles.
const (
	Read      Role = "read"
	ReadMany  Role = "read_many"
	Search    Role = "search"  // in the files' text
	Find      Role = "find"    // by the files' names
	Results   Role = "results" // of a search that runs in the background
	List      Role = "list"
	Tree      Role = "tree"
	Edit      Role = "edit" // by the text to replace
	EditLines Role = "edit_lines"
	Insert    Role = "insert"
	Write     Role = "write"
	Move      Role = "move"
)

// All lists the roles.
func All() []Role {
	return []Role{Read, ReadMany, Search, Find, Results, List, Tree, Edit, EditLines, Insert, Write, Move}
}

// Changes reports whether a tool in the role changes files.
func (r Role) Changes() bool { return slices.Contains([]Role{Edit, EditLines, Insert, Write, Move}, r) }

// Set is a subject's tools by role.
type Set struct {
	offered   []result.Tool
	tools     map[Role][]*Tool // the best first
	overrides Overrides
	refusals  map[string]string // why a tool that fits a role did not get it, by the tool's name
}

// IsConfigured reports whether the config gives the role, so that it is no guess.
func (s *Set) IsConfigured(role Role) bool {
	_, overridden := s.overrides[string(role)]
	return overridden
}

// Tool returns the tool that suits the role best, or nil.
func (s *Set) Tool(role Role) *Tool {
	if len(s.tools[role]) == 0 {
		return nil
	}
	return s.tools[role][0]
}

// Others returns the further tools that have the role.
func (s *Set) Others(role Role) []*Tool {
	if len(s.tools[role]) == 0 {
		return nil
	}
	return s.tools[role][1:]
}

// Unplaced names the tools that have no role.
func (s *Set) Unplaced() []string {
	var names []string
	for _, tool := range s.offered {
		if !s.uses(tool.Name) {
			names = append(names, tool.Name)
		}
	}
	return names
}

// refusalMark stands before each refused tool's name in a reason.
const refusalMark = "; the tool "

// WithRefusals adds to a reason each tool that fits a role and has none, and why.
func (s *Set) WithRefusals(reason string) string {
	if len(s.refusals) == 0 {
		return reason
	}
	for _, name := range s.Unplaced() {
		if why := s.refusals[name]; why != "" {
			reason += refusalMark + name + " " + why
		}
	}
	return reason
}

// IsRefusedIn reports whether a reason from WithRefusals names the tool.
func IsRefusedIn(reason, tool string) bool { return strings.Contains(reason, refusalMark+tool+" ") }

// WhyNoReader says why no tool has the role Read.
func (s *Set) WhyNoReader() string {
	var names []string
	for _, t := range s.offered {
		if toolname.Has(t.Name, "read") && len(readOffer(t).arguments) == 0 {
			return fmt.Sprintf("the input schema of %s declares no arguments, so it cannot be given a path", t.Name)
		}
		names = append(names, t.Name)
	}
	if len(names) == 0 {
		return "the subject offers no tools"
	}
	return s.WithRefusals(fmt.Sprintf("no tool takes a path and only reads it (offered: %s)", strings.Join(names, ", ")))
}

// Assign gives the tools their roles. It fails only when an override names what the subject does not offer.
func Assign(tools []result.Tool, overrides Overrides) (*Set, error) {
	return Follow(nil, tools, overrides)
}

// Follow is Assign for the head side. Each tool that base uses keeps its role and its arguments while head still
// offers it, so that a new tool or a reworded description changes no call. An override that base met and head
// does not is no error: that loss is a change to measure. Base may be nil.
func Follow(base *Set, tools []result.Tool, overrides Overrides) (*Set, error) {
	var offers []offer
	for _, tool := range tools {
		offers = append(offers, readOffer(tool).operations()...)
	}
	set := &Set{offered: tools, tools: map[Role][]*Tool{}, overrides: overrides, refusals: map[string]string{}}
	for _, role := range All() {
		found := candidates(offers, role)
		override, overridden := overrides[string(role)]
		if !overridden {
			found = set.withoutRefused(found)
		}
		switch {
		case overridden:
			chosen, err := applyOverride(offers, role, override, found)
			if err != nil && (base == nil || base.Tool(role) == nil) {
				return nil, err
			}
			found = nil
			if chosen != nil {
				found = []*Tool{chosen}
			}
		case base != nil:
			found = keepFirst(base.tools[role], offers, found)
		}
		set.tools[role] = found
	}
	if base != nil {
		// A tool that base uses is never withheld from head. If it has no role there, head has lost it.
		maps.DeleteFunc(set.refusals, func(name, _ string) bool { return base.uses(name) })
	}
	return set, nil
}

func (s *Set) uses(name string) bool {
	for _, tools := range s.tools {
		if slices.ContainsFunc(tools, func(tool *Tool) bool { return tool.Name == name }) {
			return true
		}
	}
	return false
}

// withoutRefused drops the tools that may not be given their role by a guess, and notes why.
func (s *Set) withoutRefused(found []*Tool) []*Tool {
	return slices.DeleteFunc(found, func(tool *Tool) bool {
		why := tool.refusal(s.Tool(Read))
		if why != "" {
			s.refusals[tool.Name] = why
		}
		return why != ""
	})
}

// candidates returns the offers that can take the role, the best first. Ties go by name, since the order
// of a tool list means nothing.
func candidates(offers []offer, role Role) []*Tool {
	var found []*Tool
	for _, o := range offers {
		if !role.Changes() && o.mayAct() || role.Changes() && o.leavesFiles() {
			continue
		}
		tool := bind(o, role, nil)
		if !tool.complete() {
			continue
		}
		tool.rank = rank(tool)
		if tool.rank == 0 {
			continue
		}
		if !o.deprecated() {
			tool.rank += 100
		}
		found = append(found, tool)
	}
	slices.SortStableFunc(found, func(a, b *Tool) int {
		if a.rank != b.rank {
			return b.rank - a.rank
		}
		if len(a.Name) != len(b.Name) {
			return len(a.Name) - len(b.Name) // list_directory before list_directory_with_sizes
		}
		return strings.Compare(a.Name, b.Name)
	})
	return found
}

// keepFirst puts base's tools, as head offers them, before those that were found on head alone.
func keepFirst(onBase []*Tool, offers []offer, found []*Tool) []*Tool {
	var kept []*Tool
	for _, old := range onBase {
		at := slices.IndexFunc(offers, old.offer.isSameOperation)
		if at < 0 {
			continue
		}
		tool := bind(offers[at], old.Role, old.argumentNames())
		if !tool.complete() {
			continue
		}
		tool.inherit(old)
		kept = append(kept, tool)
		found = slices.DeleteFunc(found, func(t *Tool) bool { return t.offer.isSameOperation(old.offer) })
	}
	return append(kept, found...)
}
