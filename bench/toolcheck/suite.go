// Package toolcheck makes scripted calls to a subject's tools, with no model: generated cases on files whose
// bytes it knows, checks of an MCP server's interface, and the user's own scripts.
//
// It starts the subjects and says what each trial saw. Package bench decides what to repeat, and judges.
package toolcheck

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/internal/agent"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Suite is the toolcheck suite for one comparison. Prepare comes before any other method but Close.
type Suite struct {
	setup    subject.Setup
	config   *config.Config // head's; only the subject differs by side
	secrets  secrets.Set
	volatile *volatile.Filter

	sides   map[result.Side]*side
	planned map[string]bool    // by case
	scripts map[string]*script // by case
	// headIsDown says that head did not start, which interface/starts reports for all cases.
	headIsDown bool
	lostOnHead map[string]bool   // by the plain case of an operation
	givenUp    map[string]string // why a case is not run, by case
	flagged    map[string]bool   // the messages that a trial already carries
	startTime  time.Duration     // of the subject, on the side that was started last
}

// New returns the suite that the setup's config describes. It starts nothing.
func New(setup subject.Setup) (*Suite, error) {
	cfg := setup.Sides[result.Head].Config
	if cfg == nil || !cfg.HasSuite(suiteName) {
		return nil, errors.New("the config has no toolcheck suite")
	}
	filter, err := volatile.New(cfg.Volatile)
	if err != nil {
		return nil, err
	}
	return &Suite{
		setup: setup, config: cfg, secrets: setup.Host.TrialSecrets(cfg), volatile: filter,
		sides: map[result.Side]*side{}, scripts: map[string]*script{},
		planned: map[string]bool{}, lostOnHead: map[string]bool{},
		givenUp: map[string]string{}, flagged: map[string]bool{},
	}, nil
}

// Prepare starts each side, and finds its tools' roles.
func (s *Suite) Prepare(ctx context.Context, cells []result.CellID) error {
	return s.secrets.HideInError(s.prepare(ctx, cells))
}

