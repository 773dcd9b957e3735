package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Checkout writes a commit's files to dir, as a repository of its own that
// borrows our objects. Builds that ask git for a version then work, and unlike
// a worktree it leaves no trace in ours and holds none of our credentials.
func (r *Repo) Checkout(ctx context.Context, sha, dir string) error {
	gitDir := filepath.Join(dir, ".git")
	if err := r.initBorrower(ctx, sha, gitDir); err != nil {
		return err
	}
	// LFS files start as pointers, since whether to download them is decided for each.
	err := r.writeInto(ctx, dir, []string{"GIT_LFS_SKIP_SMUDGE=1"}, "read-tree", "--reset", "-u", "--no-recurse-submodules", sha)
	if err != nil {
		return err
	}
	if err := r.fillLFSFiles(ctx, dir); err != nil {
		return err
	}
	return r.checkoutSubmodules(ctx, sha, dir)
}

// writeInto runs a command of our repository on a checkout's files and index.
// Ours does the reading, since only it can fetch what a partial clone or LFS lacks.
func (r *Repo) writeInto(ctx context.Context, dir string, env []string, args ...string) error {
	env = append(env, "GIT_INDEX_FILE="+filepath.Join(dir, ".git", "index"), "GIT_WORK_TREE="+dir)
	settings := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"}
	return r.withEitherCredentials(func(repo *Repo) error {
		return Retry(ctx, func() error {
			_, err := repo.git(ctx, env, append(settings, args...)...)
			return err
		})
	})
}

func (r *Repo) initBorrower(ctx context.Context, sha, gitDir string) error {
	facts, err := r.Git(ctx, nil, "rev-parse", "--show-object-format", "--path-format=absolute",
		"--git-path", "objects", "--git-path", "shallow")
	if err != nil {
		return err
	}
	format, paths, _ := strings.Cut(facts, "\n")
	objects, shallowPath, _ := strings.Cut(paths, "\n")
	_, err = run(ctx, r.Root, []string{"GIT_DEFAULT_REF_FORMAT=files"}, "init", "--quiet", "--template=",
		"--object-format="+format, filepath.Dir(gitDir))
	if err != nil {
		return err
	}
	tags, err := r.git(ctx, nil, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
	if err != nil {
		return err
	}
	files := map[string][]byte{
		"objects/info/alternates": []byte(objects + "\n"), "HEAD": []byte(sha + "\n"), "packed-refs": tags,
	}
	if shallow, err := os.ReadFile(shallowPath); err == nil {
		files["shallow"] = shallow
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(gitDir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
