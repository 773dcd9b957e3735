package toolcheck

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/bench/internal/agent"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
)

// agentPrompt is an agent's $PROMPT. No model reads it.
const agentPrompt = "Look over the files in this project, and mend them."

// agentSide is what one side's agent processes have in common.
type agentSide struct {
	gateway *gateway.Gateway
	vars    subject.Vars // PROMPT, MODEL and BASE_URL
	starts  int
	hasQuit bool   // a process has ended by itself, as at a limit on turns, so the starts are needed for that
	refusal string // why the agent's own guards last stopped a call
}

// openAgentSide starts a gateway for the side. The caller must close it.
func (s *side) openAgentSide() error {
	g := gateway.New()
	url, err := g.Listen()
	if err != nil {
		return err
	}
	// An agent may refuse a model that it does not know, so it is told of one that the config gives it.
	model := result.Probe
	if models := s.checkout.Config.Models(); len(models) > 0 && !slices.Contains(models, result.Probe) {
		model = models[0]
	}
	s.agent = &agentSide{
		gateway: g, vars: subject.Vars{"PROMPT": agentPrompt, "MODEL": model, "BASE_URL": url},
	}
	return nil
}

// addVars gives a launch the agent's variables, with a new key.
func (a *agentSide) addVars(vars subject.Vars) {
	maps.Copy(vars, a.vars)
	vars["API_KEY"] = "bench-" + rand.Text()
}

// agentDriver calls an agent's tools, by playing its model.
type agentDriver struct {
	*agentSide
	command    proc.Command
	key        string
	startLimit time.Duration
	patience   *patience

	process *agent.Process
	// warmUp is added to the limit of a process's first turn, in which agents load their tools.
	warmUp time.Duration
	quit   bool // it has ended in a call, without hanging
}

func (d *agentDriver) start(ctx context.Context) ([]result.Tool, error) {
	d.starts++
	began := time.Now()
	process, err := agent.Start(ctx, d.gateway, d.key, d.command, d.startLimit)
	if err != nil {
		return nil, err
	}
	d.process, d.warmUp = process, d.patience.timeout+time.Since(began)
	return process.Tools, nil
}

func (d *agentDriver) stop() {
	if d.process != nil {
		d.process.Stop()
	}
}

// Every request holds the whole history, so a long one makes each call slow, and may be compacted.
// It is dropped for a new process while starts are left, and after that only when it nears the gateway's limit.
const (
	longHistory    = 400_000
	longestHistory = 16 << 20
	spareStarts    = 8
)

// worn reports whether the next case should get a new process.
func (d *agentDriver) worn() bool {
	if len(d.process.Tools) == 0 {
		return false
	}
	size := d.process.HistorySize()
	return !d.process.Ready() || size > longestHistory || size > longHistory && d.starts < spareStarts && !d.hasQuit
}

// Call makes the calls in one turn.
func (d *agentDriver) Call(ctx context.Context, calls ...files.Call) ([]files.Reply, error) {
	limit, began := d.patience.limit(), time.Now()
	replies := d.turn(ctx, limit*time.Duration(len(calls)), calls) // an agent may run them one after another
	switch {
	case replies[0].TimedOut:
		d.patience.noteHang(limit)
	case replies[0].Crashed:
		d.patience.noteCrash()
	default:
		d.patience.noteAnswer(time.Since(began))
	}
	return replies, ctx.Err()
}

// turn starts the agent again if it has ended. A hang or a crash is in every reply, since all results come at once.
func (d *agentDriver) turn(ctx context.Context, limit time.Duration, calls []files.Call) []files.Reply {
	everyReply := func(reply files.Reply) []files.Reply {
		return slices.Repeat([]files.Reply{reply}, len(calls))
	}
	if !d.process.Ready() {
		d.stop()
		if _, err := d.start(ctx); err != nil {
			return everyReply(files.Reply{Text: err.Error(), IsError: true, Crashed: true})
		}
	}
	made := make([]wire.Call, len(calls))
	for i, call := range calls {
		made[i] = wire.Call{Name: call.Tool, Arguments: call.Arguments}
	}
	results, err := d.process.Call(ctx, limit+d.warmUp, made...)
	d.warmUp = 0
	switch {
	case errors.Is(err, agent.ErrTimeout):
		return everyReply(files.Reply{Text: "The call timed out.", IsError: true, TimedOut: true})
	case err != nil:
		d.quit, d.hasQuit = true, true
		return everyReply(files.Reply{Text: fmt.Sprintf("The call failed: %v.", err), IsError: true, Crashed: true})
	}
	replies := make([]files.Reply, len(calls))
	for i, got := range results {
		refusal := agent.Refusal(got.Text)
		d.refusal = cmp.Or(refusal, d.refusal)
		failed := got.IsError || refusal != "" || readsAsFailure(got.Text)
		replies[i] = files.Reply{Text: got.Text, IsError: failed, Media: got.Media}
	}
	return replies
}

// fairChecks drops the checks that the agent's model API gives it no way to pass.
func (d *agentDriver) fairChecks(checks []result.Check) []result.Check {
	if d.process.MarksErrors {
		return checks
	}
	return files.WithoutErrorMarks(checks)
}

var errorStart = regexp.MustCompile(`^\W*Error\b`)

// readsAsFailure tells a failure on the two model APIs that have no field for one.
func readsAsFailure(text string) bool {
	if !strings.HasPrefix(text, "{") {
		return errorStart.MatchString(text)
	}
	return gjson.Get(text, "error").Str != "" || gjson.Get(text, "success").Type == gjson.False
}

// agent returns the subject as an agent, or nil if it is none.
func (s *session) agent() *agentDriver {
	driver, _ := s.driver.(*agentDriver)
	return driver
}
