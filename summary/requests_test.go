package summary_test

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/rendered"
	"github.com/benchbot/benchbot/summary"
)

func sends(request string) string {
	return result.Sends + request + "\n  with authorization: Bearer made-up\n"
}

// wrapperRun judges one call that broke, whose step has these texts on base and on head.
// With no requestDiff, only its results differ.
func wrapperRun(base, head, requestDiff string) (*result.Report, []result.Pair) {
	run := toolRun(0)
	id := result.CellID{Suite: run.Suites[0].Name, Case: "calls/update"}
	run.Cells = []result.PlannedCell{{CellID: id, Reps: 8}}
	trial := func(text string, score float64) *result.Trial {
		return &result.Trial{
			Checks:     []result.Check{{Name: "works", Passed: score == 1}},
			Values:     map[result.Metric]float64{run.Suites[0].Score: score},
			Transcript: &result.Transcript{Steps: []result.Step{{Tool: "update", Arguments: "{}", Text: text}}},
		}
	}
	difference := &result.Difference{
		Kind: result.InToolResult, Where: "update {}", Diff: cmp.Or(requestDiff, "-Done.\n+Failed."), InRequests: requestDiff != "",
	}
	var pairs []result.Pair
	for rep := 1; rep <= 8; rep++ {
		pairs = append(pairs, result.Pair{
			Cell: id, Rep: rep, Phase: result.Screen, Base: trial(base, 1), Head: trial(head, 0), Difference: difference,
		})
	}
	return bench.Judge(run, pairs), pairs[:1]
}

func TestAFindingSaysThatTheCallSendsSomethingElse(t *testing.T) {
	const before, now = `PUT api.example/tickets/2 {"tags":["walrus"]}`, "PUT api.example/tickets/2 {}"
	report, _ := wrapperRun(sends(before), sends(now), "-"+before+"\n+"+now)
	for form, text := range everyForm(t, report) {
		t.Run(form, func(t *testing.T) {
			wantIn(t, text, `update \{\} sends something else`, regexp.QuoteMeta("-"+before), regexp.QuoteMeta("+"+now))
			wantNotIn(t, text, "returns", "returned")
		})
	}
}

func TestTranscriptsKeepTheAddressOfARequest(t *testing.T) {
	long := `PUT api.example/tickets/2 {"text":"` + strings.Repeat("word ", 200) + `"`
	transcripts := func(base, head, requestDiff string) string {
		report, samples := wrapperRun(base, head, requestDiff)
		_, text, _ := strings.Cut(rendered.Read(checkHTML(t, report, samples)).Text, "First difference")
		return text
	}
	inRequest := transcripts(sends(long+`,"tags":[]}`), sends(long+"}"), "-PUT api.example/tickets/2 …")
	wantIn(t, inRequest, `The call sends something else.*\n-PUT api.example/tickets/2 …`)

	inResult := transcripts(sends(long+"}")+"Done.", sends(long+"}")+"Failed.", "")
	wantIn(t, inResult, `sends PUT api.example/tickets/2\s+Failed\.`)
	wantNotIn(t, inResult, "authorization")
}

func TestRequestsAreInert(t *testing.T) {
	for _, attack := range rendered.Attacks {
		request := "GET " + strings.ReplaceAll(attack, "\n", " ")
		report, samples := wrapperRun(sends("GET a.example/"), sends(request), "-GET a.example/\n+"+request)
		checkInert(t, forgery{Report: report, Context: published, Samples: samples})
		report, samples = wrapperRun(sends(request)+"Done.", sends(request)+"Failed.", "")
		checkInert(t, forgery{Report: report, Context: published, Samples: samples})
	}
}

func TestEveryFormNamesTheToolsThatHadNoReply(t *testing.T) {
	report := callsReport("", "list", "dead_login")
	report.Reach.Add(map[string]result.ToolUse{"export": {Calls: 2, Requests: 2}, "list": {Requests: 1}})
	const noReply = `No reply was found for export, so only its requests were compared; give one with toolcheck.upstream.replies or openapi\.`
	for form, text := range everyForm(t, report) {
		t.Run(form, func(t *testing.T) { wantIn(t, text, `1 of 3 tools worked; dead_login never did\. `+noReply) })
	}

	report.Reach = result.Reach{}
	report.Reach.Add(map[string]result.ToolUse{"export": {Calls: 2, Requests: 2}})
	report.Verdict, report.Reason = result.Inconclusive, "0 of 1 tool worked, so a broken one would go unseen"
	wantIn(t, summary.Terminal(report, false), `go unseen\. `+noReply)
}
