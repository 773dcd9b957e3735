// Package git finds commits and checks them out, with the git program.
//
// It leaves the user's tree, index, stash and refs as it found them. Building
// a checkout is package build's job.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Repo is a git repository with a working tree. Whoever sets Root trusts it, whichever user owns it.
type Repo struct {
	Root string
	// Credentials are variables with which git can fetch what a partial clone, LFS or a submodule lacks.
	Credentials []string
}

// Access is what a CI job adds to git's own settings. The zero value adds nothing.
type Access struct {
	// Trusted is a repository's root that may belong to another user, as a container job's workspace does.
	Trusted     string
	Credentials []string
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) { return Access{}.Open(ctx, dir) }

// Open finds the repository that holds dir.
func (a Access) Open(ctx context.Context, dir string) (*Repo, error) {
	root, err := run(ctx, dir, nil, "rev-parse", "--show-toplevel")
	if err != nil && a.trusts(dir) {
		root, err = (&Repo{Root: a.Trusted}).git(ctx, nil, "rev-parse", "--show-toplevel")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not in a usable git repository: %w", dir, err)
	}
	return &Repo{Root: strings.TrimRight(string(root), "\n"), Credentials: a.Credentials}, nil
}

// trusts reports whether the nearest repository at or above dir is the trusted one.
func (a Access) trusts(dir string) bool {
	for dir != filepath.Dir(dir) && !isRepository(dir) {
		dir = filepath.Dir(dir)
	}
	return a.Trusted != "" && dir == filepath.Clean(a.Trusted)
}

func isRepository(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// Git runs git in the repository and returns its output without the final newline.
func (r *Repo) Git(ctx context.Context, extraEnv []string, args ...string) (string, error) {
	output, err := r.git(ctx, extraEnv, args...)
	return strings.TrimRight(string(output), "\n"), err
}

// A git hook that calls us sets these, and they would point every command at its repository.
var locationVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

// IsLocationVariable reports whether the variable would point git away from its working directory.
func IsLocationVariable(name string) bool { return slices.Contains(locationVariables, name) }

// git names the repository outright. Git then does not check its owner, and
// unlike safe.directory this needs no config file in any version.
func (r *Repo) git(ctx context.Context, extraEnv []string, args ...string) ([]byte, error) {
	var location []string
	if root, err := filepath.Abs(r.Root); err == nil && isRepository(root) {
		location = []string{"GIT_DIR=" + filepath.Join(root, ".git"), "GIT_WORK_TREE=" + root}
	}
	return run(ctx, r.Root, slices.Concat(location, r.Credentials, extraEnv), args...)
}

// withEitherCredentials tries ours, and then the checkout's own, which may reach repositories that ours cannot.
func (r *Repo) withEitherCredentials(work func(*Repo) error) error {
	err := work(r)
	if err != nil && len(r.Credentials) > 0 && work(&Repo{Root: r.Root}) == nil {
		return nil
	}
	return err
}

func run(ctx context.Context, dir string, extraEnv []string, args ...string) ([]byte, error) {
	// Housekeeping would go on in the background, with our token in its environment, while the code under test runs.
	settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return IsLocationVariable(name)
	})
	cmd.Env = append(append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"), extraEnv...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return output, fmt.Errorf("git %s: %s (%w)", subcommand(args), strings.TrimSpace(stderr.String()), err)
	}
	return output, nil
}

// subcommand skips git's own options, whose values may be credentials.
func subcommand(args []string) string {
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// Resolve returns the id of the commit that ref names.
func (r *Repo) Resolve(ctx context.Context, ref string) (string, error) {
	sha, err := r.Git(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err == nil {
		return sha, nil
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if ref == "HEAD" {
		return "", errors.New("the repository has no commit yet; commit something to compare with")
	}
	if _, err := r.Git(ctx, nil, "rev-parse", "--verify", "--quiet", "refs/remotes/origin/"+ref); err == nil {
		return "", fmt.Errorf("unknown ref %q; did you mean %q?", ref, "origin/"+ref)
	}
	return "", fmt.Errorf("unknown ref %q: no branch, tag or commit of %s has that name; fetch it first", ref, r.Root)
}

// has reports whether a commit is here already. A partial clone would fetch it, with all its history, to answer.
func (r *Repo) has(ctx context.Context, sha string) bool {
	_, err := r.git(ctx, []string{"GIT_NO_LAZY_FETCH=1"}, "rev-parse", "--verify", "--quiet", "--end-of-options", sha+"^{commit}")
	return err == nil
}

func (r *Repo) isShallow(ctx context.Context) bool {
	answer, _ := r.Git(ctx, nil, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// DefaultBranch names the branch that pull requests most likely target.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	candidates := []string{"main", "master", "origin/main", "origin/master", "trunk", "develop"}
	if remote, err := r.Git(ctx, nil, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"); err == nil {
		candidates = append([]string{remote}, candidates...)
	}
	for _, branch := range candidates {
		if _, err := r.Resolve(ctx, branch); err == nil {
			return branch, nil
		}
	}
	return "", fmt.Errorf("found no default branch (tried %s); name one with --base", strings.Join(candidates, ", "))
}

// MergeBase returns the commit at which the two histories part.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	sha, err := r.Git(ctx, nil, "merge-base", "--end-of-options", a, b)
	if err == nil {
		return sha, nil
	}
	if r.isShallow(ctx) {
		return "", fmt.Errorf("%.12s and %.12s have no merge base in this shallow clone; run git fetch --unshallow", a, b)
	}
	return "", fmt.Errorf("%.12s and %.12s have no merge base: their histories are unrelated; --no-merge-base compares them as they are", a, b)
}

// ReadFile returns a file as it is in a commit. The error wraps fs.ErrNotExist when the commit lacks it.
func (r *Repo) ReadFile(ctx context.Context, sha, path string) ([]byte, error) {
	listed, err := r.Git(ctx, nil, "ls-tree", "--full-tree", sha, "--", path)
	if err != nil {
		return nil, err
	}
	if listed == "" {
		return nil, fmt.Errorf("%s in commit %.12s: %w", path, sha, fs.ErrNotExist)
	}
	return r.git(ctx, nil, "cat-file", "blob", strings.Fields(listed)[2])
}

// ObjectAt returns the id of a commit's file or folder, or "" when it has none.
func (r *Repo) ObjectAt(ctx context.Context, sha, name string) string {
	name = path.Clean(name)
	if name == "." {
		name = ""
	}
	id, err := r.Git(ctx, nil, "rev-parse", "--verify", "--quiet", sha+":"+name)
	if err == nil || name == "" {
		return id
	}
	// A submodule's commit stands for everything in it.
	submodules, _ := r.Submodules(ctx, sha)
	for _, submodule := range submodules {
		if strings.HasPrefix(name, submodule.Path+"/") {
			return submodule.Commit
		}
	}
	return ""
}

// ChangedFiles lists the paths that differ between two commits. A rename gives both its paths.
func (r *Repo) ChangedFiles(ctx context.Context, from, to string) ([]string, error) {
	output, err := r.Git(ctx, nil, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", from, to)
	return splitNUL(output), err
}

func splitNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
