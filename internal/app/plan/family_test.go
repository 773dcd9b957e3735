package plan_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
	_ "github.com/benchbot/benchbot/internal/testing/roomy"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const (
	secret    = "the-value-of-a-key"
	baseTools = "create=ok\nGet it=ok\na/b.c=ok\nany*=ok\nanyone=ok\nlogin=fails\n"
	headTools = "create=ok\nGet it=ok\na/b.c=fails\nany*=ok\nanyone=ok\nlogin=fails\nfresh=fails\n"
)

// caller is a suite with the family calls/*. A side's file "tools" lists its tools, and says which work.
type caller struct {
	tools    map[result.Side]map[string]string
	prepared []string // each call of Prepare, as its seed and cases
	seed     uint64
	flags    []result.Flag
	onPair   func()
}

func (c *caller) definition() suite.Definition {
	definition := toolcheck.Definition
	definition.Plan = func(*config.Config, suite.Selection) (suite.Plan, error) {
		return suite.Plan{OwnCases: map[string]string{"calls/*": "Calling *"}, Cells: []result.PlannedCell{
			{CellID: result.CellID{Suite: "toolcheck", Case: "starts"}, Reps: 1},
			{CellID: result.CellID{Suite: "toolcheck", Case: "calls/*"}, Reps: 1, Family: true},
		}}, nil
	}
	definition.Open = c.open
	definition.Decide = func(sides check.Sides) error {
		for _, head := range sides.Head {
			if len(sides.Base[0].Checks) == 0 && len(head.Checks) > 0 && !head.Checks[0].Passed {
				head.Flags = append(head.Flags, result.Flag{Code: result.WorthALook, Message: "it fails"})
			}
		}
		return nil
	}
	return definition
}

func (c *caller) open(setup subject.Setup) (suite.Instance, error) {
	c.seed, c.tools = setup.Seed, map[result.Side]map[string]string{}
	for side, checkout := range setup.Sides {
		text, err := os.ReadFile(filepath.Join(checkout.Dir, "tools"))
		if err != nil {
			return nil, err
		}
		c.tools[side] = map[string]string{}
		for line := range strings.Lines(string(text)) {
			name, state, _ := strings.Cut(strings.TrimSpace(line), "=")
			c.tools[side]["calls/"+name] = state
		}
	}
	return c, nil
}

func (c *caller) Prepare(_ context.Context, cells []result.CellID) error {
	c.prepared = append(c.prepared, fmt.Sprint(c.seed, lists.Keys(cells, func(id result.CellID) string { return id.Case })))
	return nil
}

func (c *caller) Outlook() suite.Outlook {
	found := slices.AppendSeq(slices.Collect(maps.Keys(c.tools[result.Base])), maps.Keys(c.tools[result.Head]))
	return suite.Outlook{Found: found, Flags: c.flags}
}

func (c *caller) Rest()        {}
func (c *caller) Close() error { return nil }

