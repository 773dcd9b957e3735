package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"
)

// Limits on a config. A pull request can supply one, so each is checked before the work that it bounds.
const (
	maxFileBytes     = 128 << 10
	maxLineBytes     = 16 << 10
	maxTokens        = 10_000
	maxDepth         = 32
	maxValues        = 20_000
	maxExpandedBytes = 1 << 20

	tooDeep = "this nests more than %d levels deep, which is the limit"
)

// Load reads the config at path, or at its twin with the other of .yml and .yaml.
// The error for a missing file wraps fs.ErrNotExist.
func Load(path string) (*Config, error) {
	for _, candidate := range Spellings(path) {
		data, err := readBounded(candidate)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		return Parse(candidate, data)
	}
	return nil, fmt.Errorf("%s: %w; run `bot init` to write a config, or name one with --config", path, fs.ErrNotExist)
}

// Spellings lists the names under which the config at path is looked for, in order.
func Spellings(path string) []string {
	if stem, ok := strings.CutSuffix(path, ".yml"); ok {
		return []string{path, stem + ".yaml"}
	}
	if stem, ok := strings.CutSuffix(path, ".yaml"); ok {
		return []string{path, stem + ".yml"}
	}
	return []string{path}
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

// Parse checks a config and fills in its defaults. Each line of an error starts with name:line:column.
func Parse(name string, data []byte) (*Config, error) {
	var found problems
	root := readTree(data, &found)
	if len(found) > 0 {
		return nil, found.err(name)
	}
	cfg := &Config{}
	d := &decoder{found: &found, places: map[string]place{}}
	d.decode(root, reflect.ValueOf(cfg).Elem(), "", "")
	if len(found) == 0 {
		cfg.fillIn()
		cfg.spellOutHome()
		(&checker{cfg, d.places, &found}).checkConfig()
	}
	if len(found) > 0 {
		return nil, found.err(name)
	}
	return cfg, nil
}

func readTree(data []byte, found *problems) *node {
	if len(data) > maxFileBytes {
		found.add(fileStart, "the file is over %d KiB, which is the limit; keep long texts in files of the repository",
			maxFileBytes>>10)
		return nil
	}
	text := readText(data, found)
	for i, line := range strings.Split(text, "\n") {
		if len(line) > maxLineBytes {
			found.add(position{i + 1, 1}, "the line is over %d KiB, which is the limit; fold it with >-", maxLineBytes>>10)
			return nil
		}
	}
	return buildTree(parseDocument(text, found), found)
}

// fillIn sets the defaults that a struct tag cannot, because `base:` shares the type and must stay empty.
func (c *Config) fillIn() {
	if c.Hook != nil && c.Hook.DB == "" {
		c.Hook.DB = "$DB"
	}
	if c.Base != nil && *c.Base == (Overrides{}) {
		c.Base = nil
	}
}

// spellOutHome makes a leading ~/ in an env value or db mean what it does in a command: the trial's $HOME.
func (c *Config) spellOutHome() {
	if c.Readtool != nil {
		spellOutEnv(c.Readtool.Env)
	}
	if c.Toolcheck != nil {
		spellOutEnv(c.Toolcheck.Env)
	}
	if c.Hook != nil {
		c.Hook.spellOutHome()
	}
	if c.Base != nil && c.Base.Readtool != nil {
		spellOutEnv(c.Base.Readtool.Env)
	}
	if c.Base != nil && c.Base.Toolcheck != nil {
		spellOutEnv(c.Base.Toolcheck.Env)
	}
	if c.Base != nil && c.Base.Hook != nil {
		c.Base.Hook.spellOutHome()
	}
}

func (h *HookSubject) spellOutHome() {
	h.DB = withHome(h.DB)
	spellOutEnv(h.Env)
}

func spellOutEnv(env map[string]string) {
	for name, value := range env {
		env[name] = withHome(value)
	}
}

func withHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return "$HOME/" + rest
	}
	return path
}
