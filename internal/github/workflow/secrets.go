package workflow

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
)

// A shorter value is a placeholder, such as "none", and hiding it would garble the results.
const shortestSecret = 8

func (j *job) hide(secret string) {
	if secret = strings.TrimSpace(secret); len(secret) >= shortestSecret {
		quoted := encode(secret)
		forms := slices.Compact([]string{secret, quoted[1 : len(quoted)-1]})
		j.secrets = append(j.secrets, forms...)
		j.log.Mask(forms...)
	}
}

// hideKeysOf covers what a subject may be given through keep_env, or may find, and then print.
func (j *job) hideKeysOf(cfg *config.Config) {
	names := append(cfg.KeyNames(), "GITHUB_TOKEN", "GH_TOKEN")
	for _, name := range cfg.KeepEnv {
		if subject.IsSecretName(name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		j.hide(j.console.Host.Getenv(name))
	}
}

func (j *job) redact(text string) string {
	for _, secret := range j.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// scrub removes the secrets from a run's files. The runner masks logs, but not artifacts or comments.
func (j *job) scrub(outcome app.Outcome) (app.Outcome, error) {
	err := filepath.WalkDir(outcome.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() {
			return os.Remove(path) // an upload would follow a link
		}
		data, err := os.ReadFile(path)
		if err != nil || !slices.ContainsFunc(j.secrets, func(secret string) bool { return bytes.Contains(data, []byte(secret)) }) {
			return err
		}
		return os.WriteFile(path, []byte(j.redact(string(data))), 0o644)
	})
	if err != nil {
		return app.Outcome{}, err
	}
	outcome.Report, err = archive.ReadReport(outcome.Dir)
	return outcome, err
}
