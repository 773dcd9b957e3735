package readtool

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/benchbot/benchbot/bench/internal/agent"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/task"
)

// run is one trial in the making.
type run struct {
	suite   *Suite
	side    result.Side
	config  *readtoolconfig.Section // as this side sees it
	task    task.Task
	dirs    *subject.Folders
	launch  subject.Launch
	url     string // of a server that speaks HTTP
	serving gateway.Trial
	offered []offeredTool // by a server, once it has started
	crash   string        // says which call the server died in, if it did
}

func (s *Suite) newRun(side result.Side, chosen task.Task, model string, dirs *subject.Folders) *run {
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
		r.serving.Key, r.serving.ToolTimeout = "bench-"+rand.Text(), cfg.ToolTimeout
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

// startLimit is how long a server may take to list its tools.
func (r *run) startLimit() time.Duration {
	return max(30*time.Second, r.config.ToolTimeout)
}

// perform runs the trial. The subject's failure is in the record; an error ends the whole run.
func (r *run) perform(ctx context.Context) (gateway.Record, error) {
	command, err := r.setUp()
	if err != nil {
		return gateway.Record{}, err
	}
	drive := r.driveServer
	if r.isAgent() {
		drive = agent.Run
	}
	session := r.suite.gateway.Begin(ctx, r.serving)
	record, failure := drive(session, command)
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

// setUp resets the folders and returns the command to start in them.
func (r *run) setUp() (proc.Command, error) {
	host := r.suite.setup.Host
	err := r.dirs.Reset(r.suite.pool.templates[r.task.Workspace])
	if err != nil {
		return proc.Command{}, err
	}
	r.url, err = r.launch.OpenPort(r.config.URL)
	if err != nil {
		return proc.Command{}, err
	}
	if err := r.dirs.WriteFiles(r.config.Files, host.Scope(r.launch)); err != nil {
		return proc.Command{}, fmt.Errorf("readtool.files: %w", err)
	}
	return host.Command(r.launch, cmp.Or(r.config.Agent, r.config.MCP))
}
