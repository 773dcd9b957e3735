package config

import "strings"

// spellOutHome makes a leading ~/ in an env value or db mean what it does in a command: the trial's $HOME.
func (c *Config) spellOutHome() {
	if c.Readtool != nil {
		spellOutEnv(c.Readtool.Env)
	}
	if c.Hook != nil {
		c.Hook.spellOutHome()
	}
	if c.Base != nil && c.Base.Readtool != nil {
		spellOutEnv(c.Base.Readtool.Env)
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
