package workflow

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/github/forge"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/suite"
)

// source is what started a run.
type source string

const (
	fromPush    source = "pull_request"
	fromCommand source = "command"
	fromQueue   source = "merge_group"
	fromSweep   source = "sweep"
	fromForkRun source = "self_reported"
)

// jobPlan is all that is decided before any of the subject's code runs. It passes between jobs as JSON.
// It names commits by id, so a later push cannot change what is built.
type jobPlan struct {
	Source  source    `json:"source"`
	PR      int       `json:"pr,omitempty"`
	Title   string    `json:"title"`
	Check   string    `json:"check"`
	RunID   string    `json:"run_id"`
	Started time.Time `json:"started"`
	// Config is the config's path, unless that is the default one.
	Config string `json:"config,omitempty"`
	// Target is the branch that the pull request is to be merged into.
	Target string `json:"target,omitempty"`
	// Superseded is a run of a commit that may no longer be the pull request's head. It must cancel no other.
	Superseded bool `json:"superseded,omitempty"`
	// Unprivileged runs leave publishing to the workflow_run workflow.
	Unprivileged bool `json:"unprivileged,omitempty"`

	Base       string          `json:"base"`
	Head       string          `json:"head"`
	ConfigRev  string          `json:"config_rev"`
	ConfigHash string          `json:"config_hash,omitempty"` // as the results must have it
	Budget     *config.Budget  `json:"budget,omitempty"`      // replaces the config's
	Selection  suite.Selection `json:"selection"`
	Shards     int             `json:"shards"`
	Flags      []result.Flag   `json:"flags,omitempty"`
	// Weakenings are found here, and not where the pull request's code runs.
	Weakenings []result.Weakening `json:"weakenings,omitempty"`

	// With any of these there is nothing to measure, but something to publish.
	Accept  *acceptRequest `json:"accept,omitempty"`
	Skipped bool           `json:"skipped,omitempty"`
	Failure *failure       `json:"failure,omitempty"`
}

type failure struct {
	Message  string `json:"message"`
	ExitCode int    `json:"exit_code"`
}

func (p *jobPlan) measures() bool { return !p.Skipped && p.Failure == nil && p.Accept == nil }

// ignored is an event that calls for no run and no result.
type ignored string

func (i ignored) Error() string { return string(i) }

// obtainPlan returns the plan job's plan, or else makes one. It returns nil when there is nothing to do.
func (j *job) obtainPlan(ctx context.Context) *jobPlan {
	p := &jobPlan{RunID: j.runner.RunID, Started: time.Now().UTC(), Shards: j.inputs.shards,
		Config: configName(j.inputs.config), Selection: suite.Selection{Models: j.inputs.models}}
	err := j.catchPanic(func() error {
		if j.inputs.plan == "" {
			return j.fillPlan(ctx, p)
		}
		p = new(jobPlan)
		err := readPlan(j.inputs.plan, p)
		j.inputs.config = cmp.Or(p.Config, j.inputs.config)
		return err
	})
	if reason, ok := errors.AsType[ignored](err); ok {
		j.log.Printf("Nothing to do: %s.", reason)
		return nil
	}
	if j.inputs.mistake != nil {
		err = exit.Usage(j.inputs.mistake)
	}
	if err != nil {
		if ctx.Err() != nil {
			err = errCancelled
		}
		p.Skipped, p.Accept = false, nil
		p.Failure = &failure{j.secrets.Redact(err.Error()), exit.ForError(err)}
	}
	if j.inputs.mode == modeAll {
		p.Shards = 1
	}
	return p
}

func (j *job) fillPlan(ctx context.Context, p *jobPlan) error {
	switch j.runner.EventName {
	case "pull_request":
		return j.planPush(ctx, p)
	case "issue_comment":
		return j.planCommand(ctx, p)
	case "merge_group":
		return j.planQueue(ctx, p)
	case "workflow_dispatch":
		return j.planSweep(ctx, p)
	case "workflow_run":
		return j.planForkRun(ctx, p)
	}
	return exit.Usagef("the event %s is not supported; the events are "+
		"pull_request, issue_comment, merge_group, workflow_dispatch and workflow_run", j.runner.EventName)
}

// fitShards checks the selection against the config, and leaves no shard without a cell.
func (p *jobPlan) fitShards(cfg *config.Config) error {
	planned, err := plan.Make(cfg, p.Selection, 1)
	if err != nil {
		return err
	}
	p.Shards = max(1, min(p.Shards, len(planned.Run.Cells)))
	p.ConfigHash = planned.Run.ConfigHash
	return nil
}

func (p *jobPlan) fitOrSkip(cfg *config.Config, touched bool) error {
	p.Skipped = !touched
	if p.Skipped {
		return nil
	}
	return p.fitShards(cfg)
}

// announce hands the plan to the later jobs and marks the commit as pending.
func (j *job) announce(ctx context.Context, p *jobPlan) int {
	j.handOver(p)
	if !p.measures() {
		if p.Failure == nil || j.inputs.mode != modePlan {
			return 0
		}
		j.log.Error(p.Failure.Message)
		return p.Failure.ExitCode
	}
	j.log.Printf("%s: head %.12s against base %.12s, in %s.", p.Title, p.Head, p.Base, phrase.Count(p.Shards, "job"))
	if !p.Unprivileged {
		if err := j.setStatus(ctx, p, forge.Pending, "measuring"); err != nil {
			j.log.Warning(err.Error())
		}
	}
	return 0
}
