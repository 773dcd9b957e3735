package probe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// Describe says, a line for each use, how the probe maps the tools. It fails when there is no read tool.
func Describe(tools []result.Tool) ([]string, error) {
	box, err := mapTools(tools)
	if err != nil {
		return nil, err
	}
	r := box.reader
	lines := []string{
		"read: " + r.signature(),
		"part of a file: " + r.describeRanges(),
		"search contents: " + box.contents.signature(),
		"search names: " + box.names.signature(),
		"list: " + box.lister.signature(),
	}
	if box.poller != nil {
		lines = append(lines, "search results: "+box.poller.signature())
	}
	return lines, nil
}

func (t *tool) signature() string {
	if t == nil {
		return "none"
	}
	names := present(t.path, t.query)
	for _, name := range slices.Sorted(maps.Keys(t.fixed)) {
		if name != t.path && name != t.query {
			names = append(names, fmt.Sprintf("%s=%v", name, t.fixed[name]))
		}
	}
	text := t.name + "(" + strings.Join(names, ", ") + ")"
	if t.absolute && t.takesPath() {
		text += ", with absolute paths"
	}
	return text
}

func (r reader) describeRanges() string {
	var ways []string
	switch {
	case r.bytes:
		ways = append(ways, strings.Join(present(r.start, r.count, r.end), ", ")+" (bytes)")
	case r.start != "":
		ways = append(ways, fmt.Sprintf("%s (lines from %d)", strings.Join(present(r.start, r.count, r.end), ", "), r.origin))
	case r.pair != "":
		ways = append(ways, r.pair+" (first and last line)")
	}
	if r.tail != "" {
		ways = append(ways, r.tail+" (the last lines)")
	} else if r.negativeStart {
		ways = append(ways, "a negative "+r.start+" (the last lines)")
	}
	if len(ways) == 0 {
		return "none"
	}
	return strings.Join(ways, "; ")
}

func present(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
