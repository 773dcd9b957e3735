package scaffold

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

const nodeServes = `StdioServerTransport|StreamableHTTPServerTransport|serveStdio\(|new (Mcp|MCP)Server\(|new FastMCP\(`

var (
	packageFile = lazy.Pattern(`(^|/)package\.json$`)
	nodeFile    = lazy.Pattern(`\.[cm]?[jt]s$`)
	typeScript  = lazy.Pattern(`\.([cm]?)ts$`)
	nodeStart   = lazy.Pattern(`^(?:node|tsx|ts-node) +(\S+\.[cm]?[jt]s)\b`)
	// A tsconfig may hold comments, so it is not read as JSON.
	tsOutDir  = lazy.Pattern(`(?m)^[^/\n]*(?:"[^"\n]*"[^/\n]*)*"outDir"\s*:\s*"([^"]+)"`)
	tsRootDir = lazy.Pattern(`(?m)^[^/\n]*(?:"[^"\n]*"[^/\n]*)*"rootDir"\s*:\s*"([^"]+)"`)
)

var nodeInstallers = []struct{ lockfile, install, run string }{
	{"package-lock.json", "npm ci", "npm run"},
	{"npm-shrinkwrap.json", "npm ci", "npm run"},
	{"pnpm-lock.yaml", "pnpm install --frozen-lockfile", "pnpm run"},
	{"yarn.lock", "yarn install", "yarn run"},
	{"bun.lock", "bun install --frozen-lockfile", "bun run"},
	{"bun.lockb", "bun install --frozen-lockfile", "bun run"},
}

// nodePackage is a package.json.
type nodePackage struct {
	dir             string
	Name, Main      string
	Bin             any // a path, or paths by name
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
}

func nodePackageAbove(t tree, file string) nodePackage {
	dir, _ := t.above(path.Dir(file), "package.json")
	pkg := nodePackage{dir: dir}
	// Whatever could be read still helps, and the build reports the rest.
	_ = json.Unmarshal([]byte(t.read(path.Join(dir, "package.json"))), &pkg)
	return pkg
}

func nodeServerAt(t tree, source string) *server {
	pkg := nodePackageAbove(t, source)
	found := &server{language: "Node", source: source, project: pkg.dir, home: path.Dir(source),
		build: pkg.build(t), library: pkg.isLibrary(t)}
	entry, runner := pkg.entry(t, found.source), "node"
	switch {
	case !typeScript().MatchString(entry):
	case pkg.dependsOn("tsx"):
		installed, _ := pkg.installer(t)
		runner = inRev(path.Join(installed, "node_modules/.bin/tsx"))
	case pkg.compiles(t):
		entry = pkg.compiledPath(t, entry)
	}
	if typeScript().MatchString(found.source) {
		found.language = "TypeScript"
	}
	found.command = runner + " " + inRev(entry)
	return found
}

func (p nodePackage) dependsOn(name string) bool {
	return p.Dependencies[name] != "" || p.DevDependencies[name] != ""
}

// isLibrary reports whether the package has no program, and another package of the repository depends on it.
func (p nodePackage) isLibrary(t tree) bool {
	if p.Name == "" || p.Bin != nil || p.Scripts["start"] != "" {
		return false
	}
	return len(t.grep(packageFile(), regexp.MustCompile(regexp.QuoteMeta(strconv.Quote(p.Name))+`\s*:`))) > 0
}

func (p nodePackage) compiles(t tree) bool {
	return t.has(path.Join(p.dir, "tsconfig.json")) &&
		(p.Scripts["build"] != "" || p.dependsOn("typescript") && !p.dependsOn("tsx"))
}

// installer finds the lockfile, which in a workspace lies above the package. The index is -1 when there is none.
func (p nodePackage) installer(t tree) (dir string, index int) {
	dir, index = p.dir, -1
	for i, each := range nodeInstallers {
		if found, ok := t.above(p.dir, each.lockfile); ok && (index < 0 || len(found) > len(dir)) {
			dir, index = found, i
		}
	}
	return dir, index
}

func (p nodePackage) build(t tree) []string {
	var steps []string
	run := "npm run"
	if dir, i := p.installer(t); i >= 0 {
		steps, run = append(steps, inDir(dir, nodeInstallers[i].install)), nodeInstallers[i].run
	} else if len(p.Dependencies)+len(p.DevDependencies) > 0 {
		steps = append(steps, inDir(p.dir, "npm install"))
	}
	if p.Scripts["build"] != "" {
		steps = append(steps, inDir(p.dir, run+" build"))
	} else if p.compiles(t) {
		steps = append(steps, inDir(p.dir, "npx tsc"))
	}
	return steps
}

// entry prefers what the package says that it runs to the file that holds the server.
func (p nodePackage) entry(t tree, source string) string {
	var declared []string
	switch bin := p.Bin.(type) {
	case string:
		declared = append(declared, bin)
	case map[string]any:
		file, _ := bin[likeliest(slices.Sorted(maps.Keys(bin)))].(string)
		declared = append(declared, file)
	}
	declared = append(declared, submatch(nodeStart(), p.Scripts["start"]), p.Main)
	for _, file := range declared {
		// `npm init` names an index.js whether or not there is one, so a missing file must be one that a build could make.
		built := p.Scripts["build"] != "" || p.compiles(t)
		if file != "" && (t.has(path.Join(p.dir, file)) || built && path.Dir(path.Clean(file)) != ".") {
			return path.Join(p.dir, file)
		}
	}
	return source
}

// compiledPath says where tsc puts a source file.
func (p nodePackage) compiledPath(t tree, source string) string {
	options := t.read(path.Join(p.dir, "tsconfig.json"))
	script := typeScript().ReplaceAllString(source, ".${1}js")
	outDir := submatch(tsOutDir(), options)
	if outDir == "" {
		return script
	}
	rootDir := path.Clean(cmp.Or(submatch(tsRootDir(), options), "src"))
	return path.Join(p.dir, outDir, strings.TrimPrefix(below(p.dir, script), rootDir+"/"))
}

func submatch(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
