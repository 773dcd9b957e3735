package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	modulesFile = ".gitmodules"
	gitlinkMode = "160000"
)

// Submodule is a commit of another repository, at a path of this one.
type Submodule struct {
	Path, Commit string
}

// Submodules lists those of a commit.
func (r *Repo) Submodules(ctx context.Context, sha string) ([]Submodule, error) {
	listing, err := r.Git(ctx, nil, "ls-tree", "-r", "-z", sha)
	return gitlinks(listing, gitlinkMode+" commit "), err
}

func (r *Repo) indexedSubmodules(ctx context.Context, env []string) ([]Submodule, error) {
	listing, err := r.Git(ctx, env, "ls-files", "--stage", "-z")
	return gitlinks(listing, gitlinkMode+" "), err
}

// gitlinks picks the entries of a listing that start with prefix, which the commit's id follows.
func gitlinks(listing, prefix string) []Submodule {
	var submodules []Submodule
	for _, entry := range splitNUL(listing) {
		if rest, ok := strings.CutPrefix(entry, prefix); ok {
			fields, path, _ := strings.Cut(rest, "\t")
			submodules = append(submodules, Submodule{Path: path, Commit: strings.Fields(fields)[0]})
		}
	}
	return submodules
}

// submoduleAt returns the user's copy of a submodule, or nil if they have not initialised one there.
func (r *Repo) submoduleAt(path string) *Repo {
	root := filepath.Join(r.Root, path)
	if path == "" || !filepath.IsLocal(path) || !isRepository(root) {
		return nil
	}
	return &Repo{Root: root, Credentials: r.Credentials}
}

// declaration is a section of .gitmodules.
type declaration struct {
	path, url string
}

// declarations reads a folder's .gitmodules, by the submodules' names.
func declarations(ctx context.Context, dir string) map[string]declaration {
	listing, _ := run(ctx, dir, nil, "config", "-z", "--file", modulesFile, "--get-regexp", `^submodule\..*\.(path|url)$`)
	byName := map[string]declaration{}
	for _, entry := range splitNUL(string(listing)) {
		key, value, _ := strings.Cut(entry, "\n")
		name := key[:strings.LastIndex(key, ".")]
		declared := byName[name]
		if strings.HasSuffix(key, ".path") {
			declared.path = value
		} else {
			declared.url = value
		}
		byName[name] = declared
	}
	return byName
}

// checkoutSubmodules fills the submodules that the user's tree has, or would have at that commit.
// Those that the user has left empty stay so.
func (r *Repo) checkoutSubmodules(ctx context.Context, sha, dir string) error {
	if _, err := os.Lstat(filepath.Join(dir, modulesFile)); err != nil {
		return nil
	}
	wanted, wantedErr := r.Submodules(ctx, sha)
	own, ownErr := r.indexedSubmodules(ctx, nil)
	if err := errors.Join(wantedErr, ownErr); err != nil {
		return err
	}
	leavesSomeEmpty := slices.ContainsFunc(own, func(s Submodule) bool { return r.submoduleAt(s.Path) == nil })
	declared, ownDeclared := declarations(ctx, dir), declarations(ctx, r.Root)
	for _, submodule := range wanted {
		source, url := r.submoduleAt(submodule.Path), ""
		for name, declaration := range declared {
			if declaration.path == submodule.Path {
				// A submodule keeps its name when it is renamed.
				source = cmp.Or(source, r.submoduleAt(ownDeclared[name].path))
				url = resolveURL(r.originURL(ctx), declaration.url)
			}
		}
		target := filepath.Join(dir, submodule.Path)
		switch {
		case source != nil:
			err := source.fetchSubmoduleCommit(ctx, submodule.Commit, url)
			if err == nil {
				err = source.Checkout(ctx, submodule.Commit, target)
			}
			if err != nil {
				return fmt.Errorf("submodule %s at %.12s: %w", submodule.Path, submodule.Commit, err)
			}
		case !leavesSomeEmpty && url != "":
			r.cloneSubmodule(ctx, submodule.Commit, url, target)
		}
	}
	return nil
}

// Git's own rule for addresses from .gitmodules, which keeps a commit from naming a local path or a helper program.
var notFromUser = []string{"GIT_PROTOCOL_FROM_USER=0"}

// fetchSubmoduleCommit gets a commit that our copy lacks: from its origin, or else from where the superproject says.
func (r *Repo) fetchSubmoduleCommit(ctx context.Context, sha, url string) error {
	if r.has(ctx, sha) {
		return nil
	}
	err := r.withEitherCredentials(func(repo *Repo) error {
		err := repo.fetch(ctx, nil, "origin", "--depth=1", sha)
		if err != nil && url != "" && repo.fetch(ctx, notFromUser, url, "--depth=1", sha) == nil {
			return nil
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("the commit is not here and could not be fetched; push it, or fetch it in the submodule: %w", err)
	}
	return nil
}

// cloneSubmodule fills a submodule that the user's tree does not know, as one that a pull request adds or removes.
// The user never asked for it and the build may not need it, so it stays empty if it cannot be fetched.
func (r *Repo) cloneSubmodule(ctx context.Context, sha, url, target string) {
	clone := &Repo{Root: target, Credentials: r.Credentials}
	_, err := run(ctx, target, nil, "init", "--quiet", "--template=")
	if err == nil {
		_, err = clone.git(ctx, notFromUser, "fetch", "--quiet", "--no-tags", "--depth=1", "--", url, sha)
	}
	if err == nil {
		_, err = clone.git(ctx, []string{"GIT_LFS_SKIP_SMUDGE=1"}, "checkout", "--quiet", "--detach", sha)
	}
	if err != nil {
		_ = os.RemoveAll(filepath.Join(target, ".git"))
	}
}

// resolveURL takes an address such as ../library.git from that of the superproject.
func resolveURL(origin, url string) string {
	if !strings.HasPrefix(url, "./") && !strings.HasPrefix(url, "../") {
		return url
	}
	if origin == "" {
		return ""
	}
	origin = strings.TrimSuffix(origin, "/")
	for part := range strings.SplitSeq(url, "/") {
		switch part {
		case ".":
		case "..":
			origin = origin[:max(0, strings.LastIndexAny(origin, "/:"))]
		default:
			origin += "/" + part
		}
	}
	return origin
}
