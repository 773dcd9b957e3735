package toolcheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/suite"
)

// flagUnmatched names the keys of toolcheck.values that no side has an argument for, and the skips of calls that no side
// has a tool for. That is only a warning, since one config may serve versions that do not have them yet.
func flagUnmatched(own *toolcheckconfig.Section, sides []*live.Side) []result.Flag {
	var unmatched []string
	if len(own.Values) > 0 {
		known := valueKeys(sides)
		for _, key := range slices.Sorted(maps.Keys(own.Values)) {
			if !slices.Contains(known, key) {
				unmatched = append(unmatched, fmt.Sprintf("toolcheck.values: %q matches no argument or tool.argument; %s", key, adviseKey(key, known)))
			}
		}
	}
	var cases []string
	for _, side := range sides {
		cases = append(cases, lists.Keys(side.Tools, func(tool result.Tool) string { return toolcheckconfig.CallsPrefix + tool.Name })...)
	}
	for _, pattern := range own.Skip {
		matches := func(name string) bool { return config.MatchesCase(pattern, name) }
		if strings.HasPrefix(pattern, toolcheckconfig.CallsPrefix) && !own.IsInterfaceOnly() && !slices.ContainsFunc(cases, matches) {
			unmatched = append(unmatched, fmt.Sprintf("toolcheck.skip: %q matches no tool; %s", pattern, suite.AdviseName(pattern, lists.Unique(cases))))
		}
	}
	if len(unmatched) == 0 {
		return nil
	}
	return []result.Flag{{Code: result.MatchesNothing, Message: strings.Join(unmatched, " ")}}
}

// adviseKey shows the form of a key to one who gave a tool's name alone, and otherwise the nearest key.
func adviseKey(key string, known []string) string {
	at := slices.IndexFunc(known, func(name string) bool { return strings.HasPrefix(name, key+".") })
	if at >= 0 {
		return fmt.Sprintf("give each argument a key of its own, as in %q.", known[at])
	}
	return suite.AdviseName(key, known)
}

// valueKeys lists every argument of the sides' tools, alone and after its tool's name.
func valueKeys(sides []*live.Side) (keys []string) {
	for _, side := range sides {
		for _, tool := range side.Tools {
			for _, name := range argumentNames(schema.FormOf(live.Decode[any](tool.Schema)), map[*schema.Form]bool{}) {
				keys = append(keys, name, tool.Name+"."+name)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// argumentNames lists the names at any depth of a form, since a nested argument goes by its own name.
func argumentNames(form *schema.Form, seen map[*schema.Form]bool) []string {
	if form == nil || seen[form] {
		return nil
	}
	seen[form] = true
	names := slices.Clone(form.Order)
	for _, inner := range slices.Concat(slices.Collect(maps.Values(form.Properties)), form.Others, []*schema.Form{form.Items, form.Values}) {
		names = append(names, argumentNames(inner, seen)...)
	}
	return names
}
