package roles

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lists"
)

// Overrides is the config's `roles`: for a role, its tool's name under "tool", and an argument's under a part's.
type Overrides = map[string]map[string]string

const (
	toolKey = "tool"
	noTool  = "none"
)

// CheckOverride refuses an override that no subject could meet.
func CheckOverride(role string, keys map[string]string) error {
	if !slices.Contains(All(), Role(role)) {
		names := lists.Keys(All(), func(r Role) string { return string(r) })
		return fmt.Errorf("unknown role %q; choose from %s", role, strings.Join(names, ", "))
	}
	valid := []string{toolKey}
	for _, w := range partsOf[Role(role)].parts {
		valid = append(valid, string(w.part))
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains(valid, key) {
			return fmt.Errorf("unknown key %q in the role %s; choose from %s", key, role, strings.Join(valid, ", "))
		}
		if keys[key] == "" {
			return fmt.Errorf("%s in the role %s is empty; give it a name", key, role)
		}
	}
	return nil
}

// applyOverride returns the tool that the user chose, which is nil for "none". With no name it is the best one found.
func applyOverride(offers []offer, role Role, keys map[string]string, found []*Tool) (*Tool, error) {
	name := keys[toolKey]
	switch {
	case name == noTool:
		return nil, nil
	case name == "" && len(found) == 0:
		return nil, fmt.Errorf("roles.%s: no tool has this role; name one with `tool`", role)
	case name == "":
		name = found[0].Name
	}
	chosen, err := chooseOffer(offers, name, found)
	if err != nil {
		return nil, fmt.Errorf("roles.%s: %w", role, err)
	}
	taken := strings.Join(lists.Keys(chosen.arguments, argument.fullName), ", ")
	pinned := map[Part]string{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if key == toolKey {
			continue
		}
		if indexByName(chosen.arguments, keys[key]) < 0 {
			return nil, fmt.Errorf("roles.%s: %s has no argument %q; it takes %s", role, name, keys[key], taken)
		}
		pinned[Part(key)] = keys[key]
	}
	tool := bind(chosen, role, pinned)
	if missing := tool.missing(); len(missing) > 0 {
		return nil, fmt.Errorf("roles.%s: say which argument of %s is the %s; it takes %s", role, name, missing[0], taken)
	}
	return tool, nil
}

// chooseOffer finds a tool by its name, or one of its operations by "name operation".
func chooseOffer(offers []offer, name string, found []*Tool) (offer, error) {
	for _, tool := range found {
		if tool.Name == name {
			return tool.offer, nil
		}
	}
	for _, o := range offers {
		if o.label() == name {
			return o, nil
		}
	}
	return offer{}, fmt.Errorf("there is no tool %q; the subject offers %s", name,
		strings.Join(lists.Keys(offers, offer.label), ", "))
}
