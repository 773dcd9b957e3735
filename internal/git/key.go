package git

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// PrivateKey returns random bytes that this clone keeps and no other has. It makes them on first use.
func (r *Repo) PrivateKey(ctx context.Context) ([]byte, error) {
	dir, err := r.Git(ctx, nil, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "benchbot-key")
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key = []byte(rand.Text())
		err = os.WriteFile(path, key, 0o600)
	}
	return key, err
}
