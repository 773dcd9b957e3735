package summary_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary"
)

// passingReport judges cases that all pass, with any flags that their trials raise.
func passingReport(runFlags []result.Flag, cases map[string][]result.Flag) *result.Report {
	run := toolRun(0)
	run.Cells, run.Flags = nil, runFlags
	for _, name := range []string{"interface/tools", "interface/schemas", "script/order", "read/plain"} {
		run.Cells = append(run.Cells, result.PlannedCell{CellID: result.CellID{Suite: "tools", Case: name}, Reps: 1})
	}
	return bench.Judge(run, measured(run, func(id result.CellID, _ result.Side, _ int) result.Trial {
		flags, applies := cases[id.Case]
		if !applies {
			return result.Trial{}
		}
		return result.Trial{Checks: []result.Check{{Name: "applied", Passed: true}}, Flags: flags}
	}))
}

func TestAPassOnTheInterfaceAloneSaysSoInItsHeadline(t *testing.T) {
	interfaceOnly := []result.Flag{{Code: result.InterfaceOnly}}
	for want, report := range map[string]*result.Report{
		"othing broke, but the interface is all that was checked": passingReport(interfaceOnly,
			map[string][]result.Flag{"interface/tools": nil}),
		"othing broke, but the interface and 1 other case (script/*) are all that was checked": passingReport(interfaceOnly,
			map[string][]result.Flag{"interface/tools": nil, "script/order": nil}),
		"othing broke, and no cost moved": passingReport(nil, map[string][]result.Flag{"interface/tools": nil}),
	} {
		forms := everyForm(t, report)
		forms["status"] = summary.Headline(report)
		for _, text := range forms {
			wantIn(t, text, regexp.QuoteMeta(want))
		}
	}
}

func TestADoubtThatAnotherRunCannotSettleIsShownWhole(t *testing.T) {
	long := func(step string) string { return strings.Repeat("a tool failed, ", 30) + step }
	report := passingReport(nil, map[string][]result.Flag{
		"interface/tools":   {{Code: result.NothingWorked, Message: long("so write a script")}},
		"interface/schemas": {{Code: result.NotCompared, Message: long("so skip this case")}},
	})
	for form, text := range everyForm(t, report) {
		t.Run(form, func(t *testing.T) {
			wantIn(t, text, "inconclusive", long("so write a script"), long("so skip this case"))
			wantNotIn(t, text, "To settle it")
		})
	}
}
