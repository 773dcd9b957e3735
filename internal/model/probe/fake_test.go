package probe_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// call is the arguments that a fake tool received.
type call map[string]any

func (c call) text(name string) string { text, _ := c[name].(string); return text }

func (c call) number(name string, otherwise int) int {
	if value, ok := c[name].(float64); ok {
		return int(value)
	}
	return otherwise
}

// disk is a workspace in memory: each file's lines, with their newlines.
type disk map[string][]string

// read returns count lines from the 0-based first, or an error as Node words it.
func (d disk) read(file string, first, count int) string {
	lines, ok := d[strings.TrimPrefix(file, "$WORKSPACE/")]
	if !ok {
		return fmt.Sprintf("ENOENT: no such file or directory, open '%s'", path.Join("$WORKSPACE", strings.TrimPrefix(file, "$WORKSPACE")))
	}
	if first < 0 {
		first = max(0, len(lines)+first)
	}
	return strings.Join(lines[min(first, len(lines)):min(first+count, len(lines))], "")
}

func (d disk) under(where string) []string {
	where = path.Clean("./" + strings.TrimPrefix(where, "$WORKSPACE"))
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d)), func(file string) bool {
		return where != "." && file != where && !strings.HasPrefix(file, where+"/")
	})
}

// grep formats each hit from its file (1), line number (2) and text (3).
func (d disk) grep(where, query, format string) string {
	var hits strings.Builder
	for _, file := range d.under(where) {
		for i, line := range d[file] {
			if strings.Contains(line, query) {
				fmt.Fprintf(&hits, format+"\n", file, i+1, strings.TrimSpace(line[:min(len(line), 500)]))
			}
		}
	}
	return hits.String()
}

func (d disk) find(where string, matches func(name string) bool) string {
	found := ""
	for _, file := range d.under(where) {
		if matches(path.Base(file)) {
			found += "$WORKSPACE/" + file + "\n"
		}
	}
	if found == "" {
		return "No matches found"
	}
	return found
}
