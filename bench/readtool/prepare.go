package readtool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/probe"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/subject/mask"
	"github.com/benchbot/benchbot/internal/task"
)

// Prepare checks the key, writes the workspaces and starts each side once. It calls no model.
func (s *Suite) Prepare(ctx context.Context, cells []result.CellID) error {
	return s.redactError(s.prepare(ctx, cells))
}

func (s *Suite) prepare(ctx context.Context, cells []result.CellID) error {
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell result.CellID) bool { return cell.Suite != result.Readtool })
	if len(cells) == 0 {
		return nil
	}
	s.unrefused = cells
	if err := s.openGateway(cells); err != nil {
		return err
	}
	for _, cell := range cells {
		chosen, ok := s.tasks[cell.Case]
		if !ok {
			return fmt.Errorf("there is no task %q", cell.Case)
		}
		if err := s.worlds.addTemplate(s.setup.ConfigRoot, chosen.Workspace); err != nil {
			return fmt.Errorf("task %s: %w", chosen.ID, err)
		}
	}
	usesProbe := slices.ContainsFunc(cells, func(cell result.CellID) bool { return !cell.UsesModel() })
	for _, side := range slices.Sorted(maps.Keys(s.setup.Sides)) {
		if err := s.scout(ctx, side, s.tasks[cells[0].Case], cells[0].Variant, usesProbe); err != nil {
			return fmt.Errorf("%s: %w", side, err)
		}
	}
	if usesProbe {
		return s.checkProbeCanRead()
	}
	return nil
}

func (s *Suite) openGateway(cells []result.CellID) (err error) {
	var provider gateway.Provider
	if at := slices.IndexFunc(cells, result.CellID.UsesModel); at >= 0 {
		provider.Name, provider.Secrets = s.config.Readtool.Provider, mask.New(s.setup.Host.Keys(s.config, shortestWireKey))
		if provider.Provider, err = s.config.ResolveProvider(provider.Name); err != nil {
			return err
		}
		// A pasted key often ends in a newline.
		if provider.Key = strings.TrimSpace(s.setup.Host.Getenv(provider.KeyEnv)); provider.KeyEnv != "" && provider.Key == "" {
			return fmt.Errorf("%s is not set, and provider %q needs it for model %s; set it, or run with --model probe, which needs no key",
				provider.KeyEnv, provider.Name, cells[at].Variant)
		}
	}
	s.gateway = gateway.New(provider)
	for _, checkout := range s.setup.Sides {
		if checkout.Config.Readtool.Agent != "" && s.baseURL == "" {
			s.baseURL, err = s.gateway.Listen()
		}
	}
	return err
}

// scout runs a side up to its first request, to see that it starts and which tools it offers.
func (s *Suite) scout(ctx context.Context, side result.Side, first task.Task, model string, usesProbe bool) error {
	place := s.worlds.take()
	defer s.worlds.give(place)
	r := s.newRun(side, first, model, place)
	r.serving.Scout = true
	r.serving.Timeout = min(r.serving.Timeout, 2*r.startLimit())
	record, err := r.perform(ctx)
	switch {
	case err != nil:
		return err
	case record.Protocol == "":
		return record.Err
	case usesProbe && r.isAgent() && record.Protocol != wire.Chat:
		return gateway.ProbeCannotDrive(record.Protocol)
	}
	s.tools[side] = s.redact(result.Trial{Transcript: &record.Transcript}).Transcript.Tools
	return nil
}

// checkProbeCanRead wants a read tool on one side at least. Losing it is a change to measure.
func (s *Suite) checkProbeCanRead() error {
	var failure error
	for _, side := range slices.Sorted(maps.Keys(s.tools)) {
		_, err := probe.Describe(s.tools[side])
		if err == nil {
			return nil
		}
		failure = cmp.Or(failure, fmt.Errorf("%s: %w", side, err))
	}
	return failure
}

func kindOf(err error, kinds ...gateway.FaultKind) bool {
	fault, ok := errors.AsType[*gateway.Fault](err)
	return ok && slices.Contains(kinds, fault.Kind)
}
