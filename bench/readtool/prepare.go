package readtool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/probe"
	"github.com/benchbot/benchbot/internal/suite"
	"github.com/benchbot/benchbot/internal/task"
)

// Prepare checks the key, writes the workspaces and starts each side once. It calls no model.
func (s *instance) Prepare(ctx context.Context, cells []result.CellID) error {
	cells = slices.DeleteFunc(slices.Clone(cells), func(id result.CellID) bool { return id.Suite != result.Readtool })
	if len(cells) == 0 {
		return nil
	}
	s.unrefused = cells
	s.usesProbe = slices.ContainsFunc(cells, func(cell result.CellID) bool { return !usesModel(cell) })
	if err := s.openProvider(cells); err != nil {
		return err
	}
	if err := s.openGateway(); err != nil {
		return err
	}
	for _, cell := range cells {
		chosen, ok := s.tasks[cell.Case]
		if !ok {
			return fmt.Errorf("there is no task %q", cell.Case)
		}
		if err := s.pool.addTemplate(s.setup.ConfigRoot, chosen.Workspace); err != nil {
			return fmt.Errorf("task %s: %w", chosen.ID, err)
		}
	}
	first := s.tasks[cells[0].Case]
	if slices.ContainsFunc(cells, func(cell result.CellID) bool { return s.tasks[cell.Case].BuiltIn }) {
		first = controlTask
	}
	began := time.Now()
	for _, side := range slices.Sorted(maps.Keys(s.setup.Sides)) {
		if err := s.scout(ctx, side, first, cells[0].Variant); err != nil {
			return fmt.Errorf("%s: %w", side, err)
		}
	}
	s.scouting = time.Since(began)
	s.withholdFailedRoles()
	if s.usesProbe {
		return s.checkProbeCanRead()
	}
	return nil
}

// Outlook takes a pair to last as long as the short trials of Prepare did.
func (s *instance) Outlook() suite.Outlook {
	return suite.Outlook{
		PairTime: func(result.CellID) time.Duration { return s.scouting },
		Tools:    s.tools[result.Head],
		Shortcut: "choose tasks with --tasks, or split the run with --shard",
	}
}

// Rest has nothing to stop, since no process outlives its trial.
func (s *instance) Rest() {}

// openProvider readies the provider if any cell needs it.
func (s *instance) openProvider(cells []result.CellID) error {
	at := slices.IndexFunc(cells, usesModel)
	if at < 0 {
		return nil
	}
	name := readtoolconfig.Of(s.config).Provider
	settings, err := s.config.ResolveProvider(name)
	if err != nil {
		return err
	}
	key := strings.TrimSpace(s.setup.Host.Getenv(settings.KeyEnv)) // a pasted key often ends in a newline
	if settings.KeyEnv != "" && key == "" {
		return fmt.Errorf("%s is not set, and provider %q needs it for model %s; "+
			"set it, or run with --model probe, which needs no key", settings.KeyEnv, name, cells[at].Variant)
	}
	s.provider = gateway.NewProvider(name, settings, key, s.setup.Host.Keys(s.config))
	return nil
}

func (s *instance) openGateway() (err error) {
	s.gateway = gateway.New()
	for _, checkout := range s.setup.Sides {
		if readtoolconfig.Of(checkout.Config).Agent != "" && s.baseURL == "" {
			s.baseURL, err = s.gateway.Listen()
		}
	}
	return err
}

// scout runs a side up to its first request, to see that it starts and which tools it offers.
// On the control task it goes on to that one read, and to the trials of the tools.
func (s *instance) scout(ctx context.Context, side result.Side, first task.Task, model string) error {
	dirs := s.pool.take()
	defer s.pool.give(dirs)
	r := s.newRun(side, first, model, dirs)
	r.serving.Upstream = gateway.Script(func(result.Transcript) result.Step { return result.Step{} })
	if first.Prompt == controlTask.Prompt {
		r.serving.Upstream = r.withHints(s.scoutScript(side))
	}
	r.serving.Timeout = min(r.serving.Timeout, 2*mcp.StartLimit(r.config.ToolTimeout))
	record, err := r.perform(ctx)
	switch {
	case err != nil:
		return err
	case record.Protocol == "":
		return record.Err
	}
	// The tools are shown outside any trial, so their secrets are hidden here.
	s.setup.Host.TrialSecrets(s.config).HideInTrial(&result.Trial{Transcript: &record.Transcript})
	record.Transcript.Tools = r.hinted(record.Transcript.Tools)
	s.tools[side] = append([]result.Tool{}, record.Transcript.Tools...) // nil is for a side that did not start
	s.noteScouting(r, record.Transcript)
	if side == result.Base {
		s.probes[result.Head].Base, _ = s.probes[side].Roles(s.tools[side]) // with none, head has nothing to follow
	}
	return nil
}

// checkProbeCanRead wants a read tool on one side at least. Losing it is a change to measure.
func (s *instance) checkProbeCanRead() error {
	var failure error
	for _, side := range slices.Sorted(maps.Keys(s.tools)) {
		_, err := s.probes[side].Roles(s.tools[side])
		if err == nil {
			return nil
		}
		if !errors.Is(err, probe.ErrNoReader) {
			return fmt.Errorf("%s: %w", side, err)
		}
		failure = cmp.Or(failure, fmt.Errorf("%s: %w; name one under `roles`, list a real model under readtool.models, "+
			"or, if this subject has no file tools, put its command under `toolcheck` in place of `readtool`", side, err))
	}
	return failure
}
