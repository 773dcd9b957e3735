package subject

import (
	"maps"
	"regexp"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
)

// Shorter values are words such as "true" or "dummy", and hiding them would garble other text.
const (
	shortestKey  = 6
	shortestKept = 8
)

var secretName = regexp.MustCompile(`(?i)(^|_)(TOKEN|SECRET|PASSWORD|PAT)(_|$)|(^|_)(API)?KEY$|_KEY_ID$`)

// IsSecretName reports whether a variable is named as credentials usually are.
func IsSecretName(name string) bool { return secretName.MatchString(name) }

// Keys returns the provider keys and GitHub tokens that the caller holds, by name.
func (h Host) Keys(cfg *config.Config, shortest int) Vars {
	return h.valuesOf(append(cfg.KeyNames(), "GITHUB_TOKEN", "GH_TOKEN", "INPUT_TOKEN"), shortest)
}

// Secrets returns the values that no trial or error may hold, by name: the keys, and what keep_env passes on.
func (h Host) Secrets(cfg *config.Config) Vars {
	secrets := h.valuesOf(cfg.KeepEnv, shortestKept)
	maps.Copy(secrets, h.Keys(cfg, shortestKey))
	return secrets
}

func (h Host) valuesOf(names []string, shortest int) Vars {
	values := Vars{}
	for _, name := range names {
		// A pasted secret often ends in a newline.
		if value := strings.TrimSpace(h.Getenv(name)); len(value) >= shortest {
			values[name] = value
		}
	}
	return values
}
