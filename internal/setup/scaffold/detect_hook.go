package scaffold

import (
	"path"
	"regexp"
	"slices"
)

// hookFile is a guess at a hook subject.
type hookFile struct {
	path  string
	build []string
	// storeVariable is the variable by which the hook seems to be told where its store is.
	storeVariable string
}

var (
	hooksName    = regexp.MustCompile(`(^|/)hooks\.json$`)
	hooksCommand = regexp.MustCompile(`"hooks"\s*:[\s\S]*"type"\s*:\s*"command"`)
	runsNode     = regexp.MustCompile(`\b(node|bun|npx|tsx)\b|\.[cm]?[jt]s\b`)
	pluginFile   = regexp.MustCompile(`(?:_ROOT|_DIR)\}?(?:\\")?/([\w./-]+)`)
	sourceFile   = regexp.MustCompile(`\.(go|[cm]?[jt]s|py)$`)
	storeLookup  = regexp.MustCompile(`(?:[Gg]etenv\(|LookupEnv\(|environ\.get\(|environ\[|process\.env[.\[])["']?((?:[A-Z0-9]+_)*(?:DB|DB_PATH|DB_FILE|DATABASE|DATABASE_PATH))\b`)
)

func detectHook(t tree) *hookFile {
	files := t.grep(hooksName, hooksCommand)
	if len(files) == 0 {
		return nil
	}
	// A plugin for several harnesses keeps Claude Code's file here, and most of the built-in events are Claude Code's.
	standard := slices.IndexFunc(files, func(file string) bool { return path.Base(path.Dir(file)) == "hooks" })
	found := &hookFile{path: files[max(0, standard)]}
	if readers := t.grep(sourceFile, storeLookup); len(readers) > 0 {
		found.storeVariable = submatch(storeLookup, t.read(readers[0]))
	}
	text := t.read(found.path)
	if runsNode.MatchString(text) {
		found.build = nodePackageAbove(t, found.path).build(t)
	}
	// A program that the file names but the repository lacks may be built from a Go package.
	program := path.Join(path.Dir(path.Dir(found.path)), submatch(pluginFile, text))
	if pluginFile.MatchString(text) && path.Ext(program) == "" && !t.has(program) {
		for _, dir := range goPrograms(t) {
			if path.Base(dir) == path.Base(program) || dir == "." {
				found.build = []string{goBuild(t, dir, program)}
			}
		}
	}
	return found
}
