package app

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
)

// Selection narrows or alters what the config would measure. The zero value is a full run.
type Selection struct {
	Suites   []string
	Tasks    []string // tasks and events, by name or glob
	Models   []string
	Provider string
	Reps     int
	Scales   []int
	Grid     []string // each like "TOKENIZER=dict,chars"
	NoShare  bool
	// SkipModels runs the probe in place of the models, for a run that has no keys. It is no filter.
	SkipModels bool
}

// flags spells the selection as options of `bot compare`.
func (s Selection) flags() []string {
	var words []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" && value != "0" {
				words = append(words, flag, shellWord(value))
			}
		}
	}
	add("--suite", s.Suites...)
	add("--tasks", strings.Join(s.Tasks, ","))
	add("--model", s.Models...)
	add("--provider", s.Provider)
	add("--reps", strconv.Itoa(s.Reps))
	add("--scales", strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Scales), "[]"), " ", ","))
	add("--grid", s.Grid...)
	if s.NoShare {
		words = append(words, "--no-share")
	}
	return words
}

func shellWord(word string) string {
	if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return quoted
	}
	return strconv.Quote(word)
}

// apply returns the config as the selection alters it.
func (s Selection) apply(original *config.Config) (*config.Config, error) {
	cfg := original.Clone()
	if err := s.keepSuites(cfg); err != nil {
		return nil, err
	}
	if s.Reps < 0 || s.Reps > result.MaxReps {
		return nil, usagef("reps is %d; it must be from 1 to %d", s.Reps, result.MaxReps)
	}
	if cfg.Readtool != nil {
		if err := s.applyToReadtool(cfg); err != nil {
			return nil, err
		}
	} else if len(s.Models) > 0 && original.Readtool == nil {
		return nil, usagef("models were named, but the config has no readtool suite to run them on")
	}
	if cfg.Hook == nil {
		return cfg, nil
	}
	if s.Reps > 0 {
		cfg.Hook.Trials = s.Reps
	}
	if len(s.Scales) > 0 {
		cfg.Hook.Scales = slices.Compact(slices.Sorted(slices.Values(s.Scales)))
		if smallest, largest := slices.Min(s.Scales), slices.Max(s.Scales); smallest < 1 || largest > maxRows {
			return nil, usagef("corpus sizes are %v; each must be from 1 to %d rows", s.Scales, maxRows)
		}
	}
	return cfg, nil
}

const maxRows = 10_000_000

func (s Selection) keepSuites(cfg *config.Config) error {
	configured := map[string]bool{result.Readtool: cfg.Readtool != nil, result.Hook: cfg.Hook != nil}
	for _, suite := range s.Suites {
		if present, known := configured[suite]; !known {
			return usagef("unknown suite %q; choose %s or %s", suite, result.Readtool, result.Hook)
		} else if !present {
			return usagef("the config has no %s suite", suite)
		}
	}
	if len(s.Suites) > 0 && !slices.Contains(s.Suites, result.Readtool) {
		cfg.Readtool = nil
	}
	if len(s.Suites) > 0 && !slices.Contains(s.Suites, result.Hook) {
		cfg.Hook = nil
	}
	return nil
}

func (s Selection) applyToReadtool(cfg *config.Config) error {
	readtool := cfg.Readtool
	if s.Provider != "" {
		if _, err := cfg.ResolveProvider(s.Provider); err != nil {
			return usage(err)
		}
		readtool.Provider = s.Provider
	}
	if s.Reps > 0 {
		readtool.Reps = s.Reps
	}
	readtool.Share = readtool.Share && !s.NoShare
	readtool.Models = s.models(cfg)
	if s.SkipModels {
		readtool.Models = []string{result.Probe}
	}
	folders := map[string]string{}
	for _, model := range readtool.Models {
		// Folder names ignore case on macOS.
		folder := strings.ToLower(result.ModelSlug(model))
		if strings.Trim(folder, ". ") == "" || strings.ContainsAny(model, " \t\r\n") {
			return usagef("%q is not a model's name", model)
		} else if other, taken := folders[folder]; taken {
			return usagef("models %q and %q would share the results folder %s; run them apart", other, model, folder)
		}
		folders[folder] = model
	}
	return nil
}

// models lists, each once, the models that were asked for.
func (s Selection) models(cfg *config.Config) []string {
	if len(s.Models) == 0 {
		return cfg.Readtool.Models
	}
	return withoutRepeats(s.Models)
}

func withoutRepeats[T comparable](all []T) []T {
	var kept []T
	seen := map[T]bool{}
	for _, each := range all {
		if !seen[each] {
			seen[each], kept = true, append(kept, each)
		}
	}
	return kept
}

// setting is one point of a sweep's grid.
type setting struct {
	name string // "A=1 B=2", or empty without a grid
	env  map[string]string
}

const maxSettings = 64

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// settings returns every combination of the grid's values.
func (s Selection) settings() ([]setting, error) {
	settings := []setting{{env: map[string]string{}}}
	for _, axis := range s.Grid {
		name, list, ok := strings.Cut(axis, "=")
		if name = strings.TrimSpace(name); !ok || !variableName.MatchString(name) {
			return nil, usagef("grid %q is not NAME=value,value, such as TOKENIZER=dict,chars", axis)
		}
		if _, twice := settings[0].env[name]; twice {
			return nil, usagef("the grid sets %s twice; list its values once, with commas", name)
		}
		values := strings.Split(list, ",")
		for i := range values {
			values[i] = strings.TrimSpace(values[i])
		}
		if values = withoutRepeats(values); len(settings)*len(values) > maxSettings {
			return nil, usagef("the grid has over %d combinations", maxSettings)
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

// over returns the config with the setting added to each suite's env.
func (s setting) over(original *config.Config) *config.Config {
	cfg := original.Clone()
	overlay := func(env *map[string]string) {
		if *env == nil {
			*env = map[string]string{}
		}
		maps.Copy(*env, s.env)
	}
	if cfg.Readtool != nil {
		overlay(&cfg.Readtool.Env)
	}
	if cfg.Hook != nil {
		overlay(&cfg.Hook.Env)
	}
	return cfg
}
