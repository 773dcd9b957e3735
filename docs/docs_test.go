// Package docs_test keeps the manual true. Its commands are checked in cmd/bot, and its workflows linted in e2e.
package docs_test

import (
	"encoding/json"
	"flag"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/testing/manual"
)

const schemaFile = "benchbot.schema.json"

var update = flag.Bool("update", false, "rewrite "+schemaFile)

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// configs returns every config in the docs, the examples and .github, by where it stands.
func configs(t *testing.T) map[string]string {
	found := map[string]string{}
	for _, block := range manual.Blocks(t, "yaml", "yml") {
		if !block.IsWorkflow() {
			found[block.Where] = block.Text
		}
	}
	files, err := doublestar.FilepathGlob("../{examples/**,.github}/benchbot*.{yml,yaml}")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if !strings.Contains(file, "/workflows/") {
			found[file] = read(t, file)
		}
	}
	return found
}

func TestConfigsLoad(t *testing.T) {
	for where, text := range configs(t) {
		if _, err := plan.ConfigFormat.Parse(where, []byte(text)); err != nil {
			t.Error(err)
		}
	}
}

func TestWorkflowsParse(t *testing.T) {
	for _, block := range manual.Blocks(t, "yaml", "yml") {
		var workflow struct {
			On   any
			Jobs map[string]map[string]any
		}
		if !block.IsWorkflow() {
			continue
		}
		if err := yaml.Unmarshal([]byte(block.Text), &workflow); err != nil || workflow.On == nil || len(workflow.Jobs) == 0 {
			t.Errorf("%s: not a whole workflow, with on and jobs: %v", block.Where, err)
		}
	}
}

func TestSchemaIsCurrent(t *testing.T) {
	want, err := plan.ConfigFormat.Schema()
	if err == nil && *update {
		err = os.WriteFile(schemaFile, want, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if read(t, schemaFile) != string(want) {
		t.Errorf("%s is stale; run go test ./docs -update", schemaFile)
	}
}

func resolvedSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(read(t, schemaFile)), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func validate(t *testing.T, schema *jsonschema.Resolved, text string) error {
	t.Helper()
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

func TestSchemaAcceptsEveryConfig(t *testing.T) {
	schema, all := resolvedSchema(t), configs(t)
	all["lenient forms"] = "paths: src/**\nbase:\nhook: {command: x, trials: '9', settle: 0, scales: 5, env: {A: 1, B: true}}"
	for where, text := range all {
		if err := validate(t, schema, text); err != nil {
			t.Errorf("%s: %v", where, err)
		}
	}
}

func TestSchemaRefusesMistakes(t *testing.T) {
	schema := resolvedSchema(t)
	for _, text := range []string{
		"readtool: {model: m}",
		"readtool: {reps: 0}",
		"readtool: {timeout: 300}",
		"readtool: {tasks: [{name: a}]}",
		"hook: {scales: [many]}",
		"providers: {mine: {api: grpc}}",
	} {
		if validate(t, schema, text) == nil {
			t.Errorf("accepted %s", text)
		}
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	page, keys := read(t, "configuration.md"), plan.ConfigFormat.Keys()
	for _, key := range keys {
		row := regexp.QuoteMeta("| `" + key + "` |")
		if parts := strings.Split(key, "."); parts[0] == "base" && len(parts) > 2 {
			// These repeat a suite's keys, so their section's row lists them.
			row = regexp.QuoteMeta("| `base."+parts[1]+"` |") + ".*`" + parts[2] + "`"
		}
		if !regexp.MustCompile("(?m)^" + row).MatchString(page) {
			t.Errorf("configuration.md has no row for %s", key)
		}
	}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+\\.[\\w.*]+)` \\|").FindAllStringSubmatch(page, -1) {
		if !slices.Contains(keys, row[1]) {
			t.Errorf("configuration.md describes %s, which is no key", row[1])
		}
	}
}

func TestRelativeLinksResolve(t *testing.T) {
	pages, anchors := manual.Pages(t), map[string][]string{}
	for _, page := range pages {
		anchors[page.Path] = page.Anchors
	}
	for _, page := range pages {
		for _, link := range page.Links {
			target, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", page.Path, err)
				continue
			}
			file := page.Path
			if target.Path != "" {
				file = path.Join(path.Dir(page.Path), target.Path)
			}
			headings, isPage := anchors[file]
			switch _, err := os.Stat(path.Join("..", file)); {
			case target.IsAbs():
			case err != nil:
				t.Errorf("%s: the link to %s leads to no file", page.Path, link)
			case isPage && target.Fragment != "" && !slices.Contains(headings, target.Fragment):
				t.Errorf("%s: the link to %s leads to no heading", page.Path, link)
			}
		}
	}
}
