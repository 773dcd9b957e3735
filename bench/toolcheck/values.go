package toolcheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/suite"
)

// flagUnusedValues names the keys of toolcheck.values that no side has an argument for.
// That is only a warning, since one config may serve versions that do not have the argument yet.
func flagUnusedValues(values map[string][]any, sides []*live.Side) []result.Flag {
	if len(values) == 0 {
		return nil
	}
	known := valueKeys(sides)
	var unused []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, key) {
			unused = append(unused, fmt.Sprintf("toolcheck.values: %q matches no argument or tool.argument; %s", key, adviseKey(key, known)))
		}
	}
	if len(unused) == 0 {
		return nil
	}
	return []result.Flag{{Code: result.ValuesUnused, Message: strings.Join(unused, " ")}}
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
