package app

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"

	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/subject"
)

// workspaceDigests identifies the files that the config's own cases start from, for result.Run.Inputs.
func workspaceDigests(ctx context.Context, repo *git.Repo, configRev string, cfg *config.Config) map[string]string {
	digests := map[string]string{}
	for _, folder := range cfg.Workspaces() {
		digests[archive.WorkspaceInput+folder] = cmp.Or(repo.ObjectAt(ctx, configRev, folder), "absent")
	}
	return digests
}

// variableDigests identifies the values that keep_env passes on, for result.Run.Inputs. They may be
// secrets, so the digests are made with a key that stays in the clone, and no guess can be tried against them.
func variableDigests(ctx context.Context, repo *git.Repo, host subject.Host, cfg *config.Config) (map[string]string, error) {
	digests := map[string]string{}
	if len(cfg.KeepEnv) == 0 {
		return digests, nil
	}
	key, err := repo.PrivateKey(ctx)
	if err != nil {
		return nil, err
	}
	digestOf := func(text string) string {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(text))
		return hex.EncodeToString(mac.Sum(nil)[:8])
	}
	for _, name := range cfg.KeepEnv {
		digests[archive.VariableInput+name] = digestOf("") + archive.KeySeparator + digestOf(name+"="+host.Getenv(name))
	}
	return digests, nil
}
