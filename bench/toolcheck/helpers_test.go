package toolcheck

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
	"github.com/benchbot/benchbot/internal/testing/fakeagent"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
	_ "github.com/benchbot/benchbot/internal/testing/roomy"
	"github.com/benchbot/benchbot/internal/testing/testbot"
	"github.com/benchbot/benchbot/tools/fileserver"
)

// referenceArgument makes the test binary the reference server.
const referenceArgument = "reference"

func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	fakeagent.RunIfAsked()
	if len(os.Args) > 1 && os.Args[1] == referenceArgument {
		os.Exit(fileserver.Main(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	if fakeServer = os.Getenv(serverVariable); fakeServer != "" {
		m.Run()
		return
	}
	var err error
	if fakeServer, err = testbot.Build("./internal/testing/fakemcp/server"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// serverVariable names the fake server to a second run of this binary, whose user may be unable to build it.
const serverVariable = "BENCHBOT_TEST_SERVER"

// fakeServer is a program that serves a saved spec. The tests start it a thousand times, and this binary would take twice as long.
var fakeServer string

// comparison is two fake servers, and how to compare them.
type comparison struct {
	base, head fakemcp.Spec
	keys       string   // further keys of the toolcheck section, in flow style
	cases      []string // prefixes of the cases to run; default: all but the generated calls
	files      map[string]string
}

// opened is a prepared suite, with its run and the folder that has each side's checkout.
type opened struct {
	bench.Suite
	run  result.Run
	root string
}

// checkOut writes a side's folder below root. Its server logs to calls.log there.
func (c comparison) checkOut(t *testing.T, root string, side result.Side, server spec) string {
	dir := filepath.Join(root, string(side))
	must(t, os.MkdirAll(filepath.Join(dir, "evals"), 0o755))
	for path, text := range c.files {
		must(t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o644))
	}
	server.Log = filepath.Join(dir, "calls.log")
	server.SaveAs(t, filepath.Join(dir, "server.json"))
	return dir
}

func (c comparison) config() string {
	return fmt.Sprintf(`toolcheck: {mcp: '%q %s "$REV/server.json"', %s}`, fakeServer, fakemcp.Argument, c.keys)
}

// startingAfter is the config, with a shell command that runs each time before the server does.
func (c comparison) startingAfter(command string) string {
	const form = `toolcheck: {mcp: '/bin/sh -c ''%s; exec "$@"'' sh %q %s "$REV/server.json"', %s}`
	return fmt.Sprintf(form, command, fakeServer, fakemcp.Argument, c.keys)
}

func (c comparison) runs(id string) bool {
	if len(c.cases) == 0 {
		return !strings.HasPrefix(id, calls.Prefix)
	}
	return slices.ContainsFunc(c.cases, func(prefix string) bool { return strings.HasPrefix(id, prefix) })
}

// open prepares the suite as another program would, through Open, if the comparison has generated calls.
// The others prepare only their own cases, since Open explores every tool.
func (c comparison) open(t *testing.T) (opened, error) {
	root := t.TempDir()
	base, head := c.checkOut(t, root, result.Base, c.base), c.checkOut(t, root, result.Head, c.head)
	if !slices.ContainsFunc(c.cases, func(prefix string) bool { return strings.HasPrefix(prefix, calls.Prefix) }) {
		o, _, err := prepare(t, root, map[result.Side]string{result.Base: c.config(), result.Head: c.config()}, c.runs)
		return o, err
	}
	suite, run, err := Open(t.Context(), []byte(c.config()), base, head)
	if err != nil {
		return opened{}, err
	}
	t.Cleanup(func() { must(t, suite.Close()) })
	run.Cells = slices.DeleteFunc(run.Cells, func(cell result.PlannedCell) bool { return !c.runs(cell.Case) })
	return opened{Suite: suite, run: run, root: root}, nil
}

// openLabel prepares the suite on that server alone.
func (c comparison) openLabel(t *testing.T, server spec) opened {
	root := t.TempDir()
	c.checkOut(t, root, result.Head, server)
	o, _ := startOn(t, root, map[result.Side]string{result.Head: c.config()}, c.runs)
	return o
}

func (c comparison) mustOpen(t *testing.T) opened {
	t.Helper()
	o, err := c.open(t)
	must(t, err)
	return o
}

// startOn prepares the suite for the cases that are kept, with a config for each side that it measures.
// $BOT is the test binary, and the checkouts and the scratch folder are below root.
func startOn(t *testing.T, root string, configs map[result.Side]string, keep func(id string) bool) (opened, *suite.Running) {
	t.Helper()
	o, started, err := prepare(t, root, configs, keep)
	must(t, err)
	return o, started
}

// prepare is startOn, for a suite that may refuse to be prepared.
func prepare(t *testing.T, root string, configs map[result.Side]string, keep func(id string) bool) (opened, *suite.Running, error) {
	t.Helper()
	self, _ := os.Executable()
	setup := subject.Setup{
		Sides: map[result.Side]subject.Checkout{}, Scratch: filepath.Join(root, "scratch"), Logf: t.Logf,
		Host: subject.Host{Bot: self, Environ: os.Environ()}, ConfigRoot: filepath.Join(root, "head"),
	}
	for side, text := range configs {
		cfg, err := toolcheckconfig.Suite.Parse("config", []byte(text))
		must(t, err)
		setup.Sides[side] = subject.Checkout{Dir: filepath.Join(root, string(side)), Config: cfg}
	}
	planned, err := plan(setup.Sides[result.Head].Config, suite.Selection{})
	must(t, err)
	run := result.Run{Format: result.Format, Suites: result.Suites{Definition.Spec(planned)}}
	run.Cells = slices.DeleteFunc(planned.Cells, func(cell result.PlannedCell) bool { return !keep(cell.Case) })
	started, err := Definition.Start(setup)
	must(t, err)
	t.Cleanup(func() { must(t, started.Close()) })
	ids := lists.Keys(run.Cells, func(cell result.PlannedCell) result.CellID { return cell.CellID })
	if err := started.Prepare(t.Context(), ids); err != nil {
		return opened{}, nil, err
	}
	outlook := started.Outlook()
	outlook.ApplyTo(&run, suiteName)
	run.Cells = suite.Expand(run.Cells, suiteName, "", outlook.Found, 0)
	return opened{Suite: started, run: run, root: root}, started, nil
}

func (o opened) trials(t *testing.T, id string, rep int, sides ...result.Side) []result.Trial {
	t.Helper()
	trials, err := o.RunPair(t.Context(), bench.Request{Cell: result.CellID{Suite: suiteName, Case: id}, Rep: rep, Order: sides})
	must(t, err)
	return trials
}

func (o opened) pair(t *testing.T, id string, rep int) (base, head result.Trial) {
	t.Helper()
	trials := o.trials(t, id, rep, result.Head, result.Base)
	return trials[1], trials[0]
}

func (o opened) log(t *testing.T, side result.Side) string {
	t.Helper()
	lines, err := os.ReadFile(filepath.Join(o.root, string(side), "calls.log"))
	must(t, err)
	return string(lines)
}

func (o opened) judge(t *testing.T) judged {
	t.Helper()
	pairs, _, err := bench.Measure(t.Context(), o.run, bench.Options{Suite: o})
	must(t, err)
	return judged{Report: bench.Judge(o.run, pairs), pairs: pairs}
}

// judged is a report, with what each side's server logged.
type judged struct {
	*result.Report
	pairs []result.Pair
	logs  map[result.Side]string
}

func (c comparison) judge(t *testing.T) judged {
	t.Helper()
	o := c.mustOpen(t)
	j := o.judge(t)
	j.logs = map[result.Side]string{result.Base: o.log(t, result.Base), result.Head: o.log(t, result.Head)}
	return j
}

// judgeAsLabels measures the sides apart.
func (c comparison) judgeAsLabels(t *testing.T) judged {
	t.Helper()
	var run result.Run
	var pairs []result.Pair
	trials := map[result.CellID]map[result.Side][]*result.Trial{}
	for side, spec := range map[result.Side]fakemcp.Spec{result.Base: c.base, result.Head: c.head} {
		suite := c.openLabel(t, spec)
		run = suite.run
		_, _, err := bench.Measure(t.Context(), run, bench.Options{Suite: suite, Only: result.Head, Finished: func(p result.Pair) error {
			if trials[p.Cell] == nil {
				trials[p.Cell] = map[result.Side][]*result.Trial{}
			}
			trial := *p.Head                                                                     // the scheduler drops the texts of its own
			trial.Transcript = live.Decode[*result.Transcript](plainjson.Text(trial.Transcript)) // as it is stored
			trials[p.Cell][side] = append(trials[p.Cell][side], &trial)
			pair := result.Pair{Cell: p.Cell, Rep: p.Rep, Phase: result.Screen}
			pair.SetTrial(side, &trial)
			pairs = append(pairs, pair)
			return nil
		}})
		must(t, err)
	}
	for cell, sides := range trials {
		must(t, Definition.CompareLabels(run, cell, sides[result.Base], sides[result.Head]))
	}
	return judged{Report: bench.JudgeLabels(run, pairs)}
}

// moved gives the details of the checks with that status, by case.
func (j judged) moved(status result.Status) map[string]string {
	details := map[string]string{}
	for _, cell := range j.Cells {
		for _, check := range cell.Checks {
			if check.Status == status {
				details[cell.Case] += check.Name + ": " + check.Detail + "\n"
			}
		}
	}
	return details
}

// flagged joins the messages of the cells' flags with that code.
func (j judged) flagged(code result.FlagCode) string {
	var messages []string
	for _, cell := range j.Cells {
		for _, flag := range cell.Flags {
			if flag.Code == code {
				messages = append(messages, flag.Message)
			}
		}
	}
	return strings.Join(messages, "\n")
}

// runFlag gives the message of the run's flag with that code, or nothing.
func (j judged) runFlag(code result.FlagCode) string {
	for _, flag := range j.Flags {
		if flag.Code == code {
			return flag.Message
		}
	}
	return ""
}

// reachOf gives how often a tool of head's was called, and how often that worked.
func (j judged) reachOf(t *testing.T, name string) result.ToolReach {
	t.Helper()
	at := slices.IndexFunc(j.Reach.Tools, func(tool result.ToolReach) bool { return tool.Name == name })
	if at < 0 {
		t.Fatalf("the report's reach lacks %s: %+v", name, j.Reach)
	}
	return j.Reach.Tools[at]
}

// wantWorse wants those cases and no others to be worse, each with a detail that holds the text.
func (j judged) wantWorse(t *testing.T, want map[string]string) {
	t.Helper()
	wantDetails(t, j.moved(result.Worse), want)
	if len(want) > 0 {
		j.wantVerdict(t, result.Regressed)
	}
}

func wantDetails(t *testing.T, got, want map[string]string) {
	t.Helper()
	for id, text := range want {
		if !strings.Contains(got[id], text) {
			t.Errorf("%s: got %q, want %q in it", id, got[id], text)
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %q, want only %q", got, want)
	}
}

func (j judged) wantVerdict(t *testing.T, want result.Verdict) {
	t.Helper()
	if j.Verdict != want {
		t.Errorf("%s (%s), not %s; worse: %q", j.Verdict, j.Reason, want, j.moved(result.Worse))
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in %q", part, got)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func textReply(text string) string { return `{"content": [{"type": "text", "text": "` + text + `"}]}` }

// The tools of shop, by their index.
const (
	addItem = iota
	getItem
	countItems
)

// shop returns a server without file tools, changed as the test says.
func shop(changes ...func(*fakemcp.Spec)) fakemcp.Spec {
	spec := fakemcp.Spec{
		Tools: []fakemcp.Tool{
			addItem: {Reply: textReply("added $ARGUMENTS"), Writes: "items.json", Declaration: `{
				"name": "add_item", "description": "Adds an item.",
				"inputSchema": {"type": "object", "required": ["name"],
					"properties": {"name": {"type": "string"}, "size": {"$ref": "#/$defs/Size"},
						"tags": {"type": "array", "items": {"type": "object", "properties": {"key": {"type": "string"}}}}},
					"$defs": {"Size": {"type": "string", "enum": ["small", "large"]}}}}`},
			getItem: {Reply: textReply("a hat"), Declaration: `{
				"name": "get_item", "annotations": {"readOnlyHint": true, "openWorldHint": false},
				"inputSchema": {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}}}`},
			countItems: {Reply: `{"content": [], "structuredContent": {"count": 2}}`, Declaration: `{
				"name": "count_items", "annotations": {"readOnlyHint": true, "openWorldHint": false}, "inputSchema": {"type": "object"},
				"outputSchema": {"type": "object", "required": ["count"], "properties": {"count": {"type": "integer"}}}}`},
		},
		Prompts:   []string{`{"name": "review", "arguments": [{"name": "tone"}]}`},
		Resources: []string{`{"name": "stock", "uri": "shop://stock"}`},
		Templates: []string{`{"name": "item", "uriTemplate": "shop://items/{id}"}`},
	}
	for _, change := range changes {
		change(&spec)
	}
	return spec
}

// redeclare replaces a piece of a tool's declaration.
func redeclare(tool int, old, replacement string) func(*fakemcp.Spec) {
	return func(spec *fakemcp.Spec) {
		if !strings.Contains(spec.Tools[tool].Declaration, old) {
			panic("the declaration lacks " + old)
		}
		spec.Tools[tool].Declaration = strings.Replace(spec.Tools[tool].Declaration, old, replacement, 1)
	}
}

func offering(declaration string) func(*fakemcp.Spec) {
	return func(spec *fakemcp.Spec) { spec.Tools = append(spec.Tools, fakemcp.Tool{Declaration: declaration}) }
}

// wantBroken runs one pair of each case. It wants head to fail a check that base passes in those cases and no others,
// each with a name or a detail that holds the text. It spares the repetitions in which the judge would confirm that.
func (c comparison) wantBroken(t *testing.T, want map[string]string) {
	t.Helper()
	o := c.mustOpen(t)
	got := map[string]string{}
	for _, cell := range o.run.Cells {
		base, head := o.pair(t, cell.Case, 1)
		for _, outcome := range head.Checks {
			if !outcome.Passed && check.List(base.Checks).Passed(check.Check{Name: outcome.Name}) {
				got[cell.Case] += outcome.Name + ": " + outcome.Detail + "\n"
			}
		}
	}
	wantDetails(t, got, want)
}

// withCommand offers a tool that takes no argument, and runs a shell command.
func withCommand(name, command string) func(*fakemcp.Spec) {
	return func(spec *fakemcp.Spec) {
		spec.Tools = append(spec.Tools, fakemcp.Tool{Declaration: plainTool(name), Runs: command})
	}
}

func plainTool(name string) string {
	return `{"name": "` + name + `", "inputSchema": {"type": "object"}}`
}
