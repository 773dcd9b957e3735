package subject

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/secrets"
)

var tokenNames = []string{"GITHUB_TOKEN", "GH_TOKEN", "INPUT_TOKEN"}

// Keys returns the provider keys and GitHub tokens that the caller holds.
func (h Host) Keys(cfg *config.Config) secrets.Set {
	return secrets.New(h.values(cfg.KeyNames(), tokenNames))
}

// TrialSecrets returns what no trial may hold: the keys, and what keep_env passes on.
func (h Host) TrialSecrets(cfg *config.Config) secrets.Set { return secrets.New(h.trialValues(cfg)) }

func (h Host) trialValues(cfg *config.Config) map[string]string {
	return h.values(cfg.KeyNames(), tokenNames, cfg.KeepEnv)
}

func (h Host) values(names ...[]string) map[string]string {
	values := map[string]string{}
	for _, name := range slices.Concat(names...) {
		values[name] = h.Getenv(name)
	}
	return values
}

// Withheld returns the values that a build gets under no name, unless keep_env says so:
// the keys, and every variable that is named like a secret.
func (h Host) Withheld(cfg *config.Config) secrets.Set {
	values := h.values(cfg.KeyNames(), tokenNames)
	for _, entry := range h.Environ {
		if name, value, _ := strings.Cut(entry, "="); secrets.IsSecretName(name) {
			values[name] = value
		}
	}
	return secrets.New(values).WithoutShortWords()
}

// LogSecrets returns what no log may hold. A build sees more than a subject does, such as a proxy's address with its password.
func (h Host) LogSecrets(cfg *config.Config) secrets.Set {
	all := map[string]string{}
	for _, entry := range h.Environ {
		name, value, _ := strings.Cut(entry, "=")
		all[name] = value
	}
	return h.TrialSecrets(cfg).With(h.Withheld(cfg)).With(secrets.Passwords(all))
}

// lastHidden spares building the same set for each of a run's thousands of starts.
var lastHidden struct {
	sync.Mutex
	values map[string]string
	set    secrets.Set
}

// OutputSecrets returns those of TrialSecrets that are hidden in what a subject prints or writes, as it is read.
// A value that the config spells out, such as a region, waits until the trial is stored, since a check may look for it.
func (h Host) OutputSecrets(cfg *config.Config) secrets.Set {
	values := h.trialValues(cfg)
	if len(cfg.KeepEnv) > 0 {
		written, _ := json.Marshal(cfg) // if it fails, all are hidden
		maps.DeleteFunc(values, func(_, value string) bool { return strings.Contains(string(written), value) })
	}
	lastHidden.Lock()
	defer lastHidden.Unlock()
	if !maps.Equal(values, lastHidden.values) {
		lastHidden.values, lastHidden.set = values, secrets.New(values).Distinct()
	}
	return lastHidden.set
}
