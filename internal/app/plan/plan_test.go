package plan

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

func planOf(t *testing.T, selection suite.Selection, shards int) (*Plan, error) {
	cfg, err := ConfigFormat.Parse("benchbot.yml", []byte(`
readtool: {mcp: $REV/server, models: [probe, m], tasks: [{id: own, prompt: Say hello., expect: {contains: [hello]}}]}
hook: {command: $REV/hook $DB, scales: [10, 20]}
`))
	if err != nil {
		t.Fatal(err)
	}
	before := cfg.Hash()
	p, err := Make(cfg, selection, shards)
	if cfg.Hash() != before {
		t.Error("planning changed the caller's config")
	}
	return p, err
}

func TestEachSuitesKeyInTheConfigIsItsName(t *testing.T) {
	for _, definition := range registered {
		if name := definition.Spec(suite.Plan{}).Name; definition.Config.Key != name {
			t.Errorf("the suite %s has the key %q", name, definition.Config.Key)
		}
	}
}

func TestWhatASelectionPlans(t *testing.T) {
	for _, c := range []struct {
		selection suite.Selection
		shards    int
		want      string
	}{
		{selection: suite.Selection{Tasks: []string{"unicode_nfd"}}, want: "[{readtool unicode_nfd probe 3 0} {readtool unicode_nfd m 3 0}]"},
		{selection: suite.Selection{Tasks: []string{"own"}, SkipModels: true}, want: "[{readtool own probe 3 0}]"},
		{selection: suite.Selection{Tasks: []string{"*/stop"}, Scales: []int{9, 5, 9}, Reps: 4}, // a tool may be named stop
			want: "[{toolcheck calls/* 4 0} {hook claude/stop 5 4 0} {hook claude/stop 9 4 0}]"},
		{selection: suite.Selection{Tasks: []string{"own"}, Models: []string{"x", "x"}, Grid: []string{"A=1,2,3"}}, shards: 2,
			want: "[{readtool own x A=1 3 1} {readtool own x A=2 3 2} {readtool own x A=3 3 1}]"},
	} {
		p, err := planOf(t, c.selection, c.shards)
		if err != nil {
			t.Fatal(err)
		}
		var cells []string
		for _, cell := range p.Run.Cells {
			cells = append(cells, fmt.Sprintf("{%s %d %d}", cell.CellID, cell.Reps, cell.Shard))
		}
		if got := fmt.Sprint(cells); got != c.want {
			t.Errorf("%+v planned %s", c.selection, got)
		}
	}
}

func TestToolcheckRunsByDefault(t *testing.T) {
	const server = "readtool: {mcp: $REV/server}\n"
	for _, c := range []struct {
		text      string
		selection suite.Selection
		want      string // each suite, and its cells' repetitions
	}{
		{text: server, want: "[readtool:3 toolcheck:1]"},
		{text: server, selection: suite.Selection{Reps: 300}, want: "[readtool:300 toolcheck:3]"},
		{text: server, selection: suite.Selection{Suites: []string{"readtool"}}, want: "[readtool:3]"},
		{text: server, selection: suite.Selection{Suites: []string{"toolcheck"}, Reps: 5}, want: "[toolcheck:5]"},
		{text: server, selection: suite.Selection{Tasks: []string{"edit/*"}, Reps: 5}, want: "[toolcheck:5]"},
		{text: server, selection: suite.Selection{Reps: 9, Grid: []string{"A=1,2"}}, want: "[readtool:9 toolcheck:1]"},
		{text: server + `toolcheck: {skip: "*"}`, want: "[readtool:3]"},
		{text: "toolcheck: {mcp: $REV/server}", want: "[toolcheck:1]"},
	} {
		cfg, err := ConfigFormat.Parse("benchbot.yml", []byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		p, err := Make(cfg, c.selection, 0)
		if err != nil {
			t.Fatal(err)
		}
		got := lists.Keys(p.Run.Cells, func(cell result.PlannedCell) string { return fmt.Sprint(cell.Suite, ":", cell.Reps) })
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s with %+v planned %v", c.text, c.selection, got)
		}
	}
}

