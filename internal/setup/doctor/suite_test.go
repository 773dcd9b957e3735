package doctor_test

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/setup/doctor"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

type newSection struct{ Subject }

type Subject struct {
	Command string            `yaml:"command" program:"name"`
	Env     map[string]string `yaml:"env"`
}

func (*newSection) Complete(*config.Checker)             {}
func (*newSection) CheckSubject(*config.Checker, string) {}
func (s *newSection) Outline() config.Outline            { return config.Outline{Env: &s.Env, FromCheckout: true} }

// newSuite is a suite that the doctor has no steps for. It plans an optional case, and then a usual one.
type newSuite struct {
	provider              string
	onlyOptional          bool
	planning, preparation error
	trial                 result.Trial
	scratch               string
}

func (s newSuite) definition(name string) suite.Definition {
	return suite.Definition{
		Description: []byte("{}"),
		Config:      config.Suite{Key: name, Section: new(newSection)},
		Plan: func(*config.Config, suite.Selection) (suite.Plan, error) {
			slow, usual := result.CellID{Suite: name, Case: "slow"}, result.CellID{Suite: name, Case: "usual"}
			return suite.Plan{
				Cells:    []result.PlannedCell{{CellID: slow}, {CellID: usual}},
				Optional: map[result.CellID]bool{slow: true, usual: s.onlyOptional},
				Provider: s.provider,
			}, s.planning
		},
		Open: func(setup subject.Setup) (suite.Instance, error) {
			s.scratch = setup.Scratch
			_, err := os.Stat(s.scratch)
			return s, err
		},
	}
}

func (s newSuite) Prepare(context.Context, []result.CellID) error { return s.preparation }
func (newSuite) Outlook() suite.Outlook                           { return suite.Outlook{} }
func (newSuite) Rest()                                            {}
func (s newSuite) Close() error                                   { return os.RemoveAll(s.scratch) }

func (s newSuite) RunPair(context.Context, bench.Request) ([]result.Trial, error) {
	return []result.Trial{s.trial}, nil
}

func TestASuiteWithNoStepsOfItsOwnHasItsFirstUsualCaseTried(t *testing.T) {
	failing := func(choice bool) result.Trial {
		return result.Trial{Checks: []result.Check{{Name: "prints", Detail: "it is silent", Choice: choice}}}
	}
	crash := result.Trial{Error: "it crashed"}
	for name, each := range map[string]struct {
		suite   newSuite
		options doctor.Options
		want    string
	}{
		"sound":           {want: `ok +second +usual ran`},
		"a failed choice": {suite: newSuite{trial: failing(true)}, want: `ok +second +usual ran`},
		"a failed check":  {suite: newSuite{trial: failing(false)}, want: `warn +second +usual: prints: it is silent`},
		"a failed trial":  {suite: newSuite{trial: crash}, want: `FAIL +second +usual: it crashed`},
		"no start":        {suite: newSuite{preparation: errors.New("no port")}, want: `FAIL +second +usual: no port`},
		"no plan":         {suite: newSuite{planning: errors.New("bad key")}, want: `FAIL +second +bad key`},
		"no case":         {suite: newSuite{onlyOptional: true}, want: `warn +second +it has no case`},
		"a model":         {suite: newSuite{provider: "paid", trial: crash}, want: `note +second .*--call-models`},
		"a model, when asked": {
			suite: newSuite{provider: "paid"}, options: doctor.Options{CallModels: true}, want: `ok +second +usual ran`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			first, second, unused := newSuite{}.definition("first"), each.suite.definition("second"), newSuite{}.definition("unused")
			text := []byte("first: {command: a}\nsecond: {command: b}")
			cfg, err := config.Format{first.Config, second.Config, unused.Config}.Parse("benchbot.yml", text)
			if err != nil {
				t.Fatal(err)
			}
			var stdout, stderr strings.Builder
			console := app.Console{Dir: newRepo(t).Dir, Stdout: &stdout, Stderr: &stderr}
			healthy, err := doctor.RunSuites(t.Context(), console, cfg, []suite.Definition{first, second, unused}, each.options)
			printed := stdout.String()
			if err != nil || healthy == strings.HasPrefix(each.want, "FAIL") {
				t.Errorf("healthy: %t, error: %v", healthy, err)
			}
			if !regexp.MustCompile(`ok +first .*\n`+each.want).MatchString(printed) || strings.Contains(printed, "unused") {
				t.Errorf("want %s, and nothing of the unused suite, in\n%s", each.want, printed)
			}
		})
	}
}
