package git

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	lfsPointerStart = "version https://git-lfs"
	// Paths go on the command line, whose length is limited.
	pathsPerCommand = 200
)

// fillLFSFiles replaces a checkout's LFS pointers with their content, where the user's own tree would have it.
// A download can be gigabytes and is billed, so a tree that has only pointers gets only pointers.
func (r *Repo) fillLFSFiles(ctx context.Context, dir string) error {
	paths, err := r.lfsFiles(ctx, "GIT_INDEX_FILE="+filepath.Join(dir, ".git", "index"), "GIT_WORK_TREE="+dir)
	if err != nil || len(paths) == 0 || !r.downloadsLFS(ctx) {
		return err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return isLFSPointer(filepath.Join(r.Root, path)) || !isLFSPointer(filepath.Join(dir, path))
	})
	for _, path := range paths {
		if err := os.Remove(filepath.Join(dir, path)); err != nil { // or git would take it as up to date
			return err
		}
	}
	for chunk := range slices.Chunk(paths, pathsPerCommand) {
		if err := r.writeInto(ctx, dir, nil, append([]string{"checkout-index", "--force", "--index", "--"}, chunk...)...); err != nil {
			return fmt.Errorf("downloading LFS files: %w", err)
		}
	}
	return nil
}

func (r *Repo) lfsFiles(ctx context.Context, env ...string) ([]string, error) {
	listed, err := r.Git(ctx, env, "ls-files", "-z", "--", ":(top,attr:filter=lfs)")
	return splitNUL(listed), err
}

// downloadsLFS reports whether the repository holds the content of any LFS file, in its tree or in LFS's own store.
func (r *Repo) downloadsLFS(ctx context.Context) bool {
	paths, _ := r.lfsFiles(ctx)
	for _, path := range paths {
		path = filepath.Join(r.Root, path)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !isLFSPointer(path) {
			return true
		}
	}
	common, err := r.Git(ctx, nil, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return false
	}
	stored, _ := fs.Glob(os.DirFS(common), "lfs/objects/*/*/*")
	return len(stored) > 0
}

func isLFSPointer(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(lfsPointerStart))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == lfsPointerStart
}