func TestMistakesAboutCasesAndRolesGetShortAdvice(t *testing.T) {
	for _, c := range []struct{ keys, task, want string }{
		{keys: "}", task: "edit/crfl", want: `unknown task "edit/crfl"; did you mean "edit/crlf"? Or choose from interface/*, `},
		{keys: ", skip: edit/crlf}", task: "edit/crlf", want: `unknown task "edit/crlf"`},
		{keys: ", skip: edits/*}", want: `toolcheck.skip: "edits/*" matches no case`},
		{keys: "}\nroles: {grep: {tool: x}}", want: `unknown role "grep"; choose from read`},
	} {
		cfg, err := ConfigFormat.Parse("benchbot.yml", []byte("toolcheck: {mcp: x"+c.keys))
		if err != nil {
			t.Fatal(err)
		}
		_, err = Make(cfg, suite.Selection{Tasks: strings.Fields(c.task)}, 0)
		if err == nil || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 400 {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestAFullRunLeavesOptionalCellsOutAndDescribesOwnCases(t *testing.T) {
	p, err := planOf(t, suite.Selection{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, cell := range p.Run.Cells {
		if cell.Case == "unicode_nfd" && cell.Variant != result.Probe {
			t.Errorf("%s is planned", cell.CellID)
		}
	}
	if own := p.Run.Suites[0].Cases["own"]; own != "Say hello." || p.Run.Filter != "" || p.Provider != "openrouter" {
		t.Errorf("described as %q, with the filter %q and the provider %q", own, p.Run.Filter, p.Provider)
	}
}

func TestABadSelectionIsTheUsersMistake(t *testing.T) {
	for want, selection := range map[string]suite.Selection{
		`unknown suite "hooks"; choose from readtool, `: {Suites: []string{"hooks"}},
		`unknown task "own"`:                            {Suites: []string{"hook"}, Tasks: []string{"own"}},
		`unknown provider`:                              {Provider: "nobody"},
		`would share the results folder`:                {Models: []string{"a/b", "A_b"}},
		`each must be from 1`:                           {Scales: []int{0}},
		`reps is 1001`:                                  {Reps: 1001},
		`is not NAME=value`:                             {Grid: []string{"A"}},
	} {
		_, err := planOf(t, selection, 0)
		if err == nil || !strings.Contains(err.Error(), want) || exit.ForError(err) != exit.BadUsage {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// careless is a suite that stores a secret.
type careless struct{ suite.Instance }

func (careless) RunPair(context.Context, bench.Request) ([]result.Trial, error) {
	return []result.Trial{{Stored: "the-secret-key"}}, nil
}

func TestAPairGoesToItsOwnSuiteAndComesBackWithNoSecret(t *testing.T) {
	definition := suite.Definition{
		Description: []byte(`{"name": "careless"}`),
		Open:        func(subject.Setup) (suite.Instance, error) { return careless{}, nil },
	}
	running, err := definition.Start(subject.Setup{
		Host:  subject.Host{Environ: []string{"KEY=the-secret-key"}},
		Sides: map[result.Side]subject.Checkout{result.Head: {Config: &config.Config{KeepEnv: []string{"KEY"}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	instances := &Instances{open: map[instanceKey]*suite.Running{{suite: "careless"}: running}}
	trials, err := instances.RunPair(t.Context(), bench.Request{Cell: result.CellID{Suite: "careless"}})
	if err != nil || trials[0].Stored != "$KEY" {
		t.Errorf("got %+v, %v", trials, err)
	}
	if _, err := instances.RunPair(t.Context(), bench.Request{Cell: result.CellID{Suite: "other"}}); err == nil {
		t.Error("a pair of an unknown suite was run")
	}
}
