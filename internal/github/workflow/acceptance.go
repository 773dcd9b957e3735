package workflow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/github/forge"
	"github.com/benchbot/benchbot/internal/github/slash"
)

// receiptMarker starts the bot's reply to /bench accept.
const receiptMarker = "<!-- benchbot-receipt -->"

const receiptLine hiddenLine = "benchbot-accepted"

// receipt is what one /bench accept covered, hidden in the bot's reply to it. Replies are
// never rewritten, so no later run can lose one, and they need no branch and no further permission.
type receipt struct {
	CommandID int64                       `json:"command"`
	Config    string                      `json:"config,omitempty"`
	By        string                      `json:"by"`
	Reason    string                      `json:"-"` // read from the command
	Changes   packed[[]result.Acceptance] `json:"findings"`
	// SelfReported is true when a fork's own run gave the sizes.
	SelfReported bool `json:"self_reported,omitempty"`
}

// acceptor reads the pull request's acceptances once something is worse. If it cannot, the run stays red.
func (j *job) acceptor(ctx context.Context, p *jobPlan) app.Acceptor {
	if p.PR == 0 || j.inputs.mode == modeMeasure {
		return nil
	}
	return func([]result.Acceptance) []result.Acceptance {
		receipts, err := j.receipts(ctx, p)
		if err != nil {
			j.log.Warning("could not tell whether these changes were accepted: " + err.Error())
		}
		return acceptancesIn(receipts, p.Source == fromForkRun || p.Unprivileged)
	}
}

// acceptancesIn lists what the receipts accept of a result that is self-reported, or of one that is not.
func acceptancesIn(receipts []receipt, selfReported bool) []result.Acceptance {
	var acceptances []result.Acceptance
	for _, r := range receipts {
		for _, acceptance := range r.Changes.Value {
			acceptance.By, acceptance.Reason = r.By, r.Reason
			if r.SelfReported && !selfReported {
				acceptance.Most = acceptance.Least // or a fork could get room for more by forging a wide interval
			}
			acceptances = append(acceptances, acceptance)
		}
	}
	return acceptances
}

// receipts returns those of the plan's config that still stand. The text of a receipt proves nothing
// alone: it must be ours, and the command that it answers must still be there, from someone who may write.
func (j *job) receipts(ctx context.Context, p *jobPlan) ([]receipt, error) {
	comments, err := j.github.Comments(ctx, p.PR)
	isReceipt := func(c forge.Comment) bool { return strings.HasPrefix(c.Body, receiptMarker) }
	if err != nil || !slices.ContainsFunc(comments, isReceipt) {
		return nil, err
	}
	shown, err := j.resultComment(ctx, p)
	if err != nil {
		return nil, err
	}
	var standing []receipt
	for _, comment := range comments {
		var r receipt
		isOurs := comment.Author.Login == forge.ActionsLogin || (shown.ID != 0 && comment.Author == shown.Author)
		if !isOurs || !isReceipt(comment) || !receiptLine.read(comment.Body, &r) || r.Config != p.Config {
			continue
		}
		at := slices.IndexFunc(comments, func(c forge.Comment) bool { return c.ID == r.CommandID && c.Author.Login == r.By })
		if at < 0 {
			continue
		}
		command, err := slash.Parse(comments[at].Body, plan.SuiteNames())
		if err != nil || command.Accept == nil {
			continue
		}
		allowed, err := j.github.CanWrite(ctx, r.By)
		if err != nil {
			return nil, fmt.Errorf("%s accepted some, but: %w", r.By, err)
		}
		if allowed {
			// So an edit of the command can take cases away, and can add none.
			r.Changes.Value, _ = result.SelectAcceptable(r.Changes.Value, command.Accept)
			r.Reason = command.Reason
			standing = append(standing, r)
		}
	}
	return standing, nil
}

// redResult is what /bench accept must know of a run in which something got worse. The comment's stamp keeps it.
type redResult struct {
	Check   string         `json:"check"`
	Source  source         `json:"source"`
	RunID   string         `json:"run_id"`
	Verdict result.Verdict `json:"verdict"`
	// Doubtful is true when the run did not see all that it planned to, so that no acceptance makes it green.
	Doubtful bool `json:"doubtful,omitempty"`
	// Worse are the changes that fail the run. Related ones only moved with a total that is worse.
	Worse   []result.Acceptance `json:"worse"`
	Related []result.Acceptance `json:"related,omitempty"`
}

// redResultsAfter adds a run to those that the comment knew for the same commit,
// so that a filtered /bench does not keep a maintainer from accepting the full run.
func redResultsAfter(shown stamp, p *jobPlan, end ending) []redResult {
	var results []redResult
	if shown.Head == p.Head && shown.Target == p.Target {
		results = slices.DeleteFunc(slices.Clone(shown.Red.Value), func(r redResult) bool { return r.Check == p.Check })
	}
	if end.Report == nil || len(end.Report.Acceptable()) == 0 {
		return results
	}
	report := end.Report
	rows := map[result.CellID]result.Cell{}
	for _, row := range slices.Concat(report.Cells, report.Totals) {
		rows[row.CellID] = row
	}
	red := redResult{
		Check: p.Check, Source: p.Source, RunID: p.RunID, Verdict: report.Verdict,
		Doubtful: report.Doubt != "" || !end.complete(),
	}
	for _, change := range report.Acceptable() {
		if rows[change.CellID].Metrics[change.Metric].Status == result.Worse {
			red.Worse = append(red.Worse, change)
		} else {
			red.Related = append(red.Related, change)
		}
	}
	return append(results, red)
}

func (r redResult) changes() []result.Acceptance { return slices.Concat(r.Worse, r.Related) }

// condense leaves each change one digest for all its breaks.
func (r redResult) condense() {
	for i := range r.Worse {
		r.Worse[i].Breaks = result.Condense(r.Worse[i].Breaks)
	}
}

// open returns the changes that still fail the run. As in bench.Accept, a total goes with its parts.
func (r redResult) open(receipts []receipt) []result.Acceptance {
	acceptances := acceptancesIn(receipts, r.Source == fromForkRun)
	uncovered := func(change result.Acceptance) bool {
		return !slices.ContainsFunc(acceptances, func(a result.Acceptance) bool { return a.Covers(change) })
	}
	return slices.DeleteFunc(slices.Clone(r.Worse), func(change result.Acceptance) bool {
		if !uncovered(change) {
			return true
		}
		parts := change.PartsIn(r.changes())
		return len(parts) > 0 && !slices.ContainsFunc(parts, uncovered)
	})
}
