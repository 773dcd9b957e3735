// Package config reads .github/benchbot.yml.
//
// It gives a checked Config with defaults filled in, or an error with the
// position and the valid choices. It starts nothing and expands no variable.
package config

import "time"

// DefaultPath is where a repository keeps its config.
const DefaultPath = ".github/benchbot.yml"

// Config describes the subject and how to measure it.
type Config struct {
	Version   int                 `yaml:"version" default:"1" min:"1" max:"1" doc:"The config format. Always 1."`
	Paths     []string            `yaml:"paths" doc:"Globs. A pull request that touches none of them is skipped."`
	Build     string              `yaml:"build" doc:"Shell command, run once in each side's checkout."`
	KeepEnv   []string            `yaml:"keep_env" doc:"Variables that the build and the subject may inherit."`
	Providers map[string]Provider `yaml:"providers" doc:"Model providers, beside openrouter, openai, anthropic and ollama."`
	Budget    Budget              `yaml:"budget" doc:"Limits that stop a run at a pair boundary."`
	Readtool  *Readtool           `yaml:"readtool" doc:"Agent tasks on hostile files."`
	Toolcheck *Toolcheck          `yaml:"toolcheck" doc:"Scripted checks of tools. It runs by default on readtool's subject."`
	Hook      *Hook               `yaml:"hook" doc:"Hook events written to a SQLite store."`
	Base      *Overrides          `yaml:"base" doc:"Another build, commands or SQL for the base side."`

	Roles map[string]map[string]string `yaml:"roles" doc:"Which tool and arguments play a role, where the schemas do not tell."`

	Volatile   []string          `yaml:"volatile" doc:"Regular expressions for text that differs from run to run, beside what is learnt."`
	Thresholds map[string]string `yaml:"thresholds" doc:"By metric, a band wider than 3%, such as 10%, or off to only report it."`
}

// Budget limits a run. Zero means no limit.
type Budget struct {
	Time   time.Duration `yaml:"time" doc:"Wall time, such as 30m."`
	Tokens int           `yaml:"tokens" doc:"Tokens billed by providers."`
	USD    float64       `yaml:"usd" doc:"Dollars, as the provider reports them or as the model's price gives them."`
}

// Overrides replaces parts of the config on the base side.
type Overrides struct {
	Build     *string          `yaml:"build" doc:"The base side's build command."`
	Readtool  *ReadtoolSubject `yaml:"readtool" doc:"How to start the base side's server or agent."`
	Toolcheck *ReadtoolSubject `yaml:"toolcheck" doc:"The same for toolcheck, where it differs from readtool."`
	Hook      *HookSubject     `yaml:"hook" doc:"How to run the base side's hook and read its store."`
}
