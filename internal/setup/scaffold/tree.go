package scaffold

import (
	"cmp"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Detection reads at most this much, so that it stays quick in a huge repository.
const (
	maxFiles     = 5000
	maxFileBytes = 256 << 10
)

var (
	notTheProduct = lazy.Pattern(`(^|/)(node_modules|vendor|\.?venv|site-packages|testdata|fixtures|tests?|__tests__|e2e)/|[._](test|spec|d)\.\w+$|(^|/)test_[^/]*$`)
	sideShow      = lazy.Pattern(`(^|/)(examples?|samples?|docs|scripts)/`)
	documentFile  = lazy.Pattern(`\.(json|ya?ml)$`)
	worthReading  = lazy.Pattern(`\.(go|[cm]?[jt]s|py)$|(^|/)(go\.mod|package\.json|pyproject\.toml|requirements\.txt|hooks\.json)$`)
)

// tree is the part of a repository that may hold the subject, likeliest files first.
type tree struct {
	fsys  fs.FS
	paths []string
	// documents are its JSON and YAML files.
	documents []string
}

func newTree(fsys fs.FS, paths []string) tree {
	return tree{fsys: fsys, paths: likeliestFiles(paths, worthReading()), documents: likeliestFiles(paths, documentFile())}
}

// likeliestFiles lists the product's files whose path matches, the nearest to the root first.
func likeliestFiles(paths []string, wanted *regexp.Regexp) []string {
	paths = slices.DeleteFunc(slices.Clone(paths), func(file string) bool {
		return !wanted.MatchString(file) || notTheProduct().MatchString(file)
	})
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(remoteness(a)-remoteness(b), cmp.Compare(a, b)) })
	return paths[:min(len(paths), maxFiles)]
}

// remoteness is low for a file near the root, and high for one among the examples.
func remoteness(file string) int {
	const sideShowPenalty = 100
	depth := strings.Count(file, "/")
	if sideShow().MatchString(file) {
		return depth + sideShowPenalty
	}
	return depth
}

func (t tree) has(file string) bool {
	info, err := fs.Stat(t.fsys, file)
	return err == nil && info.Mode().IsRegular()
}

// read returns "" for a file that cannot be read: a guess does without it.
func (t tree) read(file string) string { return t.readHead(file, maxFileBytes) }

func (t tree) readHead(file string, bytes int64) string {
	if !t.has(file) {
		return ""
	}
	opened, err := t.fsys.Open(file)
	if err != nil {
		return ""
	}
	defer opened.Close()
	data, _ := io.ReadAll(io.LimitReader(opened, bytes))
	return strings.TrimPrefix(string(data), "\ufeff")
}

// grep lists the files whose path and text both match.
func (t tree) grep(name, text *regexp.Regexp) []string {
	var matches []string
	for _, file := range t.paths {
		if name.MatchString(file) && text.MatchString(t.read(file)) {
			matches = append(matches, file)
		}
	}
	return matches
}

// above returns the nearest folder, from dir up, that holds one of the names.
func (t tree) above(dir string, names ...string) (found string, ok bool) {
	for {
		if slices.ContainsFunc(names, func(name string) bool { return t.has(path.Join(dir, name)) }) {
			return dir, true
		}
		if dir == "." {
			return ".", false
		}
		dir = path.Dir(dir)
	}
}

// below returns file relative to dir, which holds it.
func below(dir, file string) string {
	if file == dir {
		return "."
	}
	return strings.TrimPrefix(file, dir+"/")
}

// within reports whether file is dir or lies under it.
func within(dir, file string) bool { return dir == "." || strings.HasPrefix(file+"/", dir+"/") }

// likeliest returns the first name that says "mcp", or else "server", or else the first of all.
func likeliest(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return slices.MinFunc(names, func(a, b string) int { return unlikeliness(a) - unlikeliness(b) })
}

func unlikeliness(name string) int {
	return slices.IndexFunc([]string{"mcp", "server", ""}, func(hint string) bool {
		return strings.Contains(strings.ToLower(name), hint)
	})
}
