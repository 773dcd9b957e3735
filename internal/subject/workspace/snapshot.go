package workspace

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Snapshot is what lies below a folder at one moment, by path.
type Snapshot map[string]Entry

// Entry is a file, a folder or a link.
type Entry struct {
	Mode     fs.FileMode
	Size     int64
	Modified time.Time
	// Content is the start of a file, or a link's target.
	Content string
}

// TakeSnapshot looks at everything below root, and reads up to maxBytes of each file. With 0 it opens no file.
// What is gone or cannot be read is left out, since a subject may have done anything.
func TakeSnapshot(root string, maxBytes int64) Snapshot {
	s := Snapshot{}
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		if path == root {
			return nil
		}
		if entry, err := readEntry(path, maxBytes); err == nil {
			s[path] = entry
		}
		return nil
	})
	return s
}

func readEntry(path string, maxBytes int64) (Entry, error) {
	n, err := newNode(path)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Mode: n.mode, Size: n.size, Modified: n.mtime, Content: n.target}
	if maxBytes == 0 || !n.mode.IsRegular() {
		return entry, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return Entry{}, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxBytes))
	entry.Content = string(content)
	return entry, err
}

// WrittenSince lists the files that are new, or have another size or mtime. It leaves out folders and links.
func (s Snapshot) WrittenSince(earlier Snapshot) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(path string) bool {
		now, before := s[path], earlier[path]
		return !now.Mode.IsRegular() || now.Size == before.Size && now.Modified.Equal(before.Modified)
	})
}
