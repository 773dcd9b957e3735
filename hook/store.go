package hook

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

// store is the SQLite files that a hook writes.
type store struct {
	root    string
	pattern string // a glob, relative to root
}

// matches never follows a symlink, which could lead out of the copy that we restore.
func (s store) matches() []string {
	var paths []string
	names, _ := doublestar.Glob(os.DirFS(s.root), s.pattern, doublestar.WithNoFollow())
	for _, name := range names {
		path := filepath.Join(s.root, name)
		if resolved, err := filepath.EvalSymlinks(path); err == nil && strings.HasPrefix(resolved, s.root+"/") {
			paths = append(paths, resolved)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// files leaves out whatever else the glob matches, such as logs and lock files.
func (s store) files() []string {
	return slices.DeleteFunc(s.matches(), func(path string) bool { return !sqlitediff.IsDatabase(path) })
}

// fingerprint changes with every write, and costs no read.
func (s store) fingerprint() string {
	var text []byte
	for _, path := range s.matches() {
		for _, file := range []string{path, path + "-wal"} {
			// Our own reads create an empty log and touch the -shm file.
			if info, err := os.Stat(file); err == nil && info.Size() > 0 && !strings.HasSuffix(file, "-shm") {
				text = fmt.Appendln(text, file, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return string(text)
}

// elsewhere returns a SQLite file that the pattern misses, or "".
func (s store) elsewhere() string {
	matched, found := s.matches(), ""
	_ = filepath.WalkDir(s.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !slices.Contains(matched, path) && sqlitediff.IsDatabase(path) {
			found = path
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// onEach runs a query on every file. A glob may match stores of several kinds,
// so it is enough that one file has the query's tables.
func onEach(files []string, key string, query func(index int) error) error {
	var lacking error
	fitted := false
	for i := range files {
		switch err := query(i); {
		case err == nil:
			fitted = true
		case sqlitediff.LacksSchema(err):
			lacking = err
		default:
			return fmt.Errorf("hook.%s failed on %s: %w", key, filepath.Base(files[i]), err)
		}
	}
	if lacking != nil && !fitted {
		return fmt.Errorf("hook.%s failed: %w", key, lacking)
	}
	return nil
}
