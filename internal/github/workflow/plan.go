package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/github/forge"
)

// source is what started a run.
type source string

const (
	fromPush    source = "pull_request"
	fromCommand source = "command"
	fromSweep   source = "sweep"
	fromForkRun source = "self_reported"
)

// The contexts of commit statuses. Only the first is fit to be a required check.
const (
	standardCheck = "benchbot"
	manualCheck   = "benchbot/manual"
	sweepCheck    = "benchbot/sweep"
)

// plan is all that is decided before any of the subject's code runs. It passes between jobs as JSON.
// It names commits by id, so a later push cannot change what is built.
type plan struct {
	Source  source    `json:"source"`
	PR      int       `json:"pr,omitempty"`
	Title   string    `json:"title"`
	Check   string    `json:"check"`
	RunID   string    `json:"run_id"`
	Started time.Time `json:"started"`
	// Unprivileged runs leave publishing to the workflow_run workflow.
	Unprivileged bool `json:"unprivileged,omitempty"`

	Base      string         `json:"base"`
	Head      string         `json:"head"`
	ConfigRev string         `json:"config_rev"`
	Budget    *config.Budget `json:"budget,omitempty"` // replaces the config's
	Selection app.Selection  `json:"selection"`
	Shards    int            `json:"shards"`
	Flags     []result.Flag  `json:"flags,omitempty"`

	// With either of these there is nothing to measure, but something to publish.
	Skipped bool     `json:"skipped,omitempty"`
	Failure *failure `json:"failure,omitempty"`
}

type failure struct {
	Message  string `json:"message"`
	ExitCode int    `json:"exit_code"`
}

func (p *plan) measures() bool { return !p.Skipped && p.Failure == nil }

// seed is the same in every shard of a run.
func (p *plan) seed() uint64 {
	hash := fnv.New32a()
	fmt.Fprint(hash, p.RunID, p.Head)
	return uint64(hash.Sum32())
}

// ignored is an event that calls for no run and no result.
type ignored string

func (i ignored) Error() string { return string(i) }

// obtainPlan returns the plan job's plan, or else makes one. It returns nil when there is nothing to do.
func (j *job) obtainPlan(ctx context.Context) *plan {
	p := &plan{RunID: j.runner.RunID, Started: time.Now().UTC(), Shards: j.inputs.shards, Selection: app.Selection{Models: j.inputs.models}}
	err := j.guarded(func() error {
		if j.inputs.plan == "" {
			return j.fillPlan(ctx, p)
		}
		if p = new(plan); json.Unmarshal([]byte(j.inputs.plan), p) != nil || p.Started.IsZero() {
			return usage(errors.New("the input plan is not the plan job's output of that name"))
		}
		return nil
	})
	if reason, ok := errors.AsType[ignored](err); ok {
		j.log.Printf("Nothing to do: %s.", reason)
		return nil
	}
	if j.inputs.mistake != nil {
		err = usage(j.inputs.mistake)
	}
	if err != nil {
		if ctx.Err() != nil {
			err = errCancelled
		}
		p.Skipped, p.Failure = false, &failure{j.redact(err.Error()), exitCodeOf(err)}
	}
	if j.inputs.mode == modeAll || p.Unprivileged {
		p.Shards = 1
	}
	return p
}

func (j *job) fillPlan(ctx context.Context, p *plan) error {
	switch j.runner.EventName {
	case "pull_request":
		return j.planPush(ctx, p)
	case "issue_comment":
		return j.planCommand(ctx, p)
	case "workflow_dispatch":
		return j.planSweep(ctx, p)
	case "workflow_run":
		return j.planForkRun(ctx, p)
	}
	return usage(fmt.Errorf("the event %s is not supported; the events are pull_request, issue_comment, workflow_dispatch and workflow_run", j.runner.EventName))
}

// fitShards checks the selection against the config, and leaves no shard without a cell.
func (p *plan) fitShards(cfg *config.Config) error {
	cells, err := app.Plan(cfg, p.Selection, 1)
	if err != nil {
		return usage(err)
	}
	p.Shards = max(1, min(p.Shards, len(cells)))
	return nil
}

// announce hands the plan to the later jobs and marks the commit as pending.
func (j *job) announce(ctx context.Context, p *plan) int {
	// The runner prints a job's inputs, and a failure may quote the pull request.
	j.output("plan", strings.ReplaceAll(encode(p), "#", `\u0023`))
	if !p.measures() {
		if p.Failure == nil || j.inputs.mode != modePlan {
			return 0
		}
		j.log.Error(p.Failure.Message)
		return p.Failure.ExitCode
	}
	j.output("matrix", p.matrix())
	j.log.Printf("%s: head %.12s against base %.12s, in %d job(s).", p.Title, p.Head, p.Base, p.Shards)
	if !p.Unprivileged {
		if err := j.setStatus(ctx, p, forge.Pending, "measuring"); err != nil {
			j.log.Warning(err.Error())
		}
	}
	return 0
}

// matrix lists the measuring jobs. A job cancels an earlier one of its group: the same check of the same pull request.
func (p *plan) matrix() string {
	type entry struct {
		Shard int    `json:"shard"`
		Group string `json:"group"`
	}
	scope := "run-" + cmp.Or(p.RunID, "0")
	if p.PR != 0 {
		scope = fmt.Sprint("pr-", p.PR)
	}
	var entries []entry
	for shard := 1; shard <= p.Shards; shard++ {
		entries = append(entries, entry{shard, fmt.Sprintf("%s-%s-%d", p.Check, scope, shard)})
	}
	return encode(map[string]any{"include": entries})
}

// encode is for values that JSON can always hold.
func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
