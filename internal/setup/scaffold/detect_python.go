package scaffold

import (
	"path"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

const pythonServes = `\b(FastMCP|MCPServer|stdio_server|StreamableHTTPSessionManager)\(|\bclass \w+\(FastMCP\b`

var (
	pythonFile   = lazy.Pattern(`\.py$`)
	scriptsTable = lazy.Pattern(`(?m)^\[(?:project|tool\.poetry)\.scripts\].*\n((?:[^\[\n].*\n?|\n)*)`)
	scriptName   = lazy.Pattern(`(?m)^\s*["']?([\w.-]+)["']?\s*=`)
	isPackage    = lazy.Pattern(`(?m)^\[(project|tool\.poetry)\]`)
)

func pythonServerAt(t tree, source string) *server {
	project, _ := t.above(path.Dir(source), "pyproject.toml", "setup.py", "requirements.txt")
	found := &server{language: "Python", source: source, project: project, home: path.Dir(source)}
	script := likeliest(pythonScripts(t.read(path.Join(project, "pyproject.toml"))))
	python := "python3"
	if install := pythonInstall(t, project, script != ""); install != "" {
		found.build = []string{inDir(project, install)}
		python = inRev(path.Join(project, ".venv/bin/python"))
	}
	switch {
	case script != "":
		found.command = inRev(path.Join(project, ".venv/bin", script))
	case t.has(path.Join(path.Dir(found.source), "__init__.py")):
		// Run as a file, a package's module could not import its siblings.
		importRoot, module := pythonModule(t, found.source)
		found.command = python + " -m " + shellWord(module)
		found.env = map[string]string{"PYTHONPATH": path.Join("$REV", importRoot)}
	default:
		found.command = python + " " + inRev(found.source)
	}
	return found
}

func pythonScripts(pyproject string) []string {
	var names []string
	for _, match := range scriptName().FindAllStringSubmatch(submatch(scriptsTable(), pyproject), -1) {
		names = append(names, match[1])
	}
	return names
}

// pythonInstall makes a .venv in the checkout, so that each side has its own dependencies.
func pythonInstall(t tree, project string, hasScript bool) string {
	const pip = "python3 -m venv .venv && .venv/bin/pip install "
	has := func(name string) bool { return t.has(path.Join(project, name)) }
	switch {
	case has("uv.lock"):
		return "uv sync --frozen"
	case has("requirements.txt") && hasScript:
		return pip + "-r requirements.txt ."
	case has("requirements.txt"):
		return pip + "-r requirements.txt"
	case hasScript || has("setup.py") || isPackage().MatchString(t.read(path.Join(project, "pyproject.toml"))):
		return pip + "."
	}
	return ""
}

// pythonModule names what `python -m` should run: the file's package if that has a __main__, or else the file.
func pythonModule(t tree, file string) (importRoot, module string) {
	importRoot, target := path.Dir(file), strings.TrimSuffix(file, ".py")
	for ; importRoot != "." && t.has(path.Join(importRoot, "__init__.py")); importRoot = path.Dir(importRoot) {
		if t.has(path.Join(importRoot, "__main__.py")) {
			target = importRoot
		}
	}
	return importRoot, strings.ReplaceAll(below(importRoot, target), "/", ".")
}
