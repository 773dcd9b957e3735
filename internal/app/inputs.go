package app

import (
	"cmp"
	"context"
	"crypto/pbkdf2"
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

// variableDigests identifies the values that keep_env passes on, for result.Run.Inputs.
// They may be secrets, so the digest is slow to compute and too short to single out a long one.
func variableDigests(host subject.Host, cfg *config.Config) map[string]string {
	const rounds, bytes = 100_000, 4
	digests := map[string]string{}
	for _, name := range cfg.KeepEnv {
		digest, _ := pbkdf2.Key(sha256.New, host.Getenv(name), []byte("benchbot "+name), rounds, bytes) // these sizes are valid
		digests[archive.VariableInput+name] = hex.EncodeToString(digest)
	}
	return digests
}
