package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/suite"
)

const module = "github.com/benchbot/benchbot/"

// imports gives each package's imports within the module, without those of its tests.
func imports(t *testing.T) map[string][]string {
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		var own []string
		for _, path := range strings.Fields(line) {
			if relative, ok := strings.CutPrefix(path, module); ok {
				own = append(own, relative)
			}
		}
		graph[own[0]] = own[1:]
	}
	return graph
}

// groupOf gives a folder directly under internal or bench, or else a top-level one.
// A suite's section of the config stands alone, since it is there to be imported without the suite.
func groupOf(path string) string {
	parts := strings.Split(path, "/")
	if last := len(parts) - 1; last > 0 && parts[last] == parts[last-1]+"config" {
		return path
	}
	if len(parts) > 1 && (parts[0] == "internal" || parts[0] == "bench") {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

func TestGroupsHaveNoImportCycle(t *testing.T) {
	uses := map[string][]string{}
	for path, imported := range imports(t) {
		for _, other := range imported {
			if groupOf(other) != groupOf(path) {
				uses[groupOf(path)] = append(uses[groupOf(path)], groupOf(other))
			}
		}
	}
	done := map[string]bool{}
	var visit func(path []string, group string)
	visit = func(path []string, group string) {
		if slices.Contains(path, group) {
			t.Fatalf("an import cycle: %v", append(path, group))
		}
		for _, next := range uses[group] {
			if !done[next] {
				visit(append(path, group), next)
			}
		}
		done[group] = true
	}
	for group := range uses {
		visit(nil, group)
	}
}

func TestOnlyTheRegistryAndTheDoctorImportASuite(t *testing.T) {
	graph := imports(t)
	for path, imported := range graph {
		for _, other := range imported {
			isSuite := slices.Contains(graph[other], "internal/suite") && groupOf(other) == other && !strings.HasPrefix(other, "internal/")
			if isSuite && path != "internal/app/plan" && path != "internal/setup/doctor" && !strings.HasPrefix(path, "internal/testing/") {
				t.Errorf("%s imports the suite %s", path, other)
			}
		}
	}
}

// builtIn plans every suite in full.
func builtIn(t *testing.T) result.Run {
	cfg, err := plan.ConfigFormat.Load("../.github/benchbot.yml")
	if err != nil {
		t.Fatal(err)
	}
	planned, err := plan.Make(cfg, suite.Selection{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	if len(planned.Run.Suites) != len(plan.Suites()) {
		t.Fatalf(".github/benchbot.yml must configure each of %v, or the tests of the docs pass a suite over", plan.SuiteNames())
	}
	return planned.Run
}

func TestTheJudgeNamesNoSuiteAndNoMetric(t *testing.T) {
	var names []string
	for _, spec := range builtIn(t).Suites {
		names = append(names, spec.Name)
		for _, metric := range spec.Metrics {
			names = append(names, string(metric.Name), `result\.`+strings.ReplaceAll(string(metric.Name), "_", ""))
		}
	}
	named := regexp.MustCompile(`(?i)\b(` + strings.Join(names, "|") + `)\b`)
	files, _ := filepath.Glob("../bench/*.go")
	for _, file := range files {
		if name := named.FindString(read(t, file)); name != "" && !strings.HasSuffix(file, "_test.go") {
			t.Errorf("%s names %s", file, name)
		}
	}
}

func TestEveryBuiltInCaseAndMetricIsDescribed(t *testing.T) {
	run := builtIn(t)
	for _, spec := range run.Suites {
		planned := map[string]bool{}
		for _, cell := range run.Cells {
			if cell.Suite == spec.Name {
				planned[cell.Case] = true
				if spec.Cases[cell.Case] == "" {
					t.Errorf("%s's suite.json has no sentence for %s", spec.Name, cell.Case)
				}
			}
		}
		if len(planned) != len(spec.Cases) {
			t.Errorf("%s plans %d cases and describes %d", spec.Name, len(planned), len(spec.Cases))
		}
		for _, metric := range spec.Metrics {
			if metric.Title == "" || !strings.Contains(read(t, "method.md"), "`"+string(metric.Name)+"`") {
				t.Errorf("%s has no title, or is not in method.md", metric.Name)
			}
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	page := read(t, "results.md")
	for _, flag := range result.FlagSpecs() {
		blocks := map[bool]string{true: "yes "}[flag.Effect != result.Warning]
		if row := "| `" + string(flag.Code) + "` | " + string(flag.Scope) + " | " + blocks + "|"; !strings.Contains(page, row) {
			t.Errorf("results.md has no row that starts %s", row)
		}
	}
}

func TestThePathsInTheArchitectureExist(t *testing.T) {
	paths := regexp.MustCompile("`((?:bench|cmd|docs|fixtures|graders|hook|internal|summary)/[\\w./]*)`")
	for _, match := range paths.FindAllStringSubmatch(read(t, "architecture.md")+read(t, "extending.md")+read(t, "contributing.md"), -1) {
		if _, err := os.Stat(filepath.Join("..", match[1])); err != nil {
			t.Error(err)
		}
	}
}
