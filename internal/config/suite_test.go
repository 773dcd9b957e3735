package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/internal/config"
)

// LintSection and LintSubject are all that a new suite writes for its part of the config.
type LintSection struct {
	LintSubject

	Rounds int `yaml:"rounds" default:"2" min:"1" weaker:"lowered" doc:"How often each file is linted."`
}

type LintSubject struct {
	Command string            `yaml:"command" program:"name" weaker:"changed" doc:"Command that lints $FILE."`
	Level   string            `yaml:"level" default:"warning" weaker:"changed" doc:"The least that is reported."`
	Env     map[string]string `yaml:"env" home:"true" weaker:"changed" doc:"Variables for the subject."`
}

func (s *LintSection) Complete(*config.Checker) {}

func (s *LintSubject) CheckSubject(c *config.Checker, at string) {
	c.CheckEnv(at, s.Env, c.Scope("FILE"))
	c.CheckCommand(at+".command", s.Command, c.Scope("FILE").With(s.Env))
}

func (s *LintSubject) Outline() config.Outline {
	return config.Outline{Commands: []string{s.Command}, Env: &s.Env}
}

var withLint = config.Format{hookconfig.Suite, {
	Key: "lint", Section: new(LintSection), Variables: []config.Variables{{Names: []string{"FILE"}, Hint: "for lint"}},
}}

func TestANewSuiteGetsDefaultsAndOverrides(t *testing.T) {
	cfg, err := withLint.Parse("c.yml", []byte("lint: {command: $REV/new $FILE, level: error}\nbase: {lint: {command: old, env: {A: ~/a}}}"))
	if err != nil {
		t.Fatal(err)
	}
	base := cfg.ForSide(result.Base)
	base.AddEnv("lint", map[string]string{"B": "b"})
	want := &LintSection{LintSubject{Command: "old", Level: "error", Env: map[string]string{"A": "$HOME/a", "B": "b"}}, 2}
	if diff := cmp.Diff(want, base.Suites["lint"]); diff != "" {
		t.Error(diff)
	}
	if got := fmt.Sprint(cfg.Commands(), cfg.RevUnused(), base.RevUnused()); got != "[$REV/new $FILE old] false true" {
		t.Errorf("the commands, and whether $REV is unused: %s", got)
	}
}

func TestANewSuiteGetsPositionsAndHints(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "add hook (with command or hooks_json) or lint (with command)",
		"lint:":                         "1:1: lint needs command",
		"lint: {command: x}\nrounds: 3": "2:1: unknown key \"rounds\" at the top level; it belongs under lint",
		"hook: {command: x $FILE}":      "1:17: hook.command names $FILE, which is set only for lint",
		"lint: {command: x}\nbase: {lint: {command: x $NOPE}}": "2:24: base.lint.command names $NOPE",
	} {
		if _, err := withLint.Parse("c.yml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestOneSuiteReadsAConfigThatHasOthers(t *testing.T) {
	const text = mcp + command + "base: {readtool: {mcp: old}, hook: {command: old}}\n"
	for _, suite := range format {
		cfg, err := suite.Parse("c.yml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		want := mustParse(t, text).ForSide(result.Base).Suites[suite.Key]
		if diff := cmp.Diff(want, cfg.ForSide(result.Base).Suites[suite.Key]); diff != "" {
			t.Errorf("%s: %s", suite.Key, diff)
		}
	}
	for _, mistake := range []string{"bugdet: {usd: 1}", "env: {A: a}", "zebra: 1"} {
		if _, err := toolcheckconfig.Suite.Parse("c.yml", []byte(text+mistake)); !strings.Contains(fmt.Sprint(err), "unknown key") {
			t.Errorf("%s: %v", mistake, err)
		}
	}
}
