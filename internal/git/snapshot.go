package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Identity makes the bot the author and committer. With a fixed date, one tree gets one commit id; "" is now.
func Identity(date string) (env []string) {
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		env = append(env, role+"_NAME=benchbot", role+"_EMAIL=benchbot@example.com", role+"_DATE="+date)
	}
	return env
}

// Scope narrows a snapshot. Elsewhere the snapshot is as HEAD is.
type Scope struct {
	// Only lists paths from the root. Without any, the whole tree counts.
	Only []string
	// Except lists absolute paths.
	Except []string
}

// Snapshot returns a commit of the working tree and its submodules: uncommitted and untracked
// files included, ignored ones not. It is HEAD when nothing has changed, and otherwise on no ref.
func (r *Repo) Snapshot(ctx context.Context, scope Scope) (string, error) {
	head, _ := r.Resolve(ctx, "HEAD") // empty before the first commit
	tree, err := r.writeWorkingTree(ctx, head, scope)
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Working tree", tree}
	if head != "" {
		if headTree, err := r.Git(ctx, nil, "rev-parse", head+"^{tree}"); err != nil || headTree == tree {
			return head, err
		}
		args = append(args, "-p", head)
	}
	return r.Git(ctx, Identity("2000-01-01T00:00:00Z"), args...) // fixed, so that a resumed run knows its head
}

