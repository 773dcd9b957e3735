package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
)

// prompt is the $PROMPT of an agent whose model we play. No model reads it.
const prompt = "Look over the files in this project, and mend them."

// Driver calls the tools of one side's agent, by playing its model. It holds what all its processes have in common.
type Driver struct {
	// Refusal says why the agent itself last refused a call, if it did.
	Refusal string

	gateway    *gateway.Gateway
	url, model string
	port       int // the gateway's
	patience   *mcp.Patience
	starts     int
	hasQuit    bool // a process has ended by itself, as at a limit on turns, so the starts are needed for that
}

// NewDriver starts a gateway. The models are those of the config. The caller must call Close.
func NewDriver(models []string, patience *mcp.Patience) (*Driver, error) {
	d := &Driver{gateway: gateway.New(), model: result.Probe, patience: patience}
	// An agent may refuse a model that it does not know, so it is told of one that the config gives it.
	if len(models) > 0 && !slices.Contains(models, result.Probe) {
		d.model = models[0]
	}
	var err error
	d.url, err = d.gateway.Listen()
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(d.url)
	if err == nil {
		d.port, err = strconv.Atoi(address.Port())
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close stops the gateway.
func (d *Driver) Close() { _ = d.gateway.Close() } // it only drops connections

// Vars returns the variables for one launch: PROMPT, MODEL, BASE_URL and a new API_KEY.
func (d *Driver) Vars() subject.Vars {
	return subject.Vars{"PROMPT": prompt, "MODEL": d.model, "BASE_URL": d.url, "API_KEY": NewKey()}
}

// NewKey returns a key by which the gateway tells one launch from another.
func NewKey() string { return "bench-" + rand.Text() }

// Session is an agent that has been started. A hang or a crash costs one turn, and the next starts it again.
type Session struct {
	// Tools are those that it offered at its first start.
	Tools []result.Tool
	// Quit says that it has ended in a call, without hanging.
	Quit bool

	driver  *Driver
	command proc.Command
	key     string
	process *process
	// warmUp is added to the limit of a process's first turn, in which agents load their tools.
	warmUp time.Duration
}

// Open starts the agent, whose command was made with Vars that had this key. An error is the agent's failure.
// A contained agent can reach the gateway. The caller must call Stop.
func (d *Driver) Open(ctx context.Context, command proc.Command, key string) (*Session, error) {
	if command.Box != nil {
		box := *command.Box
		box.Ports = append(slices.Clone(box.Ports), d.port)
		command.Box = &box
	}
	s := &Session{driver: d, command: command, key: key}
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	s.Tools = s.process.tools
	return s, nil
}

func (s *Session) start(ctx context.Context) error {
	s.driver.starts++
	began, timeout := time.Now(), s.driver.patience.Timeout
	started, err := startProcess(ctx, s.driver.gateway, s.key, s.command, max(2*time.Minute, timeout))
	if err != nil {
		return err
	}
	s.process, s.warmUp = started, timeout+time.Since(began)
	return nil
}

// Stop ends the agent and all that it started. It may be called again.
func (s *Session) Stop() { s.process.stop() }

// Close is Stop after the agent has had a moment to end by itself. The next turn starts it again.
func (s *Session) Close() { s.process.close() }

// MarksErrors reports whether the agent's model API has a field for a call that failed.
func (s *Session) MarksErrors() bool { return s.process.marksErrors }

// Every request holds the whole history, so a long one makes each call slow, and may be compacted.
// It is dropped for a new process while starts are left, and after that only when it nears the gateway's limit.
const (
	longHistory    = 400_000
	longestHistory = 16 << 20
	spareStarts    = 8
)

// Worn reports whether the next case should get a new session.
func (s *Session) Worn() bool {
	if len(s.process.tools) == 0 {
		return false
	}
	size := s.process.historySize()
	if !s.process.ready() || size > longestHistory {
		return true
	}
	return size > longHistory && s.driver.starts < spareStarts && !s.driver.hasQuit
}

// Call makes the calls in one turn.
func (s *Session) Call(ctx context.Context, calls ...mcp.Call) ([]mcp.Reply, error) {
	limit := s.driver.patience.Limit()
	replies := s.Turn(ctx, limit*time.Duration(len(calls)), calls) // an agent may run them one after another
	s.driver.patience.Note(limit, replies...)
	return replies, ctx.Err()
}

// Turn makes the calls in one turn with a limit of its own, and leaves the side's patience as it is.
// A hang or a crash is in every reply, since all results come at once.
func (s *Session) Turn(ctx context.Context, limit time.Duration, calls []mcp.Call) []mcp.Reply {
	began := time.Now()
	forAll := func(reply mcp.Reply) []mcp.Reply { return slices.Repeat([]mcp.Reply{reply}, len(calls)) }
	if !s.process.ready() {
		s.Stop()
		if err := s.start(ctx); err != nil {
			return forAll(mcp.Crash(err))
		}
	}
	made := make([]wire.Call, len(calls))
	for i, call := range calls {
		made[i] = wire.Call{Name: call.Tool, Arguments: call.Arguments}
	}
	results, err := s.process.call(ctx, limit+s.warmUp, made...)
	s.warmUp = 0
	if errors.Is(err, errTimeout) {
		return forAll(mcp.Hang(limit))
	}
	if err != nil {
		s.Quit, s.driver.hasQuit = true, true
		return forAll(mcp.Crash(err))
	}
	replies := make([]mcp.Reply, len(calls))
	for i, got := range results {
		s.driver.Refusal = cmp.Or(Refusal(got.Text), s.driver.Refusal)
		failed := Failed(mcp.Reply{Text: got.Text, IsError: got.IsError})
		replies[i] = mcp.Reply{Text: got.Text, IsError: failed, Media: got.Media, Took: time.Since(began)}
	}
	return replies
}
