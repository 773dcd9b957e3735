package weakening

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
)

const target = `paths: [src, evals]
build: npm ci
keep_env: [TOKEN]
volatile: [took]
thresholds: {total_tokens: 10%}
budget: {usd: 5}
providers:
  openrouter: {params: {seed: 1}, models: {big: {pin: one, price: {input: 1}}}}
readtool:
  mcp: node $REV/server.js
  env: {MODE: full}
  models: [probe, big]
  reps: 5
  tasks:
    - {id: eta, prompt: When, workspace: evals/eta, expect: {contains: [soon, ETA]}}
toolcheck:
  skip: [edit/*]
  timeout: 10s
  scripts:
    - id: add
      calls:
        - {tool: add, arguments: {n: 1}}
        - {tool: list, expect: {same: true, files: {out.txt: one}}}
hook:
  command: $REV/hook
  observation: SELECT a FROM b
  ceilings: {prompt: 100}
  scales: [10, 20]
  expect:
    codex/*: {skip: true}
    claude/*: {output: {contains: [hello]}}
  events:
    - {id: own, payload: {hook_event_name: Stop}, contains: kept}
`

var targetFiles = map[string]string{"src/a.js": "1", "evals/eta/log.txt": "2", "README.md": "3"}

// edit changes the target's config by pairs of old and new text, and its files. An empty id deletes one.
type edit struct {
	text  []string
	files map[string]string
}

func replace(pairs ...string) edit { return edit{text: pairs} }
func add(text string) edit         { return replace("build:", text+"\nbuild:") }

