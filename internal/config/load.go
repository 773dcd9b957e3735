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
	maxDepth         = 32
	maxValues        = 20_000
	maxExpandedBytes = 1 << 20
)

// Load reads the config at path, or at its twin with the other of .yml and .yaml.
// The error for a missing file wraps fs.ErrNotExist.
func (f Format) Load(path string) (*Config, error) {
	for _, candidate := range Spellings(path) {
		data, err := readBounded(candidate)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		return f.Parse(candidate, data)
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
func (f Format) Parse(name string, data []byte) (*Config, error) {
	return (&decoder{format: f}).parse(name, data)
}

// Parse reads a config for this suite alone. It passes over what may be the sections of other suites.
func (s Suite) Parse(name string, data []byte) (*Config, error) {
	format := Format{s}
	if s.Shares != nil {
		format = Format{*s.Shares, s}
	}
	return (&decoder{format: format, partial: true}).parse(name, data)
}

func (d *decoder) parse(name string, data []byte) (*Config, error) {
	root := readTree(data, &d.found)
	if len(d.found) > 0 {
		return nil, d.found.err(name)
	}
	cfg := &Config{}
	d.decode(root, reflect.ValueOf(cfg).Elem(), "", "")
	if len(d.found) == 0 {
		(&Checker{Config: cfg, file: d}).checkConfig()
	}
	if len(d.found) > 0 {
		return nil, d.found.err(name)
	}
	return cfg, nil
}
