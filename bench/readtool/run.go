package readtool

import (
	"cmp"
	"context"
	"fmt"

	"github.com/benchbot/benchbot/bench/internal/agent"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/task"
)

// run is one trial in the making.
type run struct {
	suite   *instance
	side    result.Side
	config  *readtoolconfig.Section // as this side sees it
	task    task.Task
	dirs    *subject.Folders
	launch  subject.Launch
	serving gateway.Trial
	offered []offeredTool // by a server, once it has started
	crash   string        // says which call the server died in, if it did
}

func (s *instance) newRun(side result.Side, chosen task.Task, model string, dirs *subject.Folders) *run {
	checkout := s.setup.Sides[side]
	cfg := readtoolconfig.Of(checkout.Config)
	r := &run{
		suite: s, side: side, config: cfg, task: chosen, dirs: dirs,
		launch:  subject.Launch{Checkout: checkout, Vars: dirs.Vars(), Env: cfg.Env},
		serving: gateway.Trial{Model: model, Prompt: chosen.Prompt, Timeout: cfg.Timeout, MaxTurns: cfg.MaxTurns},
	}
	r.serving.Upstream = r.withHints(s.probes[side].Next)
	if model != result.Probe {
		r.serving.Upstream = s.provider
	}
	hidden := dirs.Vars()
	hidden["REV"] = checkout.Dir
	r.launch.Vars["PROMPT"], r.launch.Vars["MODEL"] = chosen.Prompt, model
	if r.isAgent() {
		r.serving.Key, r.serving.ToolTimeout = agent.NewKey(), cfg.ToolTimeout
		r.launch.Vars["BASE_URL"], r.launch.Vars["API_KEY"] = s.baseURL, r.serving.Key
		hidden["BASE_URL"], hidden["API_KEY"] = s.baseURL, r.serving.Key
	}
	// An id that the task itself names is part of the question or the answer.
	stable := chosen.Prompt
	for _, own := range cfg.Tasks {
		if own.ID == chosen.ID {
			stable += fmt.Sprint(own.Expect)
			r.serving.KeepIDs = len(own.Expect.Matches)+len(own.Expect.NotMatches) > 0
		}
	}
	r.serving.Mask = volatile.NewMask(hidden).Keeping(stable)
	return r
}

func (r *run) isAgent() bool { return r.config.Agent != "" }

func (r *run) isProbe() bool { return r.serving.Model == result.Probe }

// perform runs the trial. The subject's failure is in the record; an error ends the whole run.
func (r *run) perform(ctx context.Context) (gateway.Record, error) {
	program, err := r.setUp()
	if err != nil {
		return gateway.Record{}, err
	}
	record, failure := r.drive(r.suite.gateway.Begin(ctx, r.serving), program)
	switch {
	case ctx.Err() != nil:
		return record, ctx.Err()
	case kindOf(record.Err, gateway.Fatal, gateway.Unserved):
		return record, fmt.Errorf("model %s: %w", r.serving.Model, record.Err)
	case record.Protocol == "": // the subject's own failure says more than that the time ran out
		record.Err = cmp.Or(failure, record.Err)
	default:
		record.Err = cmp.Or(record.Err, failure)
	}
	return record, nil
}

// setUp resets the folders and returns the program to start in them.
func (r *run) setUp() (subject.Program, error) {
	if err := r.dirs.Reset(r.suite.pool.templates[r.task.Workspace]); err != nil {
		return subject.Program{}, err
	}
	return r.suite.setup.Host.Program(r.launch, r.dirs, subject.Recipe{
		Section: "readtool", Command: r.config.Command(), URL: r.config.URL, Files: r.config.Files,
	})
}

// drive runs the subject until its session with the model ends. An error is the subject's failure.
func (r *run) drive(session *gateway.Session, program subject.Program) (gateway.Record, error) {
	if r.isAgent() {
		return agent.Run(session, program.Command)
	}
	return r.driveServer(session, program)
}
