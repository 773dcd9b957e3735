// Package config reads .github/benchbot.yml.
//
// It gives a checked Config with defaults filled in, or an error with the position and the valid choices.
// It starts nothing and expands no variable. It knows no suite: each describes its own section with a Suite.
package config

import "time"

// DefaultPath is where a repository keeps its config.
const DefaultPath = ".github/benchbot.yml"

// Config describes the subject and how to measure it. Field says what the tags mean.
type Config struct {
	Version   int                 `yaml:"version" default:"1" min:"1" max:"1" weaker:"never" doc:"The config format. Always 1."`
	Paths     []string            `yaml:"paths" weaker:"paths" doc:"Globs. A pull request that touches none of them is skipped."`
	Build     string              `yaml:"build" weaker:"never" doc:"Shell command, run once in each side's checkout."` // both sides get it
	KeepEnv   []string            `yaml:"keep_env" weaker:"shrunk" doc:"Variables that the build and the subject may inherit."`
	Providers map[string]Provider `yaml:"providers" weaker:"shrunk" doc:"Model providers, beside openrouter, openai, anthropic and ollama."`
	Budget    Budget              `yaml:"budget" weaker:"never" doc:"Limits that stop a run at a pair boundary."` // a run that spends it is no pass
	Suites    Sections            `yaml:"suites" weaker:"suites"`
	Base      *Overrides          `yaml:"base" weaker:"never" doc:"Another build, commands or SQL for the base side."` // its effect is compared

	Roles map[string]map[string]string `yaml:"roles" weaker:"changed" doc:"Which tool and arguments play a role, where the schemas do not tell."`

	Volatile   []string          `yaml:"volatile" weaker:"volatile" doc:"Regular expressions for text that differs from run to run, beside what is learnt."`
	Thresholds map[string]string `yaml:"thresholds" weaker:"thresholds" doc:"By metric, a band wider than 3%, such as 10%, or off to only report it."`
}

// Budget limits a run. Zero means no limit.
type Budget struct {
	Time   time.Duration `yaml:"time" doc:"Wall time, such as 30m."`
	Tokens int           `yaml:"tokens" doc:"Tokens billed by providers."`
	USD    float64       `yaml:"usd" doc:"Dollars, as the provider reports them or as the model's price gives them."`
}

// Overrides replaces parts of the config on the base side.
type Overrides struct {
	Build    *string  `yaml:"build" doc:"The base side's build command."`
	Subjects Subjects `yaml:"subjects"`
}

// Sections has the section of each suite that runs, by its key. In the file, those keys stand in this field's place.
type Sections map[string]Section

// Subjects has a pointer to a subject for each suite that `base:` changes, by its key, as Sections has.
type Subjects map[string]any