func (s *Suite) prepare(ctx context.Context, cells []result.CellID) error {
	for _, id := range cells {
		if id.Suite == suiteName {
			s.planned[id.Case] = true
		}
	}
	for _, written := range toolcheckconfig.Of(s.config).Scripts {
		if !s.planned[scriptPrefix+written.ID] {
			continue
		}
		prepared, err := newScript(written, s.setup.ConfigRoot, s.volatile.Fresh())
		if err != nil {
			return fmt.Errorf("script %s: %w", written.ID, err)
		}
		s.scripts[scriptPrefix+written.ID] = prepared
	}

	pace := new(mcp.Pace)
	var baseRoles *roles.Set
	for _, name := range []result.Side{result.Base, result.Head} {
		if _, measured := s.setup.Sides[name]; !measured {
			continue
		}
		side := newSide(s.setup, name, pace)
		s.sides[name] = side
		if side.config.Agent != "" {
			driver, err := agent.NewDriver(side.checkout.Config.Models(), side.patience)
			if err != nil {
				return err
			}
			side.agent = driver
		}
		side.planned, side.isLabel = lists.Keys(cells, func(id result.CellID) string { return id.Case }), len(s.setup.Sides) == 1
		side.planAhead()
		began := time.Now()
		session, err := side.sharedSession(ctx)
		s.startTime = time.Since(began)
		if isStartError(err) && baseRoles != nil {
			session, err = s.startAgain(ctx, side, err)
		}
		if isStartError(err) && baseRoles != nil && s.planned[startsCase] {
			s.headIsDown = true
			return nil
		}
		if err == nil {
			side.tools = session.tools
			side.roles, err = roles.Follow(baseRoles, session.tools, s.config.Roles)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		side.trials, baseRoles = files.NewTrials(side.roles), side.roles
	}
	return nil
}

// startAgain tells why head did not start: by chance, because base holds a fixed port or lock, or for good.
func (s *Suite) startAgain(ctx context.Context, head *side, first error) (*session, error) {
	session, err := head.sharedSession(ctx)
	if !isStartError(err) {
		head.missedStart = first
		return session, err
	}
	s.Rest()
	defer s.Rest()
	session, err = head.sharedSession(ctx)
	if err != nil {
		return nil, err
	}
	s.setup.Logf("toolcheck: the server did not start beside another copy, so each case starts it anew, which is slow")
	for _, side := range s.sides {
		side.exclusive = true
	}
	return session, nil
}

// Tools returns the tools that the side offered during Prepare.
func (s *Suite) Tools(_ context.Context, name result.Side) ([]result.Tool, error) {
	side := s.sides[name]
	if side == nil || side.roles == nil {
		return nil, fmt.Errorf("%s has not been started", name)
	}
	return side.tools, nil
}

// RunPair runs the case on the sides at once. Each has its own folders, and nothing here is timed.
func (s *Suite) RunPair(ctx context.Context, request bench.Request) ([]result.Trial, error) {
	var sides []*side
	for _, name := range request.Order {
		if s.sides[name] == nil {
			return nil, fmt.Errorf("%s was not prepared for %s", request.Cell, name)
		}
		s.sides[name].beginRep(request.Rep)
		sides = append(sides, s.sides[name])
	}
	trials, err := s.runCase(ctx, request, sides)
	if err == nil {
		err = s.flagIfNothingWorks(ctx, request.Cell.Case, trials, sides)
	}
	// A trial has an error only when its subject did not start. Two such trials tie, and would pass for a known gap.
	started := slices.ContainsFunc(trials, func(trial result.Trial) bool { return trial.Error == "" })
	if len(trials) > 0 && !started {
		s.flagOnce(trials, result.Unseen, "no side started again: "+brief(trials[0].Error))
	}
	for i := range trials {
		s.secrets.HideInTrial(&trials[i])
	}
	return trials, s.secrets.HideInError(err)
}

func (s *Suite) runCase(ctx context.Context, request bench.Request, sides []*side) (pair, error) {
	switch id := request.Cell.Case; {
	case id == startsCase:
		return onSides(ctx, sides, checkStart)
	case s.headIsDown:
		return s.notRun(sides, "head did not start, so no other case was run"), nil
	case id == protocolCase:
		return runProtocolCase(ctx, sides)
	case placements[id] != place{}:
		return onSides(ctx, sides, func(ctx context.Context, side *side) (result.Trial, error) { return side.runPlaced(ctx, id) })
	case strings.HasPrefix(id, interfacePrefix):
		return s.runInterfaceCase(ctx, id, sides)
	case strings.HasPrefix(id, scriptPrefix):
		return s.runScript(ctx, id, sides)
	default:
		return s.runFileCase(ctx, id, request.Next, sides)
	}
}

// pair holds a trial for each side that was asked for, in that order.
type pair []result.Trial

// bySide returns base's trial and head's, and false when a label is measured.
func (p pair) bySide(sides []*side) (base, head *result.Trial, both bool) {
	if len(p) < 2 {
		return nil, nil, false
	}
	if sides[0].name == result.Base {
		return &p[0], &p[1], true
	}
	return &p[1], &p[0], true
}

// onSides runs a trial on each side. A subject that does not start fails its trial, and not the run.
func onSides(ctx context.Context, sides []*side, run func(context.Context, *side) (result.Trial, error)) (pair, error) {
	trials := make(pair, len(sides))
	group, ctx := errgroup.WithContext(ctx)
	if sides[0].exclusive {
		group.SetLimit(1)
	}
	for i, side := range sides {
		group.Go(func() (err error) {
			if side.exclusive {
				defer side.closeShared()
			}
			trials[i], err = run(ctx, side)
			if isStartError(err) {
				trials[i] = result.Trial{Error: err.Error(), Values: map[result.Metric]float64{correctness: 0}}
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return trials, nil
}

func notApplicable(why string) result.Trial {
	return result.Trial{Flags: []result.Flag{{Code: result.NotApplicable, Message: why}}}
}

// notRun is the pair of a case that we did not look at.
func (s *Suite) notRun(sides []*side, why string) pair {
	trials := make(pair, len(sides))
	for i := range trials {
		trials[i] = notApplicable(why)
	}
	s.flagOnce(trials, result.Unseen, why)
	return trials
}

// flagOnce gives a flag to the first pair that earns it, since hundreds of cases may have the one cause.
func (s *Suite) flagOnce(trials pair, code result.FlagCode, message string) {
	if s.flagged[message] {
		return
	}
	s.flagged[message] = true
	for i := range trials {
		trials[i].Flags = append(trials[i].Flags, result.Flag{Code: code, Message: message})
	}
}

// Rest stops the subjects, which the next pair starts again.
func (s *Suite) Rest() {
	for _, side := range s.sides {
		side.closeShared()
	}
}

// Close stops the subjects and removes their folders.
func (s *Suite) Close() error {
	s.Rest()
	for _, side := range s.sides {
		if side.agent != nil {
			side.agent.Close()
		}
	}
	return workspace.Remove(s.setup.Scratch)
}
