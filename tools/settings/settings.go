// Package settings turns single behaviours of the reference subject off, so
// that a comparison can show what each one is worth.
//
// One file serves the file server, the memory hook and the ticket server:
//
//	{"special_file_guard": false}
package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

var names = []string{
	// The file server.
	"paging", "clamp_long_lines", "empty_note", "past_end_note",
	"unicode_names", "suggest_names", "special_file_guard", "sniff_binary", "keep_line_ends",
	// The memory hook.
	"lazy_store", "cut_by_rune", "failure_text", "store_once",
	// The ticket server.
	"send_tags",
}

// Settings says which behaviours are on. In the zero value all of them are.
type Settings struct {
	off map[string]bool
}

// Load reads a JSON object of behaviour names and booleans. An empty path gives the zero value.
func Load(path string) (Settings, error) {
	if path == "" {
		return Settings{}, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Settings{}, fmt.Errorf("settings: %w", err)
	}
	var values map[string]any
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &values); err != nil {
		return Settings{}, fmt.Errorf(`%s: want a JSON object such as {"paging": false}: %w`, path, err)
	}
	off := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(names, name) {
			return Settings{}, fmt.Errorf("%s: unknown behaviour %q; choose from %s", path, name, strings.Join(names, ", "))
		}
		on, ok := values[name].(bool)
		if !ok {
			return Settings{}, fmt.Errorf("%s: %q must be true or false, without quotes", path, name)
		}
		off[name] = !on
	}
	return Settings{off: off}, nil
}

// Enabled reports whether a behaviour is on. It panics on a name that no file could turn off.
func (s Settings) Enabled(name string) bool {
	if !slices.Contains(names, name) {
		panic("settings: unknown behaviour " + name)
	}
	return !s.off[name]
}
