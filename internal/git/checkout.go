package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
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
	// Our repository does the reading, since only it can fetch what a partial clone or LFS lacks.
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(gitDir, "index"), "GIT_WORK_TREE=" + dir}
	if _, err := r.Git(ctx, env, "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false",
		"read-tree", "--reset", "-u", "--no-recurse-submodules", sha); err != nil {
		return err
	}
	return r.checkoutSubmodules(ctx, sha, dir)
}

func (r *Repo) initBorrower(ctx context.Context, sha, gitDir string) error {
	facts, err := r.Git(ctx, nil, "rev-parse", "--show-object-format", "--path-format=absolute",
		"--git-path", "objects", "--git-path", "shallow")
	if err != nil {
		return err
	}
	format, paths, _ := strings.Cut(facts, "\n")
	objects, shallowPath, _ := strings.Cut(paths, "\n")
	_, err = r.Git(ctx, []string{"GIT_DEFAULT_REF_FORMAT=files"}, "init", "--quiet", "--template=",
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

// checkoutSubmodules fills the submodules that the user has initialised. Others stay empty, as in their tree.
func (r *Repo) checkoutSubmodules(ctx context.Context, sha, dir string) error {
	if _, err := os.Lstat(filepath.Join(dir, ".gitmodules")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	listing, err := r.Git(ctx, nil, "ls-tree", "-r", "-z", sha)
	if err != nil {
		return err
	}
	for _, entry := range splitNUL(listing) {
		link, ok := strings.CutPrefix(entry, "160000 commit ")
		if !ok {
			continue
		}
		commit, path, _ := strings.Cut(link, "\t")
		submodule := &Repo{Root: filepath.Join(r.Root, path)}
		if _, err := os.Stat(filepath.Join(submodule.Root, ".git")); err != nil {
			continue
		}
		if err := submodule.Checkout(ctx, commit, filepath.Join(dir, path)); err != nil {
			return fmt.Errorf("submodule %s at %.12s (fetch it first): %w", path, commit, err)
		}
	}
	return nil
}
