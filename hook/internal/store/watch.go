package store

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/hooktext"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Snapshot looks at the files under the root, less the foreign ones.
func (l Location) Snapshot() workspace.Snapshot {
	files := workspace.TakeSnapshot(l.Root, 0)
	maps.DeleteFunc(files, func(path string, _ workspace.Entry) bool { return l.isForeign(path) })
	return files
}

// Holding returns those of the files whose bytes hold any of the words, none of which may span lines.
func Holding(files []string, words ...string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		text, _ := openText(path) // one that is closed to us holds nothing
		defer text.close()
		holds := false
		_ = hooktext.EachLine(text, func(line []byte) {
			holds = holds || slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(line, []byte(word)) })
		})
		return !holds
	})
}

// Find guesses at the store among the files that a hook wrote: its SQLite files, or else the text files that
// hold words which it was sent. It returns a glob relative to the root, or "".
func Find(ctx context.Context, root string, written, words []string) string {
	files := slices.DeleteFunc(slices.Clone(written), func(path string) bool { return !hasTables(ctx, path) })
	if len(files) == 0 {
		files = slices.DeleteFunc(Holding(written, words...), func(path string) bool { return !isText(path) })
	}
	isLog := func(path string) bool { return filepath.Ext(path) == ".log" }
	if others := slices.DeleteFunc(slices.Clone(files), isLog); len(others) > 0 {
		files = others
	}
	var globs []string
	for _, file := range files {
		globs = append(globs, globOf(strings.TrimPrefix(file, root+"/")))
	}
	globs = lists.Unique(globs)
	if len(globs) <= 1 {
		return strings.Join(globs, "")
	}
	shared := filepath.Dir(globs[0]) + "/"
	for shared != "" && slices.ContainsFunc(globs, func(glob string) bool { return !strings.HasPrefix(glob, shared) }) {
		shared = shared[:strings.LastIndex(strings.TrimSuffix(shared, "/"), "/")+1]
	}
	for i := range globs {
		globs[i] = strings.TrimPrefix(globs[i], shared)
	}
	return shared + "{" + strings.Join(globs, ",") + "}"
}

// globOf puts a star for each name that seems to come from a session, a date or the project.
func globOf(relative string) string {
	names := strings.Split(relative, "/")
	for i, name := range names[1:] {
		extension := ""
		if i == len(names)-2 {
			extension = filepath.Ext(name)
		}
		stem := strings.TrimSuffix(name, extension)
		if strings.ContainsAny(stem, "0123456789*?[]{},\\") || strings.Contains(stem, "workspace") {
			names[i+1] = "*" + extension
		}
	}
	return strings.Join(names, "/")
}
