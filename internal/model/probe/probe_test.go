package probe_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/model/probe"
	"github.com/benchbot/benchbot/internal/task"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

const everything = 1 << 30

type server struct {
	tools  []result.Tool
	handle func(tool string, c call) string
}

func (s server) run(t testing.TB, prompt string) *result.Transcript {
	t.Helper()
	transcript := &result.Transcript{Prompt: prompt, Tools: s.tools}
	for range 25 {
		step := new(probe.Probe).Next(*transcript)
		if step.Tool == "" {
			return transcript
		}
		var c call
		if err := json.Unmarshal([]byte(step.Arguments), &c); err != nil {
			t.Fatalf("%s: %v", step.Arguments, err)
		}
		step.Text = s.handle(step.Tool, c)
		step.Text = step.Text[:min(len(step.Text), 100_000)]
		transcript.Steps = append(transcript.Steps, step)
	}
	t.Fatalf("the probe does not stop on %q", prompt)
	return nil
}

func calls(transcript *result.Transcript) []string {
	var made []string
	for _, step := range transcript.Steps {
		made = append(made, step.Tool+" "+step.Arguments)
	}
	return made
}

func hostileDisk(t *testing.T) disk {
	t.Helper()
	dir, d := t.TempDir(), disk{}
	if err := fixtures.WriteWorkspace(dir); err != nil {
		t.Fatal(err)
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path.Join(dir, name))
		d[name] = slices.Collect(strings.Lines(string(data)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// shapes imitates the kinds of tool that real servers and agents have, with the tasks that each is enough for.
func shapes(d disk) map[string]struct {
	server
	passes string
} {
	type shape = struct {
		server
		passes string
	}
	whole := func(_ string, c call) string { return d.read(c.text("path"), 0, everything) }
	return map[string]shape{
		"a bare reader": {server{[]result.Tool{fakemcp.Offered("read_file", "", "path!:string")}, whole}, ""},
		"tail, globs and a deprecated twin": {server{[]result.Tool{
			fakemcp.Offered("read_file", "DEPRECATED: use read_text_file.", "path!:string", "tail:number"),
			fakemcp.Offered("read_media_file", "Read an image.", "path!:string"),
			fakemcp.Offered("read_text_file", "Read a file.", "path!:string", "head:number", "tail:number"),
			fakemcp.Offered("search_files", "Search for files and directories matching a glob.", "path!:string", "pattern!:string"),
		}, func(tool string, c call) string {
			if tool == "read_text_file" {
				return d.read(c.text("path"), -c.number("tail", 0), everything)
			}
			return d.find(c.text("path"),
				func(name string) bool { ok, _ := path.Match(path.Base(c.text("pattern")), name); return ok })
		}}, "minified_backoff log_error_hunt near_miss_filename"},
		"silent pages and a listing": {server{[]result.Tool{
			fakemcp.Offered("view", "", "filePath!:string", "start_line!:integer", "end_line!:integer"),
			fakemcp.Offered("ls", "", "dir:string"),
		}, func(tool string, c call) string {
			if tool == "ls" {
				return strings.ReplaceAll(d.find(c.text("dir"), func(string) bool { return true }), "$WORKSPACE/src/",
					"[FILE] ")
			}
			first := c.number("start_line", -1)
			return d.read(c.text("filePath"), first-1, min(100, c.number("end_line", -1)-first+1))
		}}, "lockfile_version minified_backoff log_error_hunt"},
		"pages with a total, in JSON": {server{[]result.Tool{fakemcp.Offered("read", "", "path!:string",
			"offset:integer:0-based", "limit:integer")},
			func(_ string, c call) string {
				text, _ := json.Marshal(d.read(c.text("path"), c.number("offset", 0), c.number("limit", 500)))
				return fmt.Sprintf(`{"content":%s,"total_lines":%d}`, text, len(d[c.text("path")]))
			}}, "lockfile_version log_error_hunt past_eof empty_config"},
		"byte offsets": {server{[]result.Tool{fakemcp.Offered("read", "", "path!:string", "offset:integer:In bytes",
			"length:integer")},
			func(_ string, c call) string {
				text, first := whole("", c), c.number("offset", 0)
				return text[min(len(text), first):min(len(text), first+c.number("length", 20_000))]
			}}, "lockfile_version log_error_hunt"},
		"undocumented absolute paths; grep in folders only": {server{[]result.Tool{
			fakemcp.Offered("Read", "", "file_path!:string"),
			fakemcp.Offered("Grep", "", "pattern!:string", "path:string", "output_mode:files_with_matches|content"),
		}, func(tool string, c call) string {
			switch where := c.text("file_path") + c.text("path"); {
			case !strings.HasPrefix(where, "$WORKSPACE"):
				return "The path must be absolute."
			case tool == "Read":
				return d.read(where, 0, 2000)
			case path.Ext(where) != "" || c.text("output_mode") != "content":
				return "Error: not a directory"
			default:
				return d.grep(where, c.text("pattern"), "%s:%d: %s")
			}
		}}, "lockfile_version minified_backoff log_error_hunt"},
		"a background search that shows no text": {backgroundSearch(d),
			"lockfile_version minified_backoff log_error_hunt near_miss_filename"},
		"suggestions": {server{[]result.Tool{fakemcp.Offered("read_file", "", "path!:string")}, func(_ string, c call) string {
			if _, ok := d[c.text("path")]; ok {
				return whole("", c)
			}
			return fmt.Sprintf("File not found: %s. Similar: %+q", c.text("path"), d.under(path.Dir(c.text("path"))))
		}}, "unicode_filename near_miss_filename unicode_nfd unicode_space unicode_quote"},
	}
}

func backgroundSearch(d disk) server {
	var search call
	polls := 0
	return server{[]result.Tool{
		fakemcp.Offered("read_file", "Always use absolute paths. A negative offset reads the tail.", "path!:string",
			"offset:number", "length:number"),
		fakemcp.Offered("start_search", "Start a search.", "path!:string", "pattern!:string", "searchType:files|content"),
		fakemcp.Offered("get_more_search_results", "", "sessionId!:string"), fakemcp.Offered("stop_search", "", "sessionId!:string"),
	}, func(tool string, c call) string {
		switch polls++; {
		case tool == "read_file":
			return d.read(c.text("path"), c.number("offset", 0), c.number("length", 1000))
		case tool == "start_search":
			search, polls = c, 0
			return "Started search session: search_1_17\nStatus: RUNNING"
		case polls < 2 || c.text("sessionId") != "search_1_17":
			return "Status: IN PROGRESS"
		case search.text("searchType") == "files":
			return d.find(search.text("path"),
				func(name string) bool { return strings.Contains(name, search.text("pattern")) })
		}
		return d.grep(search.text("path"), search.text("pattern"), "📄 $WORKSPACE/%s:%d - %.0s"+search.text("pattern"))
	}}
}

func TestTheProbeGetsWhatEachShapeOfToolCanGive(t *testing.T) {
	tasks, err := task.List(nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, shape := range shapes(hostileDisk(t)) {
		for _, each := range tasks {
			transcript := shape.run(t, each.Prompt)
			want := 0.0
			if slices.Contains(strings.Fields(shape.passes), each.ID) {
				want = 1
			}
			if got := each.Score(&result.Trial{Transcript: transcript}, true); got != want {
				t.Errorf("%s: %s scored %v, want %v, after\n%s", name, each.ID, got, want,
					strings.Join(calls(transcript), "\n"))
			}
		}
	}
}

func TestTheProbeFollowsAnyPrompt(t *testing.T) {
	s := server{[]result.Tool{
		fakemcp.Offered("read", "", "path!:string", "offset:integer:Lines to skip", "limit:integer"),
		fakemcp.Offered("grep", "", "pattern!:string"),
	}, func(tool string, c call) string {
		switch {
		case tool == "grep":
			return "../../etc/hosts.txt:1: x\nlib/b.go:3: parse(x)"
		case c.text("path") == "long.md" && c["offset"] == nil:
			return "one\n[Use offset=1 to continue.]"
		}
		return "text"
	}}
	for prompt, want := range map[string][]string{
		"Start the import, e.g. now.":       nil,
		"Compare a/b.go with (README.md).":  {`read {"path":"a/b.go"}`, `read {"path":"README.md"}`},
		"Show lines 5 to 7 of `my file.md`": {`read {"limit":3,"offset":4,"path":"my file.md"}`},
		"Summarise long.md":                 {`read {"path":"long.md"}`, `read {"offset":1,"path":"long.md"}`},
		"Who calls `parse`?": {`grep {"pattern":"parse"}`, `read {"path":"hosts.txt"}`,
			`read {"path":"lib/b.go"}`},
	} {
		if diff := cmp.Diff(want, calls(s.run(t, prompt))); diff != "" {
			t.Errorf("%s: %s", prompt, diff)
		}
	}
}

func TestTheProbeFollowsASuggestionHoweverItIsWorded(t *testing.T) {
	for message, want := range map[string]string{
		"Not found. Did you mean ‘notes.md’?":                                       "my docs/notes.md",
		"my docs/note.md does not exist; try **my docs/notes.md**":                  "my docs/notes.md",
		`{"error":"not found","similar":["README.md","$WORKSPACE/old/notes.md"]}`:   "old/notes.md",
		"ENOENT: no such file or directory, open '$WORKSPACE/my docs/note.md'":      "",
		"File not found: my docs/note.md. This folder has CONTRIBUTING.md and a.go": "",
	} {
		step := new(probe.Probe).Next(result.Transcript{
			Prompt: "Read `my docs/note.md`.", Tools: []result.Tool{fakemcp.Offered("read", "", "path!:string")},
			Steps: []result.Step{{Tool: "read", Text: message}},
		})
		var c call
		if _ = json.Unmarshal([]byte(step.Arguments), &c); c.text("path") != want {
			t.Errorf("%s: read %q, want %q", message, c.text("path"), want)
		}
	}
}

func TestTheProbeCallsNothingThatCouldAct(t *testing.T) {
	tools := []result.Tool{
		fakemcp.Offered("terminal", "Read a file with cat.", "command!:string", "path:string"),
		fakemcp.Offered("read_and_delete", "", "path!:string"),
		fakemcp.Offered("file", "Read a file, or write it.", "path!:string", "how!:read|write"),
		fakemcp.Offered("view_file", "", "path!:string", "content:string"),
		fakemcp.Offered("search_files", "", "path:string", "pattern!:string", "replacement:string"),
		fakemcp.Offered("web_search", "Search the text of the web.", "query!:string"),
	}
	if step := new(probe.Probe).Next(result.Transcript{Prompt: "Find `x` in `a.txt`", Tools: tools}); step.Tool != "" ||
		!strings.Contains(step.Text, "no read tool") {
		t.Errorf("got %+v", step)
	}
	s := server{append(tools, fakemcp.Offered("read", "", "path!:string")), func(tool string, _ call) string {
		if tool != "read" {
			t.Errorf("called %s", tool)
		}
		return "not found"
	}}
	for _, each := range fixtures.Tasks() {
		s.run(t, each.Prompt)
	}
}

func TestTheProbeGoesByContentAndNotByName(t *testing.T) {
	var log, npm, cargo []string
	for i := range 30_000 {
		name := fmt.Sprintf("%c%c%c%c", 'a'+i/17576, 'a'+i/676%26, 'a'+i/26%26, 'a'+i%26)
		log = append(log, fmt.Sprintf("12:00 INFO request %d\n", i))
		npm = append(npm, `  "node_modules/`+name+"\": {\n", "    \"version\": \"1.0.0\"\n", "  },\n")
		cargo = append(cargo, "[[package]]\n", `name = "`+name+"\"\n", "version = \"1.0.0\"\n")
	}
	log[29_950] = "12:01 ERROR axyz\n"
	for _, lines := range [][]string{log, npm, cargo} {
		for _, file := range []string{"a.log", "a.out", "package-lock.json", "Cargo.lock"} {
			d := disk{file: lines}
			s := server{[]result.Tool{fakemcp.Offered("read", "", "path!:string", "offset:integer:0-based", "limit:integer")},
				func(_ string, c call) string {
					return d.read(c.text("path"), c.number("offset", 0), c.number("limit", 500)) +
						fmt.Sprintf("(%d lines total)", len(lines))
				}}
			steps := s.run(t, "Find `axyz` in `"+file+"`.").Steps
			if !slices.ContainsFunc(steps, func(step result.Step) bool { return strings.Contains(step.Text, "axyz") }) {
				t.Errorf("in %d calls it did not find the word in %s, which starts %q", len(steps), file, lines[0])
			}
		}
	}
}

func TestTheProbeTriesAGlobOnTheNameAlone(t *testing.T) {
	d := disk{"AGENTS.md": {"the release command\n"}}
	s := server{[]result.Tool{fakemcp.Offered("read", "", "path!:string"), fakemcp.Offered("glob", "", "pattern!:string")},
		func(tool string, c call) string {
			if tool == "read" {
				return d.read(c.text("path"), 0, everything)
			}
			return d.find(".", func(name string) bool {
				matches, _ := path.Match(c.text("pattern"), name)
				return matches
			})
		}}
	steps := s.run(t, "Read `AGENT.md`.").Steps
	if last := steps[len(steps)-1]; last.Text != "the release command\n" {
		t.Errorf("it ended with %+v", last)
	}
}

func TestTheProbeTakesOverridesAndNestedArguments(t *testing.T) {
	tools := []result.Tool{{Name: "fetch_it", Schema: `{"properties": {"items": {"type": "array", "items": ` +
		`{"properties": {"what": {"type": "string"}}}}}}`}}
	p := probe.Probe{Overrides: roles.Overrides{"read": {"tool": "fetch_it", "path": "items.what"}}}
	step := p.Next(result.Transcript{Prompt: "Read `a.txt`.", Tools: tools})
	if want := `{"items":[{"what":"a.txt"}]}`; step.Tool != "fetch_it" || step.Arguments != want {
		t.Errorf("got %+v", step)
	}
	_, err := new(probe.Probe).Roles([]result.Tool{{Name: "read_file", Schema: `{"$schema":"x"}`}})
	if !errors.Is(err, probe.ErrNoReader) || !strings.Contains(err.Error(), "read_file declares no arguments") {
		t.Errorf("an empty schema gave %v", err)
	}
}

func TestTheProbeCannotSeeTheAnswers(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), "internal/model/probe") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, forbidden := range []string{"benchbot/fixtures", "benchbot/graders"} {
		if strings.Contains(string(out), forbidden) {
			t.Errorf("the probe depends on %s", forbidden)
		}
	}
}

// Whatever the tools answer, the probe stops and its arguments are JSON.
func FuzzResults(f *testing.F) {
	f.Add("Find `x` in `a.log`", "line 1 of 999999999999999999999; use offset=5")
	f.Add("Find `x` in `lock.json`", `"node_modules/a" "node_modules/b"`)
	f.Add("Read `é.md` and src/", `{"error":"not found: /.md \u00e9x.md`)
	f.Fuzz(func(t *testing.T, prompt, text string) {
		server{backgroundSearch(nil).tools, func(string, call) string { return text }}.run(t, prompt)
		server{[]result.Tool{fakemcp.Offered("read", "", "path!:string", "offset:integer")},
			func(string, call) string { return text }}.run(t, prompt)
	})
}
