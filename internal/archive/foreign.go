package archive

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
)

// KeepOnly removes all but run.json and the rep files of these pairs. It is for a folder that
// will be uploaded, in which the code under test may have left files or links of its own.
func (f Folder) KeepOnly(pairs []result.Pair) error {
	files := map[string]bool{f.runPath(): true}
	folders := map[string]bool{filepath.Clean(f.Path): true}
	for _, pair := range pairs {
		relative, err := f.repPath(pair.Cell, pair.Rep)
		if err != nil {
			return err
		}
		for _, side := range f.sides() {
			path := filepath.Join(f.sideDir(side), relative)
			files[path] = true
			for dir := filepath.Dir(path); !folders[dir]; dir = filepath.Dir(dir) {
				folders[dir] = true
			}
		}
	}
	return filepath.WalkDir(filepath.Clean(f.Path), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || files[path] && entry.Type().IsRegular() || folders[path] && entry.IsDir() {
			return err
		}
		if err := os.RemoveAll(path); err != nil || !entry.IsDir() {
			return err
		}
		return filepath.SkipDir
	})
}