func (c *caller) RunPair(_ context.Context, request bench.Request) (trials []result.Trial, _ error) {
	if c.onPair != nil {
		c.onPair()
	}
	for _, side := range request.Order {
		name := strings.TrimPrefix(request.Cell.Case, "calls/")
		trial := result.Trial{Checks: []result.Check{{Name: "works", Passed: true}}}
		switch state := c.tools[side][request.Cell.Case]; {
		case name == "starts":
		case state == "ok":
			trial.Called = map[string]result.ToolUse{name: {Calls: 1, Worked: 1}}
		case state == "fails":
			trial.Checks[0].Passed, trial.Script = false, "- id: "+name
			trial.Called = map[string]result.ToolUse{name: {Calls: 1, LastError: "no"}}
		default:
			trial.Checks = nil
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

type rig struct {
	*caller
	t       *testing.T
	repo    *testbot.Repo
	console app.Console
	config  *config.Config
}

func newRig(t *testing.T, base, head string) rig {
	r := rig{caller: new(caller), t: t, repo: testbot.NewRepo(t)}
	plan.RegisterOnly(t, r.definition())
	r.repo.Write("tools", base)
	r.repo.Commit("base")
	r.repo.Write("tools", head)
	r.console = app.Console{Dir: r.repo.Dir, Stdout: io.Discard, Stderr: io.Discard, Host: subject.Host{Environ: []string{"KEY=" + secret}}}
	var err error
	r.config, err = plan.ConfigFormat.Parse("benchbot.yml", []byte("keep_env: [KEY]\ntoolcheck: {mcp: $REV/server}"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r rig) must(outcome app.Outcome, err error) app.Outcome {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
	return outcome
}

func (r rig) compare(c app.Comparison) app.Outcome {
	r.t.Helper()
	c.Config = r.config
	if c.Out == "" {
		c.Out = r.t.TempDir()
	}
	return r.must(app.Compare(r.t.Context(), r.console, c))
}

func casesIn(report *result.Report) string {
	var names []string
	for _, cell := range report.Cells {
		names = append(names, strings.TrimPrefix(cell.Case, "calls/"))
	}
	return strings.Join(names, ",")
}

// wantWhole checks the report of a full comparison of baseTools with headTools.
func wantWhole(t *testing.T, report *result.Report) {
	t.Helper()
	got := []string{string(report.Verdict), report.Doubt}
	for _, cell := range report.Cells {
		if cell.Script != "" {
			got = append(got, fmt.Sprint(cell.Script, " ", result.HasFlag(cell.Flags, result.WorthALook)))
		}
	}
	worked, failed, _ := report.Reach.Split()
	got = append(got, fmt.Sprint(len(report.Cells), len(worked), len(failed)))
	if want := []string{"regressed", "", "- id: a/b.c false", "- id: fresh true", "8 4 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q; the reason is %q", got, want, report.Reason)
	}
}

func TestAFamilyIsReplacedByItsMembers(t *testing.T) {
	r := newRig(t, baseTools, headTools)
	report := r.compare(app.Comparison{Seed: 7}).Report
	wantWhole(t, report)
	if got := casesIn(report); got != "starts,Get it,a/b.c,any*,anyone,create,fresh,login" || r.prepared[0] != "7 [starts calls/*]" {
		t.Errorf("the cases are %s, and Prepare got %s", got, r.prepared)
	}
	for _, name := range []string{"calls/a/b.c", "calls/*"} {
		if accepted, err := result.SelectAcceptable(report.Acceptable(), []string{name}); err != nil || len(accepted) == 0 {
			t.Errorf("%s accepts nothing: %v", name, err)
		}
	}
	swept := r.compare(app.Comparison{Selection: suite.Selection{Tasks: []string{"calls/create"}, Grid: []string{"A=1,2"}}}).Report
	if casesIn(swept) != "create,create" || swept.Cells[1].Setting != "A=2" {
		t.Errorf("a sweep has %+v", swept.Cells)
	}
}

func TestTasksChooseAmongTheMembers(t *testing.T) {
	r := newRig(t, baseTools, headTools)
	for tasks, want := range map[string]string{
		"calls/*":                    "Get it,a/b.c,any*,anyone,create,fresh,login",
		"starts,calls/any*":          "starts,any*",
		"*/a*,calls/Get?it":          "Get it,a/b.c,any*,anyone",
		"calls/create,calls/creates": `unknown task "calls/creates"; did you mean "calls/create"? Or choose from calls/Get it, calls/a/b.c, `,
	} {
		report := r.compare(app.Comparison{Selection: suite.Selection{Tasks: strings.Split(tasks, ",")}}).Report
		refused := report.Verdict == result.Error && strings.HasPrefix(report.Reason, want)
		if got := casesIn(report); got != want && !refused {
			t.Errorf("%s: got %s (%s), want %s", tasks, got, report.Reason, want)
		}
	}
}

func TestAFamilyWithNoMembersLeavesNoCell(t *testing.T) {
	r := newRig(t, "", "")
	if report := r.compare(app.Comparison{}).Report; casesIn(report) != "starts" || report.Verdict != result.NoChange {
		t.Errorf("got %s with %s", report.Verdict, casesIn(report))
	}
	report := r.compare(app.Comparison{Selection: suite.Selection{Tasks: []string{"calls/*"}}}).Report
	if !strings.Contains(report.Reason, "no case under calls/*") {
		t.Errorf("alone, it gives %s: %s", report.Verdict, report.Reason)
	}
}

func TestShardsDealTheMembersAndMergeSeesWhatIsMissing(t *testing.T) {
	r := newRig(t, baseTools, headTools)
	var dirs []string
	for index := 1; index <= 3; index++ {
		outcome := r.compare(app.Comparison{Shard: result.Shard{Index: index, Count: 3}})
		if outcome.Report.Verdict == result.Error || len(outcome.Report.Cells) > 6 {
			t.Errorf("shard %d has %s: %s", index, casesIn(outcome.Report), outcome.Report.Reason)
		}
		dirs = append(dirs, outcome.Dir)
	}
	merge := func(dirs ...string) *result.Report {
		return r.must(app.Merge(t.TempDir(), dirs, archive.Origin{}, nil)).Report
	}
	wantWhole(t, merge(dirs...))
	if report := merge(dirs[0], dirs[2]); !result.HasFlag(report.Flags, result.ShardMissing) {
		t.Errorf("without a shard, the flags are %v", report.Flags)
	}

	// The first shard is killed before it finds the members, and leaves no flag.
	planned, err := app.DryRun(t.Context(), r.console, app.Comparison{Config: r.config, Shard: result.Shard{Index: 1, Count: 3}})
	killed := archive.Folder{Path: t.TempDir()}
	if err != nil || killed.WriteRun(planned) != nil {
		t.Fatal("the plan was not stored: ", err)
	}
	if report := merge(killed.Path, dirs[1], dirs[2]); len(report.Cells) != 8 || report.Reason+report.Doubt == "" {
		t.Errorf("with a killed shard, it is %s with %s", report.Verdict, casesIn(report))
	}
}

func TestARunResumesWithItsMembersSeedAndFlag(t *testing.T) {
	r := newRig(t, baseTools, headTools)
	r.flags = []result.Flag{{Code: result.Uncontained, Message: "deploy was not called"}}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	pairs, out := 0, t.TempDir()
	r.onPair = func() {
		if pairs++; pairs == 3 {
			interrupt()
		}
	}
	r.must(app.Compare(ctx, r.console, app.Comparison{Config: r.config, Out: out, Seed: 7}))
	wantWhole(t, r.compare(app.Comparison{Out: out}).Report)
	finished := r.compare(app.Comparison{Out: out}).Report
	wantWhole(t, finished)
	if want := slices.Repeat([]string{"7 [starts calls/*]"}, 2); !slices.Equal(r.prepared, want) || !slices.Equal(finished.Flags, r.flags) {
		t.Errorf("Prepare got %q, and the flags are %v", r.prepared, finished.Flags)
	}
}

func TestLabelsMayDifferInTheirMembers(t *testing.T) {
	r := newRig(t, baseTools, baseTools)
	for name, tools := range map[string]string{"old": baseTools, "new": headTools, "fewer": "create=ok"} {
		r.repo.Write("tools", tools)
		if _, err := app.RunLabel(t.Context(), r.console, name, r.config, suite.Selection{}); err != nil {
			t.Fatal(err)
		}
	}
	wantWhole(t, r.must(app.CompareLabels(t.Context(), r.console, "old", "new", t.TempDir(), nil)).Report)
	report := r.must(app.CompareLabels(t.Context(), r.console, "old", "fewer", t.TempDir(), nil)).Report
	if report.Verdict != result.Inconclusive || !strings.Contains(report.Reason, "only base has this") {
		t.Errorf("with fewer members, it is %s: %s", report.Verdict, report.Reason)
	}
}

func TestASecretInAMembersNameIsHiddenAndTheCaseStillRuns(t *testing.T) {
	r := newRig(t, "get_"+secret+"=ok", "get_"+secret+"=fails")
	report := r.compare(app.Comparison{}).Report
	if casesIn(report) != "starts,get_$KEY" || report.Verdict != result.Regressed || report.Reach.Tools[0].Name != "get_$KEY" {
		t.Errorf("got %s with %s, and %v", report.Verdict, casesIn(report), report.Reach)
	}
}