func (e edit) version(t *testing.T) Version {
	text, files := target, maps.Clone(targetFiles)
	for pair := range slices.Chunk(e.text, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("the config has no %q", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	maps.Copy(files, e.files)
	maps.DeleteFunc(files, func(_, id string) bool { return id == "" })
	cfg, err := plan.ConfigFormat.Parse("config", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	version, err := NewVersion(cfg, files)
	if err != nil {
		t.Fatal(err)
	}
	return version
}

func section(from, to string) string {
	return target[strings.Index(target, from):strings.Index(target, to)]
}

// weaker has edits by the key and the words that must be found.
var weaker = map[string]edit{
	"toolcheck.skip: it now skips `interface/tools`":                   replace("edit/*", "edit/*, interface/tools"),
	"toolcheck: `toolcheck` is gone":                                   replace("edit/*", `"*"`),
	"volatile: text that matches `.+` is no longer compared":           replace("took", "took, '.+'"),
	"thresholds: `total_tokens` no longer decides":                     replace("10%", "off"),
	"thresholds: `spawn_ms` may now move by 50%, up from 3%":           replace("10%", "10%, spawn_ms: 50%"),
	"paths: `paths` now leaves out files such as `src/a.js`":           replace("[src, evals]", "[src, evals, '!**/*.js']"),
	"keep_env: `keep_env` no longer has `TOKEN`":                       replace("[TOKEN]", "[]"),
	"roles: `roles.search` is now set to":                              add("roles: {search: {tool: other}}"),
	"base: under `base`, `readtool.mcp` was `node $REV/server.js`":     add("base: {readtool: {mcp: node $REV/old.js}}"),
	"base: under `base`, `hook.env.OFF` is now set":                    add("base: {hook: {env: {OFF: ''}}}"),
	"base: base alone is now built with `rm tool.js`":                  add("base: {build: rm tool.js}"),
	"readtool.mcp: `readtool.mcp` was":                                 replace("server.js", "server.js --read-only"),
	"readtool.env: `readtool.env.MODE` is gone":                        replace("{MODE: full}", "{}"),
	"readtool.models: `readtool.models` no longer has `big`":           replace("probe, big", "probe"),
	"readtool.reps: `readtool.reps` was `5` and is now `3`":            replace("  reps: 5\n", ""),
	"providers.models: `providers.openrouter.models.big.pin` was":      replace("pin: one", "pin: two"),
	"readtool.tasks: `readtool.tasks.eta` is gone":                     replace("id: eta", "id: other"),
	"readtool.tasks: `readtool.tasks.eta.prompt` was":                  replace("When", "Say soon ETA"),
	"readtool.tasks: `readtool.tasks.eta.expect.contains` no longer":   replace("soon, ETA", "soon"),
	"readtool.tasks: `evals/eta/log.txt` has changed":                  {files: map[string]string{"evals/eta/log.txt": "9"}},
	"readtool.tasks: `evals/eta/log.txt` is gone":                      replace("evals/eta", "src"),
	"toolcheck.timeout: `toolcheck.timeout` was `10s` and is now":      replace("10s", "1h"),
	"toolcheck.timeout: `toolcheck.timeout` was `10s` and is now `1s`": replace("10s", "1s"),
	"toolcheck.scripts: `toolcheck.scripts.add.calls.1.arguments.n`":   replace("n: 1", "n: 0"),
	"toolcheck.scripts: `toolcheck.scripts.add.calls.1.expect.error`":  replace("{n: 1}", "{n: 1}, expect: {error: true}"),
	"toolcheck.scripts: `toolcheck.scripts.add.calls.2.expect.same`":   replace("same: true, ", ""),
	"toolcheck.scripts: `toolcheck.scripts.add.calls.2.expect.files.":  replace("out.txt: one", "out.txt: {contains: [o]}"),
	"toolcheck.scripts: `toolcheck.scripts.add.calls.2` is gone":       replace(section("        - {tool: list", "hook:"), ""),
	"hook: `hook` is gone":                                             replace(target[strings.Index(target, "hook:"):], ""),
	"hook.scales: `hook.scales` no longer has `20`":                    replace("10, 20", "10"),
	"hook.events: `hook.events.own.contains` is gone":                  replace(", contains: kept", ""),
	"hook.cases: the case `guard/asked-again` no longer runs":          replace("    codex/*", "    guard/asked-again: {skip: true}\n    codex/*"),
	"hook.cases: an event of the config takes the place of":            replace("  events:", "  events:\n    - {id: guard/asked-again, payload: {hook_event_name: Stop}}"),
	"hook.expect: `hook.expect.guard/*.decision` is now set to":        replace("    codex/*", "    guard/*: {decision: allow}\n    codex/*"),
	"hook.expect: `hook.expect.claude/p*.output.contains` no longer":   replace("    codex/*", "    claude/p*: {output: {contains: [h]}}\n    codex/*"),
	"hook.ceilings: `hook.ceilings` is gone":                           replace("  ceilings: {prompt: 100}\n", "", "build:", "base: {hook: {ceilings: {prompt: 100}}}\nbuild:"),
	"command: a suite's command no longer names `$REV`":                replace("$REV/hook", "hook", "build:", "base: {hook: {command: $REV/hook}}\nbuild:"),
}

var harmless = map[string]edit{
	"a comment":           add("# why\nversion: 1"),
	"another order":       replace("[soon, ETA]", `["ETA", soon]`),
	"another build":       replace("npm ci", "npm ci && npm run build"),
	"a lower budget":      replace("usd: 5", "usd: 1"),
	"a price":             replace("input: 1", "input: 2"),
	"an unused provider":  replace("providers:", "providers:\n  ollama: {params: {seed: 2}}"),
	"a narrower skip":     replace("skip: [edit/*]", "skip: []"),
	"a hook's skip gone":  replace("    codex/*: {skip: true}\n", ""),
	"less volatile text":  replace("[took]", "[]"),
	"a tighter threshold": replace("10%", "5%"),
	"more repetitions":    replace("reps: 5", "reps: 8"),
	"another model":       replace("probe, big", "probe, big, small"),
	"another scale":       replace("10, 20", "5, 10, 20"),
	"another script":      replace("  scripts:", "  scripts:\n    - {id: new, calls: [{tool: get}]}"),
	"another call":        replace("\nhook:", "\n        - {tool: get}\nhook:"),
	"another condition":   replace("same: true", "same: true, contains: [one]"),
	"another task":        replace("  tasks:", "  tasks:\n    - {id: new, prompt: Why, expect: {contains: [so]}}"),
	"another event": replace("  events:", "    new: {decision: deny}\n  events:\n"+
		"    - {id: new, payload: {hook_event_name: PreToolUse}}"),
	"a renamed program": replace("server.js", "dist/main.js", "keep_env:", "base: {readtool: {mcp: node $REV/server.js}}\nkeep_env:"),
	"a renamed folder":  {text: []string{"[src,", "[lib,"}, files: map[string]string{"src/a.js": "", "lib/a.js": "1"}},
	"a moved workspace": {text: []string{"evals/eta", "evals/new"}, files: map[string]string{"evals/eta/log.txt": "", "evals/new/log.txt": "2"}},
	"another file":      {files: map[string]string{"evals/eta/more.txt": "4", "README.md": "5"}},
}

func words(weakenings []result.Weakening) (lines []string) {
	for _, w := range weakenings {
		lines = append(lines, w.Key+": "+w.Detail)
	}
	return lines
}

func TestEachWayToCheckLessIsFoundOnce(t *testing.T) {
	before := edit{}.version(t)
	for want, e := range weaker {
		if got := words(Find(e.version(t), before)); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoHarmlessEditIsFound(t *testing.T) {
	before := edit{}.version(t)
	for name, e := range harmless {
		if got := Find(e.version(t), before); got != nil {
			t.Errorf("%s: got %q", name, words(got))
		}
	}
}

func TestANewSuiteAndAnOverrideThatHasServedAreNotFound(t *testing.T) {
	renamed := harmless["a renamed program"]
	for name, versions := range map[string][2]edit{
		"a new suite":          {weaker["hook: `hook` is gone"], {}},
		"the override removed": {renamed, replace("server.js", "dist/main.js")},
		"the override left":    {renamed, replace(append(slices.Clone(renamed.text), "reps: 5", "reps: 6")...)},
	} {
		if got := Find(versions[1].version(t), versions[0].version(t)); got != nil {
			t.Errorf("%s: got %q", name, words(got))
		}
	}
}

func TestWhatTheTargetChangedSinceIsNotThePullRequests(t *testing.T) {
	mergeBase, skipping := edit{}.version(t), replace("edit/*", "edit/*, interface/tools").version(t)
	if got := Find(mergeBase, mergeBase, harmless["another script"].version(t)); got != nil {
		t.Errorf("after the target got a script: %q", words(got))
	}
	if got := Find(skipping, mergeBase, skipping); got != nil {
		t.Errorf("after the target got the same skip: %q", words(got))
	}
}

func TestEveryKeyOfTheConfigSaysWhenItChecksLess(t *testing.T) {
	var visit func(typ reflect.Type)
	visit = func(typ reflect.Type) {
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(typ.Elem())
		case reflect.Struct:
			for _, field := range config.Fields(typ) {
				name := strings.TrimSuffix(field.Tag.Get("weaker"), eitherSideSuffix)
				if ruleNamed(name) == nil {
					t.Errorf("%s.%s needs a weaker tag that names a rule, and has %q", typ, field.Name, name)
				}
				if name != "never" {
					visit(field.Type)
				}
			}
		}
	}
	visit(reflect.TypeFor[config.Config]())
	for _, suite := range plan.ConfigFormat {
		visit(reflect.TypeOf(suite.Section))
	}
}
