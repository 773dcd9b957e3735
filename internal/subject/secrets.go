package subject

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/secrets"
)

// Keys returns the provider keys and GitHub tokens that the caller holds, and its variables of the further names.
func (h Host) Keys(cfg *config.Config, further ...string) secrets.Set {
	values := map[string]string{}
	for _, name := range slices.Concat(cfg.KeyNames(), []string{"GITHUB_TOKEN", "GH_TOKEN", "INPUT_TOKEN"}, further) {
		values[name] = h.Getenv(name)
	}
	return secrets.New(values)
}

// TrialSecrets returns what no trial may hold: the keys, and what keep_env passes on.
func (h Host) TrialSecrets(cfg *config.Config) secrets.Set { return h.Keys(cfg, cfg.KeepEnv...) }

// LogSecrets returns what no log may hold: the keys, and every variable that is named like a secret.
func (h Host) LogSecrets(cfg *config.Config) secrets.Set {
	var names []string
	for _, entry := range h.Environ {
		if name, _, _ := strings.Cut(entry, "="); secrets.IsSecretName(name) {
			names = append(names, name)
		}
	}
	return h.Keys(cfg, names...)
}
