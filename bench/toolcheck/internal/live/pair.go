package live

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/benchbot/benchbot/bench/result"
)

// Run makes one trial of a case on one side.
type Run func(context.Context, *Side) (result.Trial, error)

// OnEach runs a trial on the sides at once, and returns the trials in their order. Each side has its own folders,
// and nothing here is timed. A subject that does not start fails its trial, and not the run.
func OnEach(ctx context.Context, sides []*Side, run Run) ([]result.Trial, error) {
	trials := make([]result.Trial, len(sides))
	group, ctx := errgroup.WithContext(ctx)
	if sides[0].Exclusive {
		group.SetLimit(1)
	}
	for i, side := range sides {
		group.Go(func() (err error) {
			if side.Exclusive {
				defer side.CloseShared()
			}
			trials[i], err = run(ctx, side)
			if IsStartError(err) {
				trials[i] = result.Trial{Error: err.Error()}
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

// earlyTrial is the end of a case that a side has run before it was asked for.
type earlyTrial struct {
	trial result.Trial
	err   error
}

// Keep holds a case's trial, which was run early, until this repetition asks for it.
func (s *Side) Keep(id string, trial result.Trial, err error) { s.early[id] = earlyTrial{trial, err} }

// Keeps reports whether the side holds a trial of the case.
func (s *Side) Keeps(id string) bool {
	_, found := s.early[id]
	return found
}

// UnlessKept returns a Run that hands over the side's kept trial of the case, and runs only if there is none.
func UnlessKept(id string, run Run) Run {
	return func(ctx context.Context, side *Side) (result.Trial, error) {
		kept, found := side.early[id]
		if !found {
			return run(ctx, side)
		}
		delete(side.early, id)
		return kept.trial, kept.err
	}
}

// NotApplicable is the trial of a side that lacks what the case needs.
func NotApplicable(why string) result.Trial {
	return result.Trial{Flags: []result.Flag{{Code: result.NotApplicable, Message: why}}}
}

// WhyNotApplicable is empty for a trial to which its case applied.
func WhyNotApplicable(trial *result.Trial) string {
	at := slices.IndexFunc(trial.Flags, func(flag result.Flag) bool { return flag.Code == result.NotApplicable })
	if at < 0 {
		return ""
	}
	return trial.Flags[at].Message
}

// Withdraw makes a finished trial count as one to which its case did not apply.
func Withdraw(trial *result.Trial, why string) {
	trial.Checks, trial.Values, trial.Flags = nil, nil, NotApplicable(why).Flags
}

// NotRun gives the trials of a case that we did not look at.
func NotRun(sides []*Side, why string) []result.Trial {
	trials := make([]result.Trial, len(sides))
	for i := range trials {
		trials[i] = NotApplicable(why)
	}
	FlagAll(trials, result.Unseen, why)
	return trials
}

// FlagAll gives each of the trials a flag. Where many cases have the same one, the judge shows it once.
func FlagAll(trials []result.Trial, code result.FlagCode, message string) {
	for i := range trials {
		trials[i].Flags = append(trials[i].Flags, result.Flag{Code: code, Message: message})
	}
}
