package scaffold

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// hookFile is a guess at a hook subject.
type hookFile struct {
	path  string
	build []string
	// Env and DB are the config's keys of those names.
	Env map[string]string
	DB  string
	// HasStore says that one of them names a store.
	HasStore bool
}

var (
	hooksName    = lazy.Pattern(`(^|/)hooks\.json$`)
	hooksCommand = lazy.Pattern(`"hooks"\s*:[\s\S]*"type"\s*:\s*"command"`)
	// otherHarness matches what only the hooks files of Gemini CLI, Cursor and Copilot have.
	otherHarness = lazy.Pattern(`\$\{extensionPath\}|"(Before|After)(Tool|Agent|Model)"|"(before|after|pre|post|session)[A-Z]\w+"\s*:\s*\[`)
	// afterTheFact matches the events that tell of something worth storing. A guard has none.
	afterTheFact = lazy.Pattern(`"(UserPromptSubmit|PostToolUse|Stop|SessionEnd|PreCompact)"\s*:`)
	runsNode     = lazy.Pattern(`\b(node|bun|npx|tsx)\b|\.[cm]?[jt]s\b`)
	pluginFile   = lazy.Pattern(`(?:_ROOT|_DIR)\}?(?:\\")?/([\w./-]+)`)
	sourceFile   = lazy.Pattern(`\.(go|[cm]?[jt]s|py)$|package\.json$`)
	storeLookup  = lazy.Pattern(`(?:[Gg]etenv\(|LookupEnv\(|environ\.get\(|environ\[|process\.env[.\[])["']?((?:[A-Z0-9]+_)*(?:DB|DB_PATH|DB_FILE|DATABASE|DATABASE_PATH))\b`)
	usesSQLite   = lazy.Pattern(`(?i)sqlite`)
	crateName    = lazy.Pattern(`(?m)^name\s*=\s*"([\w-]+)"`)
)

func detectHook(t tree) *hookFile {
	files := slices.DeleteFunc(t.grep(hooksName(), hooksCommand()), func(file string) bool {
		return otherHarness().MatchString(t.read(file))
	})
	if len(files) == 0 {
		return nil
	}
	// Most of the built-in events are Claude Code's, whose file is in hooks/ or under its name.
	isClaudes := func(file string) bool {
		return !strings.Contains(file, "codex") && (path.Base(path.Dir(file)) == "hooks" || strings.Contains(file, "claude"))
	}
	found := &hookFile{path: files[max(0, slices.IndexFunc(files, isClaudes))], Env: map[string]string{}}
	text := t.read(found.path)
	if runsNode().MatchString(text) {
		found.build = nodePackageAbove(t, found.path).build(t)
	}
	found.findProgram(t, text)
	if afterTheFact().MatchString(text) {
		found.findStore(t)
	}
	return found
}

// findStore goes by the source. Package doctor finds any other store, by watching what the hook writes.
func (h *hookFile) findStore(t tree) {
	if readers := t.grep(sourceFile(), storeLookup()); len(readers) > 0 {
		h.Env[submatch(storeLookup(), t.read(readers[0]))], h.HasStore = "$DB", true
	} else if len(t.grep(sourceFile(), usesSQLite())) > 0 || usesSQLite().MatchString(t.read("Cargo.lock")) {
		h.DB, h.HasStore = "$HOME/**/*.{db,sqlite,sqlite3}", true
	}
}

// findProgram looks for a compiled program that the hooks start, by its path in the plugin or by its name.
func (h *hookFile) findProgram(t tree, text string) {
	commands := text
	for _, match := range pluginFile().FindAllStringSubmatch(text, -1) {
		file := path.Join(path.Dir(path.Dir(h.path)), match[1])
		if extension := path.Ext(file); extension == "" || extension == ".sh" {
			commands += "\n" + t.read(file)
		}
		if path.Ext(file) != "" || t.has(file) {
			continue
		}
		for _, dir := range goPrograms(t) {
			if path.Base(dir) == path.Base(file) || dir == "." {
				h.build = []string{goBuild(t, dir, file)}
				return
			}
		}
	}
	starts := func(name string) bool {
		return regexp.MustCompile(`(?m)(^\s*|["|&;(]\s*|exec |command -v )` + regexp.QuoteMeta(name) + `[ "]`).MatchString(commands)
	}
	for _, dir := range goPrograms(t) {
		name := path.Base(dir)
		if dir == "." {
			name = path.Base(submatch(goModule(), t.read("go.mod")))
		}
		if starts(name) {
			h.build, h.Env["PATH"] = append(h.build, goBuild(t, dir, "bin/"+name)), "$REV/bin:$PATH"
			return
		}
	}
	crates, _ := fs.Glob(t.fsys, "crates/*/Cargo.toml")
	for _, manifest := range append(crates, "Cargo.toml") {
		for _, match := range crateName().FindAllStringSubmatch(t.read(manifest), -1) {
			if starts(match[1]) {
				h.build, h.Env["PATH"] = append(h.build, "cargo build --release"), "$REV/target/release:$PATH"
				return
			}
		}
	}
}

var goModule = lazy.Pattern(`(?m)^module ([\w./-]+)`)
