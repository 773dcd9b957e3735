package git_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func checkedOut(t *testing.T, repo *git.Repo, sha string) *git.Repo {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "side")
	if err := repo.Checkout(t.Context(), sha, dir); err != nil {
		t.Fatal(err)
	}
	return &git.Repo{Root: dir}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	for path, text := range want {
		if data, _ := os.ReadFile(filepath.Join(dir, path)); string(data) != text {
			t.Errorf("%s holds %q, want %q", path, data, text)
		}
	}
}

func TestSnapshotHoldsUncommittedWorkAndLeavesTheRepositoryAlone(t *testing.T) {
	user := testbot.NewRepo(t)
	user.Write(".gitignore", "ignored\n")
	user.Write("edited", "old")
	user.Write("deleted", "old")
	head := user.Commit("first")
	repo := &git.Repo{Root: user.Dir}
	if clean, err := repo.Snapshot(t.Context(), git.Scope{}); err != nil || clean != head {
		t.Fatalf("a clean tree gave %s, %v; want HEAD", clean, err)
	}

	user.Write("edited", "staged")
	user.Git("add", "edited")
	for _, path := range []string{"edited", "untracked", "ignored", "out/metrics.json"} {
		user.Write(path, "new")
	}
	if err := os.Remove(filepath.Join(user.Dir, "deleted")); err != nil {
		t.Fatal(err)
	}
	state := func() string {
		return user.Git("status", "--porcelain=v2") + user.Git("for-each-ref") + user.Git("worktree", "list") + user.Git("reflog")
	}
	before := state()

	scope := git.Scope{Except: []string{filepath.Join(user.Dir, "out"), filepath.Join(user.Dir, "absent")}}
	sha, err := repo.Snapshot(t.Context(), scope)
	if err != nil {
		t.Fatal(err)
	}
	wantFiles(t, checkedOut(t, repo, sha).Root,
		map[string]string{"edited": "new", "untracked": "new", "ignored": "", "deleted": "", "out/metrics.json": ""})
	if again, _ := repo.Snapshot(t.Context(), scope); again != sha {
		t.Errorf("one tree gave two ids: %s and %s", sha, again)
	}
	if after := state(); after != before {
		t.Errorf("the repository changed from\n%s\nto\n%s", before, after)
	}
}

func TestCheckoutKnowsItsVersionAndHasItsSubmodules(t *testing.T) {
	library := testbot.NewRepo(t)
	library.Write("lib.txt", "v1")
	library.Commit("library")
	user := testbot.NewRepo(t)
	user.Git("-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "vendor/lib")
	sha := user.Commit("first")
	user.Git("tag", "v1.2.3")
	user.Write("later", "x")
	user.Commit("second")

	side := checkedOut(t, &git.Repo{Root: user.Dir}, sha)
	wantFiles(t, side.Root, map[string]string{"vendor/lib/lib.txt": "v1", "later": ""})
	if version, err := side.Git(t.Context(), nil, "describe", "--tags", "--dirty"); version != "v1.2.3" {
		t.Errorf("git describe gave %q, %v", version, err)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	user := testbot.NewRepo(t)
	first := user.Commit("first")
	user.Git("update-ref", "refs/remotes/origin/release", first)
	user.Git("checkout", "--quiet", "--orphan", "other")
	other := user.Commit("unrelated")
	repo := &git.Repo{Root: user.Dir}

	_, unknown := repo.Resolve(t.Context(), "--all")
	_, remoteOnly := repo.Resolve(t.Context(), "release")
	_, unrelated := repo.MergeBase(t.Context(), first, other)
	for want, err := range map[string]error{`unknown ref "--all"`: unknown, `"origin/release"`: remoteOnly, "unrelated": unrelated} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
	if _, err := repo.ReadFile(t.Context(), first, "absent.yml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}
