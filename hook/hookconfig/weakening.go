package hookconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
)

// alignExpectations gives both versions the same entries of hook.expect. One that is absent becomes an empty one,
// since a new entry overrides what a case expects by itself. Those for a new event, or one that was skipped, are left out.
func alignExpectations(before, after config.Section) {
	old, now := before.(*Section), after.(*Section)
	oldPatterns := slices.Sorted(maps.Keys(old.Expect))
	oldAligned, nowAligned := map[string]EventExpect{}, map[string]EventExpect{}
	for _, pattern := range slices.Concat(oldPatterns, slices.Collect(maps.Keys(now.Expect))) {
		was, is := old.Expect[pattern], now.Expect[pattern]
		if was.Skip || now.hasEvent(pattern) && !old.hasEvent(pattern) {
			continue
		}
		// A case takes its fields and its output from one entry alone, so new ones may displace another entry's.
		for _, other := range oldPatterns {
			if is.Output != nil && was.Output == nil && mayOverlap(pattern, other) {
				was.Output = old.Expect[other].Output
			}
			if is.Fields != nil && was.Fields == nil && mayOverlap(pattern, other) {
				was.Fields = old.Expect[other].Fields
			}
		}
		oldAligned[pattern], nowAligned[pattern] = was, is
	}
	old.Expect, now.Expect = oldAligned, nowAligned
}

func mayOverlap(a, b string) bool {
	bothGlobs := strings.ContainsAny(a, "*?[") && strings.ContainsAny(b, "*?[")
	return bothGlobs || config.MatchesCase(a, b) || config.MatchesCase(b, a)
}

// lostCase goes by the cases that run, since globs, the store and the hooks file all decide those.
func lostCase(before, after config.Section, name string, stillRuns bool) string {
	wasOwn, isOwn := before.(*Section).hasEvent(name), after.(*Section).hasEvent(name)
	switch {
	case wasOwn && !isOwn: // the tag of hook.events finds that
		return ""
	case isOwn && !wasOwn:
		return fmt.Sprintf("an event of the config takes the place of the case `%s`", name)
	case !stillRuns:
		return fmt.Sprintf("the case `%s` no longer runs", name)
	}
	return ""
}

func (s *Section) hasEvent(id string) bool {
	return slices.ContainsFunc(s.Events, func(event Event) bool { return strings.EqualFold(event.ID, id) })
}
