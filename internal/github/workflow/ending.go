package workflow

import (
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/github/forge"
)

const reportFile = "metrics.json"

// ending is how a run ended. Its Report is nil only when the run was skipped.
type ending struct {
	app.Outcome
	exitCode int
	// judged is false for a report that only stands in for a run that left none.
	judged bool
}

// outcomeOf does the work if the plan calls for it. Any failure becomes a report, so that it is published like one.
func (j *job) outcomeOf(p *jobPlan, work func() (app.Outcome, error)) ending {
	if p.Skipped {
		return ending{}
	}
	if p.Failure != nil {
		return j.failed(p, *p.Failure)
	}
	var outcome app.Outcome
	err := j.catchPanic(func() (err error) {
		outcome, err = work()
		return err
	})
	if err != nil {
		return j.failed(p, failure{j.secrets.Redact(err.Error()), exit.ForError(err)})
	}
	return ending{Outcome: outcome, exitCode: exit.ForReport(outcome.Report, j.inputs.failOn), judged: true}
}

func (j *job) failed(p *jobPlan, f failure) ending {
	report := &result.Report{
		Format: result.Format, Verdict: result.Error, Reason: f.Message, Started: p.Started,
		Base: result.Revision{SHA: p.Base}, Head: result.Revision{SHA: p.Head},
		Flags: append([]result.Flag{}, p.Flags...), Cells: []result.Cell{}, Totals: []result.Cell{},
		Sensitivity: []result.Sensitivity{},
	}
	dir, err := j.newReportDir()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, reportFile), []byte(encode(report)+"\n"), 0o644)
	}
	if err != nil {
		j.log.Warning("could not write " + reportFile + ": " + err.Error())
	}
	return ending{Outcome: app.Outcome{Report: report, Dir: dir}, exitCode: f.ExitCode}
}

// complete reports whether all that was planned was measured.
func (e ending) complete() bool {
	return e.Report.Verdict != result.Error && !result.IsPartial(e.Report.Flags)
}

// state is the commit status. What a run did not see may be the regression, so doubt is never green.
func (e ending) state() string {
	switch {
	case e.Report == nil:
		return forge.Success
	case !e.complete() || e.Report.Verdict == result.Inconclusive:
		return forge.Error
	case e.exitCode != 0:
		return forge.Failure
	case e.Report.Doubt != "":
		return forge.Error
	}
	return forge.Success
}
