package doctor_test

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/setup/doctor"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

// threeTools stands in for toolcheck on a server whose tool list works, get fails, and deploy is left uncalled.
type threeTools struct{ newSuite }

func (threeTools) Outlook() suite.Outlook {
	return suite.Outlook{
		Found: []string{"calls/list", "calls/get"},
		Flags: []result.Flag{{Code: result.Uncontained, Message: "deploy needs user namespaces"}},
	}
}

func (threeTools) RunPair(_ context.Context, request bench.Request) ([]result.Trial, error) {
	called := map[string]map[string]result.ToolUse{
		"calls/list": {"list": {Calls: 1, Worked: 1}, "deploy": {}},
		"calls/get":  {"get": {Calls: 3, LastError: "no such key", Hint: "values: {get.key: [KEY]}"}},
	}
	return []result.Trial{{Called: called[request.Cell.Case]}}, nil
}

func TestToolsThatNeverWorkedOrWereNotCalledAreWarnings(t *testing.T) {
	definition := toolcheck.Definition
	definition.Open = func(subject.Setup) (suite.Instance, error) { return threeTools{}, nil }
	definition.Plan = func(*config.Config, suite.Selection) (suite.Plan, error) {
		return suite.Plan{Cells: []result.PlannedCell{{CellID: result.CellID{Suite: "toolcheck", Case: "calls/*"}, Family: true}}}, nil
	}
	cfg, err := plan.ConfigFormat.Parse("benchbot.yml", []byte("toolcheck: {mcp: $REV/server}"))
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	console := app.Console{Dir: newRepo(t).Dir, Stdout: &stdout, Stderr: &stderr}
	healthy, err := doctor.RunSuites(t.Context(), console, cfg, []suite.Definition{definition}, doctor.Options{})
	want := regexp.MustCompile(`(?s)ok +tools +1 of 3 tools worked\nwarn +tools +get never worked, in 3 calls.*no such key.*` +
		`values: \{get.key: \[KEY\]\}\nwarn +tools +deploy needs user namespaces.*see the warnings`)
	if err != nil || !healthy || !want.MatchString(stdout.String()) {
		t.Errorf("healthy: %t, error: %v, in\n%s", healthy, err, &stdout)
	}
}
