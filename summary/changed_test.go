package summary_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary"
)

// oneCall judges a case of one call. It returns the report, and a pair with its transcripts.
func oneCall(base, head result.Step, problemOnHead string) (*result.Report, result.Pair) {
	run := toolRun(0)
	run.Cells = run.Cells[:1]
	trial := func(_ result.CellID, side result.Side, _ int) result.Trial {
		step, problem := base, ""
		if side == result.Head {
			step, problem = head, problemOnHead
		}
		step.Tool, step.Arguments = "read", "{}"
		return result.Trial{
			Transcript: &result.Transcript{Steps: []result.Step{step}},
			Checks:     []result.Check{{Name: "applied", Passed: problem == "", Detail: problem, Step: new(0)}},
		}
	}
	report := bench.Judge(run, measured(run, trial))
	id := run.Cells[0].CellID
	return report, result.Pair{
		Cell: id, Base: new(trial(id, result.Base, 1)), Head: new(trial(id, result.Head, 1)), Difference: report.Cells[0].Difference,
	}
}

func TestAChangedResultShowsWhereItChanged(t *testing.T) {
	wide := strings.Repeat("界", 90)
	for name, c := range map[string]struct {
		base, head result.Step
		want       string
	}{
		"past the clip":      {result.Step{Text: wide + " old"}, result.Step{Text: wide + " new"}, `\+…界+ new`},
		"a final line end":   {result.Step{Text: "done\n"}, result.Step{Text: "done"}, `-"done\\n"\s+\+"done"`},
		"a space at the end": {result.Step{Text: "done"}, result.Step{Text: "done "}, `\+"done "`},
		"a second space":     {result.Step{Text: "all done"}, result.Step{Text: "all  done"}, `\+"all  done"`},
		"a blank line":       {result.Step{Text: "a\nb\n"}, result.Step{Text: "a\n\nb\n"}, `\+"\\n"`},
		"the error mark":     {result.Step{Text: "done"}, result.Step{Text: "done", IsError: true}, `\+\(marked as an error\)`},
	} {
		t.Run(name, func(t *testing.T) {
			report, pair := oneCall(c.base, c.head, "")
			text := summary.Terminal(report, false)
			wantIn(t, text, "Changed, not judged", c.want, `read/\* .* 1 changed`)
			wantNotIn(t, text, "and now returns")
			wantIn(t, checkHTML(t, report, []result.Pair{pair}), `<b>read/empty</b>.*>changed, no check broke<`)
		})
	}
}

func TestAnUnchangedResultIsStillTheSame(t *testing.T) {
	report, pair := oneCall(result.Step{Text: "done"}, result.Step{Text: "done"}, "")
	wantNotIn(t, summary.Terminal(report, false)+checkHTML(t, report, []result.Pair{pair}), "changed")
}

func TestADifferenceOnDiskIsShownBesideTheEqualResults(t *testing.T) {
	report, pair := oneCall(result.Step{Text: "Edited."}, result.Step{Text: "Edited."}, "line 3 of the file is lost")
	_, transcripts, _ := strings.Cut(checkHTML(t, report, []result.Pair{pair}), "<h2>Transcripts")
	wantIn(t, transcripts, "The results are equal, but line 3 of the file is lost")
}

func TestAResultThatWasCutClaimsNoSizeThatIsUnknown(t *testing.T) {
	long := strings.Repeat("x", 2000)
	for want, step := range map[string]result.Step{
		`\(2,000 bytes in all\)`:   {Text: long},
		`(?s)result cut.*x…</pre>`: {Text: long, Truncated: true},
		`\(at least 614,400 bytes`: {Text: long, Bytes: 614_400},
		`x…</pre>`:                 {Text: long + "\n[58000 bytes are not stored]\nend"},
	} {
		report, pair := oneCall(step, step, "")
		wantIn(t, checkHTML(t, report, []result.Pair{pair}), want)
	}
}
