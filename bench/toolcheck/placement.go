package toolcheck

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
)

// placements are the cases that start a server on a workspace in an awkward place, where
// path guards often refuse the very folder that they were given, or in a git repository, which some look for only as they start.
var placements = map[string]place{
	"workspace/git":      {folder: aloneFolder, inGit: true},
	"workspace/link":     {folder: aloneFolder, linked: true},
	"workspace/odd-path": {folder: aloneFolder + "/.cache dir [é]/build"},
}

// placedCases are the file cases that each placement runs.
var placedCases = []string{"read/plain", "search/plain", "find/plain", "list/plain", "edit/plain", "write/plain"}

func (at place) cases() []string {
	if at.inGit {
		return files.RepositoryCases
	}
	return placedCases
}

// runPlaced leaves out the checks that fail in an ordinary workspace too, so that a tool which is simply broken
// is not blamed on the place. The rest are optional, since a command that leaves $WORKSPACE unquoted fails them too.
func (s *side) runPlaced(ctx context.Context, id string) (result.Trial, error) {
	at := placements[id]
	if s.config.MCP == "" && !at.inGit {
		return notApplicable("it needs an MCP server"), nil
	}
	if !s.hasFileTools() {
		return notApplicable(s.roles.WhyNoReader()), nil
	}
	s.patience.BeginCase(id)
	if err := s.tryTools(ctx, at.cases()); err != nil {
		return result.Trial{}, err
	}
	trial, err := s.runPlacedCases(ctx, at)
	started := result.Check{Name: "starts", Passed: err == nil}
	if isStartError(err) {
		started.Detail = err.Error()
	} else if err != nil {
		return result.Trial{}, err
	}
	// In a repository the checks hold design choices, so some fail whatever the tool does.
	if !at.inGit && slices.ContainsFunc(trial.Checks, func(check result.Check) bool { return !check.Passed }) {
		ordinary, err := s.runPlacedCases(ctx, place{folder: aloneFolder})
		if err != nil {
			return result.Trial{}, err
		}
		trial.Checks = slices.DeleteFunc(trial.Checks, func(check result.Check) bool {
			control := checkNamed(&ordinary, check.Name)
			return !check.Passed && control != nil && !control.Passed
		})
	}
	trial.Checks = append(trial.Checks, started)
	for i := range trial.Checks {
		trial.Checks[i].Optional = true
	}
	return trial, nil
}

// tryTools gives the cases' tools their trials in an ordinary workspace, so that an awkward one cannot cost them their roles.
func (s *side) tryTools(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if !s.trials.Due(id) {
			continue
		}
		session, err := s.sharedSession(ctx)
		if err != nil {
			return err
		}
		if err := s.checkerOf(session).Try(ctx, id); err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
	}
	return nil
}

func (s *side) runPlacedCases(ctx context.Context, at place) (result.Trial, error) {
	s.closeShared()
	session, err := s.open(ctx, at)
	if err != nil {
		return result.Trial{}, err
	}
	defer session.stop()
	trial := result.Trial{Transcript: &result.Transcript{}}
	losses := s.patience.Losses
	for _, id := range at.cases() {
		outcome, err := s.checkerOf(session).Run(ctx, id)
		if err != nil {
			return result.Trial{}, fmt.Errorf("%s: %w", id, err)
		}
		for _, check := range outcome.Checks {
			check.Name = strings.TrimSuffix(id, "/plain") + ": " + check.Name
			if check.Step != nil {
				check.Step = new(*check.Step + len(trial.Transcript.Steps))
			}
			trial.Checks = append(trial.Checks, check)
		}
		trial.Transcript.Steps = append(trial.Transcript.Steps, outcome.Steps...)
		if s.patience.Losses > losses {
			break
		}
	}
	session.tidy(&trial, func(int) int { return briefText })
	return trial, nil
}
