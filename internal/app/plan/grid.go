package plan

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/benchbot/benchbot/internal/lists"
)

// setting is one point of a sweep's grid.
type setting struct {
	name string // "A=1 B=2", or empty without a grid
	env  map[string]string
}

const maxSettings = 64

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// settingsOf returns every combination of the grid's values.
func settingsOf(grid []string) ([]setting, error) {
	settings := []setting{{env: map[string]string{}}}
	for _, axis := range grid {
		name, list, ok := strings.Cut(axis, "=")
		name = strings.TrimSpace(name)
		if !ok || !variableName.MatchString(name) {
			return nil, fmt.Errorf("grid %q is not NAME=value,value, such as TOKENIZER=dict,chars", axis)
		}
		if _, twice := settings[0].env[name]; twice {
			return nil, fmt.Errorf("the grid sets %s twice; list its values once, with commas", name)
		}
		values := strings.Split(list, ",")
		for i := range values {
			values[i] = strings.TrimSpace(values[i])
		}
		values = lists.Unique(values)
		if len(settings)*len(values) > maxSettings {
			return nil, fmt.Errorf("the grid has over %d combinations", maxSettings)
		}
		var wider []setting
		for _, narrow := range settings {
			for _, value := range values {
				env := maps.Clone(narrow.env)
				env[name] = value
				wider = append(wider, setting{strings.TrimSpace(narrow.name + " " + name + "=" + value), env})
			}
		}
		settings = wider
	}
	return settings, nil
}