func (r *Repo) writeWorkingTree(ctx context.Context, head string, scope Scope) (string, error) {
	scratch, err := os.MkdirTemp("", "benchbot-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index, err := filepath.Abs(filepath.Join(scratch, "index"))
	if err != nil {
		return "", err
	}
	if err := r.copyIndex(ctx, index); err != nil {
		return "", err
	}
	env := []string{"GIT_INDEX_FILE=" + index}
	sparse := r.isSparse(ctx)
	if err := r.watchAllFiles(ctx, env, sparse); err != nil {
		return "", err
	}
	if err := r.addFiles(ctx, env, scope.Only, sparse); err != nil {
		return "", fmt.Errorf("cannot read the working tree; mend the file below, or name a commit with --head: %w", err)
	}
	if err := r.addSubmodules(ctx, env, scope); err != nil {
		return "", err
	}
	for _, path := range scope.Except {
		relative, err := filepath.Rel(r.Root, path)
		if err != nil || head == "" || relative == "." || !filepath.IsLocal(relative) {
			continue
		}
		if _, err := r.Git(ctx, env, "reset", "--quiet", head, "--", ":(literal)"+relative); err != nil {
			return "", err
		}
	}
	return r.Git(ctx, env, "write-tree")
}

func (r *Repo) isSparse(ctx context.Context) bool {
	sparse, _ := r.Git(ctx, nil, "config", "--type=bool", "core.sparseCheckout")
	return sparse == "true"
}

// watchAllFiles clears the marks assume-unchanged and skip-worktree in our copy of the index, since git would
// not look at such a file. The files that a sparse checkout leaves out keep theirs, or they would count as deleted.
func (r *Repo) watchAllFiles(ctx context.Context, env []string, sparse bool) error {
	listing, err := r.Git(ctx, env, "ls-files", "-v", "-z")
	if err != nil {
		return err
	}
	var marked []string
	for _, entry := range splitNUL(listing) {
		tag, path, _ := strings.Cut(entry, " ")
		skipped := tag == "S" || tag == "s"
		if !skipped && tag != "h" {
			continue
		}
		if _, err := os.Lstat(filepath.Join(r.Root, path)); err == nil || !skipped || !sparse {
			marked = append(marked, path)
		}
	}
	const pathsPerCommand = 500
	for paths := range slices.Chunk(marked, pathsPerCommand) {
		for _, option := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
			args := []string{"-c", "core.splitIndex=false", "update-index", option, "--"}
			if _, err := r.Git(ctx, env, append(args, paths...)...); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Repo) addFiles(ctx context.Context, env, only []string, sparse bool) error {
	var pathspecs []string
	for _, path := range only {
		// Git refuses a path that matches no file. The suite has better words for that.
		if found, _ := r.Git(ctx, env, "ls-files", "--cached", "--others", "--exclude-standard", "--", ":(literal)"+path); found != "" {
			pathspecs = append(pathspecs, ":(literal)"+path)
		}
	}
	if len(only) == 0 {
		pathspecs = []string{"."}
	} else if len(pathspecs) == 0 {
		return nil
	}
	untracked, err := r.Git(ctx, env, append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--"}, pathspecs...)...)
	if err != nil {
		return err
	}
	for _, path := range r.unfitToCommit(ctx, splitNUL(untracked)) {
		pathspecs = append(pathspecs, ":(exclude,literal)"+path)
	}
	args := []string{"-c", "core.splitIndex=false", "add", "--all"}
	if sparse {
		args = append(args, "--sparse") // or a new file outside the sparse folders is an error
	}
	_, err = r.Git(ctx, env, slices.Concat(args, []string{"--"}, pathspecs)...)
	return err
}

var scratchFolder = lazy.Pattern(`^benchbot-(\w+-)?\d+/`)

// unfitToCommit picks the untracked paths that no commit could hold: a file that we may not read,
// a nested repository with no commit, and our own scratch folders when TMPDIR is in the tree.
func (r *Repo) unfitToCommit(ctx context.Context, untracked []string) []string {
	temp, _ := filepath.Abs(os.TempDir())
	temp, _ = filepath.EvalSymlinks(temp)
	var unfit []string
	for _, path := range untracked {
		full := filepath.Join(r.Root, path)
		scratch := scratchFolder().FindString(strings.TrimPrefix(full, temp+"/"))
		switch {
		case scratch != "" && isWithin(temp, r.Root):
			folder, _ := filepath.Rel(r.Root, filepath.Join(temp, scratch))
			unfit = append(unfit, folder)
		case strings.HasSuffix(path, "/"): // which is how git lists a repository
			if !(&Repo{Root: full}).has(ctx, "HEAD") {
				unfit = append(unfit, strings.TrimSuffix(path, "/"))
			}
		case isUnreadable(full):
			unfit = append(unfit, path)
		}
	}
	return slices.Compact(unfit)
}

func isUnreadable(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

// addSubmodules points each submodule at a snapshot of its own, since git records only its HEAD.
func (r *Repo) addSubmodules(ctx context.Context, env []string, scope Scope) error {
	if _, err := os.Lstat(filepath.Join(r.Root, modulesFile)); err != nil {
		return nil
	}
	submodules, err := r.indexedSubmodules(ctx, env)
	if err != nil {
		return err
	}
	for _, submodule := range submodules {
		repo := r.submoduleAt(submodule.Path)
		overlaps := func(path string) bool {
			return isWithin(path, submodule.Path) || isWithin(submodule.Path, path)
		}
		if repo == nil || (len(scope.Only) > 0 && !slices.ContainsFunc(scope.Only, overlaps)) {
			continue
		}
		commit, err := repo.Snapshot(ctx, Scope{Except: scope.Except})
		if err != nil {
			return fmt.Errorf("submodule %s: %w", submodule.Path, err)
		}
		_, err = r.Git(ctx, env, "-c", "core.splitIndex=false", "update-index", "--cacheinfo", gitlinkMode+","+commit+","+submodule.Path)
		if err != nil {
			return err
		}
	}
	return nil
}

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// copyIndex starts from the user's index, which knows of force-added files and spares hashing the rest.
func (r *Repo) copyIndex(ctx context.Context, to string) error {
	from, err := r.Git(ctx, nil, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return err
	}
	info, err := os.Stat(from)
	if os.IsNotExist(err) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	// Git rereads files as new as the index. A fresh time would hide an edit made in the same second.
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
