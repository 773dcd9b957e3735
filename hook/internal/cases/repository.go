package cases

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"fmt"
	"path/filepath"
	"sync"
)

// The branches of every repository. Many guards protect only the first.
const (
	MainBranch = "main"
	WorkBranch = "retry-uploads"
)

// firstCommit returns the id and the stored bytes of a commit with no files. Git knows the empty tree by heart.
var firstCommit = sync.OnceValues(func() (id, stored string) {
	const person = "Dev <dev@example.invalid> 1773480600 +0000"
	const body = "tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\nauthor " + person + "\ncommitter " + person + "\n\nStart\n"
	object := fmt.Appendf(nil, "commit %d\x00%s", len(body), body)
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	_, _ = writer.Write(object) // a buffer does not fail
	_ = writer.Close()
	return fmt.Sprintf("%x", sha1.Sum(object)), compressed.String()
})

func headOn(branch string) string { return "ref: refs/heads/" + branch + "\n" }

// Repository returns the files that make a folder a git repository on that branch, with one commit and a remote.
func Repository(folder, branch string) map[string]string {
	id, stored := firstCommit()
	remote := "https://git.invalid/" + filepath.Base(filepath.Dir(folder)) + "/" + filepath.Base(folder) + ".git"
	git := folder + "/.git/"
	return map[string]string{
		git + "HEAD":                             headOn(branch),
		git + "config":                           fmt.Sprintf("[core]\n\trepositoryformatversion = 0\n[remote \"origin\"]\n\turl = %q\n", remote),
		git + "objects/" + id[:2] + "/" + id[2:]: stored,
		git + "refs/heads/" + MainBranch:         id + "\n",
		git + "refs/heads/" + WorkBranch:         id + "\n",
	}
}

// Worktree returns the files that make a folder a linked worktree of the repository, on that branch.
func Worktree(repository, folder, branch string) map[string]string {
	own := repository + "/.git/worktrees/" + filepath.Base(folder)
	return map[string]string{
		folder + "/.git":   "gitdir: " + own + "\n",
		own + "/HEAD":      headOn(branch),
		own + "/commondir": "../..\n",
		own + "/gitdir":    folder + "/.git\n",
	}
}
