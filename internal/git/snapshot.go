package git

import (
	"context"
	"os"
	"path/filepath"
)

// Identity makes the bot the author and committer. With a fixed date, one tree gets one commit id; "" is now.
func Identity(date string) (env []string) {
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		env = append(env, role+"_NAME=benchbot", role+"_EMAIL=benchbot@example.com", role+"_DATE="+date)
	}
	return env
}

// Snapshot returns a commit of the working tree: uncommitted and untracked
// files included, ignored ones not. It is HEAD when nothing has changed, and
// otherwise on no ref. Changes under the absolute paths in except are left out.
func (r *Repo) Snapshot(ctx context.Context, except ...string) (string, error) {
	head, _ := r.Resolve(ctx, "HEAD") // empty before the first commit
	tree, err := r.writeWorkingTree(ctx, head, except)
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

func (r *Repo) writeWorkingTree(ctx context.Context, head string, except []string) (string, error) {
	scratch, err := os.MkdirTemp("", "benchbot-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := r.copyIndex(ctx, index); err != nil {
		return "", err
	}
	env := []string{"GIT_INDEX_FILE=" + index}
	if _, err := r.Git(ctx, env, "-c", "core.splitIndex=false", "add", "--all"); err != nil {
		return "", err
	}
	for _, path := range except {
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
