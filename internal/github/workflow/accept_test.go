package workflow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	"github.com/benchbot/benchbot/summary"
)

// red opens a pull request whose run fails.
func (w *rig) red() *fakegithub.Pull {
	w.t.Helper()
	pull := w.open(fakegithub.Repository, regression)
	w.wantEnd(w.run(fakegithub.Pushed(pull)), 1, "regressed")
	return pull
}

// accept gives a maintainer's command in separate jobs, and returns the command and the bot's last comment.
func (w *rig) accept(text string) (command *fakegithub.Comment, reply string) {
	w.t.Helper()
	command = w.AddComment(7, fakegithub.Maintainer, text)
	planned := w.run(fakegithub.Commented(command), "INPUT_MODE=plan")
	s := w.run(fakegithub.Commented(command), publishing, "INPUT_PLAN="+planned.outputs["plan_hex"])
	if planned.outputs["matrix"]+planned.outputs["shard_list"] != "" || s.code != 0 {
		w.t.Fatalf("it measures %q, and exits %d:\n%s", planned.outputs["matrix"], s.code, planned.log+s.log)
	}
	comments := w.Comments(fakegithub.ActionsBot)
	return command, comments[len(comments)-1].Body
}

func TestAnAcceptanceTurnsTheCheckGreenAndLastsIntoTheMergeQueue(t *testing.T) {
	w := newLoggingRig(t)
	pull := w.red()
	w.wantNoRun(w.run(w.say("stranger", "/bench accept all")))
	w.wantStatus(pull.HeadSHA, "benchbot", "failure")

	command, reply := w.accept("/bench accept all ask @everyone <b>why</b>")
	w.wantStatus(pull.HeadSHA, "benchbot", "success", "regressed", "accepted by maintainer")
	for _, text := range []string{reply, w.comment(), w.logged()} {
		w.wantIn(text, "Accepted by maintainer", task, "ask @everyone <b>why</b>")
		if strings.Contains(text, "@everyone") || strings.Contains(text, "<b>why") {
			t.Errorf("the reason is not escaped in:\n%s", text)
		}
	}
	w.wantEntries(1)

	comment, log := w.comment(), w.logged()
	w.wantEnd(w.run(fakegithub.Commented(command)), 0, "regressed")
	if w.comment() != comment || w.logged() != log || len(w.Comments(fakegithub.ActionsBot)) != 2 {
		t.Errorf("a re-run of the command changed something:\n%s", w.comment())
	}

	w.Push(pull, harmless)
	event := fakegithub.Pushed(pull)
	plan := w.plan(event)
	s := w.run(event, publishing, plan, w.measure(event, plan, 1))
	w.wantEnd(s, 0, "regressed")
	w.wantStatus(pull.HeadSHA, "benchbot", "success")
	w.wantIn(contents(filepath.Join(s.outputs["report_dir"], "metrics.json")), `"by": "maintainer"`)

	w.Work.Git("checkout", "--quiet", w.base)
	event, head := w.queue(pull, regression)
	w.wantEnd(w.run(event), 0, "regressed")
	w.wantStatus(head, "benchbot", "success")

	w.DeleteComment(command.ID)
	w.wantEnd(w.run(fakegithub.Pushed(pull)), 1, "regressed")
}

func TestTheCheckPassesOnlyWhenEveryCaseIsAccepted(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Repository, map[string]string{"tools/settings.json": `{"empty_note": false, "keep_line_ends": false}`})
	_, reply := w.accept("/bench accept all")
	w.wantIn(reply, "accepted nothing", "wait for its result")
	w.wantEnd(w.run(fakegithub.Pushed(pull)), 1, "regressed")
	w.wantEnd(w.run(w.say(fakegithub.Maintainer, "/bench tasks=edit/crlf")), 1, "regressed")

	_, reply = w.accept("/bench accept past_eof")
	w.wantIn(reply, "accepted nothing", "did not get worse", task)
	_, reply = w.accept("/bench accept edit/crlf")
	w.wantIn(reply, "still fails", task)
	w.wantStatus(pull.HeadSHA, "benchbot/manual", "success")
	w.wantStatus(pull.HeadSHA, "benchbot", "failure")
	w.accept("/bench accept " + task)
	w.wantStatus(pull.HeadSHA, "benchbot", "success")
	if comment := w.comment(); strings.Count(comment, "Accepted by") != 2 || strings.Contains(comment, "still fails") {
		t.Errorf("the comment is:\n%s", comment)
	}
}

func TestNoTextOfAStrangersAcceptsAnything(t *testing.T) {
	w := newRig(t)
	pull := w.red()
	command, receipt := w.accept("/bench accept all")
	ours := w.Comments(fakegithub.ActionsBot)[1].ID
	event := fakegithub.Pushed(pull)
	plan := w.plan(event)
	results := w.measure(event, plan, 1)
	wantCode := func(when string, code int) {
		t.Helper()
		if s := w.run(event, publishing, plan, results); s.code != code {
			t.Errorf("%s: exit %d, want %d", when, s.code, code)
		}
	}
	wantCode("as accepted", 0)

	w.EditComment(command.ID, "> /bench accept all")
	wantCode("with the command only quoted", 1)
	w.EditComment(command.ID, "/bench accept past_eof")
	wantCode("with the command edited to another case", 1)
	w.EditComment(command.ID, "/bench accept all")

	w.DeleteComment(ours)
	for _, author := range []string{"stranger", "echo[bot]"} {
		w.AddComment(7, author, receipt)
	}
	w.AddComment(7, fakegithub.ActionsBot, "Another workflow quotes this:\n"+receipt)
	wantCode("with only copies of the receipt", 1)

	// Even a receipt in the bot's own name does nothing for a stranger's command.
	theirs := w.AddComment(7, "stranger", "/bench accept all")
	var forged map[string]any
	receiptLine.read(receipt, &forged)
	for _, by := range []string{"stranger", fakegithub.Maintainer} {
		forged["command"], forged["by"] = theirs.ID, by
		w.AddComment(7, fakegithub.ActionsBot, receiptMarker+"\n"+receiptLine.write(forged))
	}
	wantCode("with a receipt for a stranger's command", 1)

	edited := w.say(fakegithub.Maintainer, "/bench accept all")
	edited.Payload["action"] = "edited"
	w.wantNoRun(w.run(edited))
	w.wantStatus(pull.HeadSHA, "benchbot", "failure")
}

func TestAForksOwnRunCannotAcceptButAMaintainerCan(t *testing.T) {
	w := newLoggingRig(t)
	pull := w.open(fakegithub.Fork, regression)
	results, artifact := w.measureFork(pull)
	accepting := func(changes []result.Acceptance) []result.Acceptance {
		for i := range changes {
			changes[i].By = fakegithub.Maintainer
		}
		return changes
	}
	if outcome, err := app.Rebuild(artifact, accepting); err != nil || !outcome.Report.AllAccepted() {
		t.Fatalf("the artifact was not forged: %v", err)
	}
	w.wantEnd(w.run(fakegithub.Completed(pull, 99), publishing, results), 1, "regressed")

	w.accept("/bench accept all")
	w.wantStatus(pull.HeadSHA, "benchbot", "success", "self-reported", "accepted")
	w.wantEnd(w.run(fakegithub.Completed(pull, 100), publishing, results), 0, "regressed")
	if w.logged() != "" {
		t.Errorf("a self-reported result reached the log:\n%s", w.logged())
	}
}

func TestAForgedIntervalGivesNoRoomInATrustedRun(t *testing.T) {
	shown := result.Acceptance{Metric: result.Accuracy, Least: 0.05, Most: 1}
	receipts := []receipt{{SelfReported: true, Changes: packed[[]result.Acceptance]{[]result.Acceptance{shown}}}}
	larger := result.Acceptance{Metric: result.Accuracy, Least: 0.5, Most: 0.5}
	if !acceptancesIn(receipts, true)[0].Covers(larger) || acceptancesIn(receipts, false)[0].Covers(larger) {
		t.Error("the interval must count in a self-reported run, and only there")
	}
}

func TestAResultThatArrivesAfterTheCommandIsNotAccepted(t *testing.T) {
	w := newRig(t)
	pull := w.red()
	command := w.say(fakegithub.Maintainer, "/bench accept all")
	w.Push(pull, harmless)
	w.run(fakegithub.Pushed(pull))
	w.run(command)
	w.wantStatus(pull.HeadSHA, "benchbot", "failure")
	w.wantIn(w.Comments(fakegithub.ActionsBot)[1].Body, "a newer result arrived")
}

func TestAcceptingARunThatSawTooLittleDoesNotPassIt(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Repository, regression)
	event := w.say(fakegithub.Maintainer, "/bench tasks=read/plain,"+task)
	plan := w.plan(event, "INPUT_SHARDS=2")
	results := w.measure(event, plan, 1, 2)
	if err := os.RemoveAll(filepath.Join(strings.TrimPrefix(results, "RUNNER_TEMP="), shardsFolder, "benchbot-shard-1")); err != nil {
		t.Fatal(err)
	}
	w.wantEnd(w.run(event, publishing, plan, results), 1, "regressed")
	_, reply := w.accept("/bench accept all")
	w.wantIn(reply, "does not pass yet")
	w.wantStatus(pull.HeadSHA, "benchbot/manual", "error")
	w.wantEnd(w.run(event, publishing, plan, results), 0, "regressed")
	w.wantStatus(pull.HeadSHA, "benchbot/manual", "error")
}

func TestTwoThousandChangesFitInTheComment(t *testing.T) {
	report := &result.Report{Verdict: result.Regressed, Suites: result.Suites{}.WithFormat1()}
	for n := range 2000 {
		change := float64(n%50+5) / 100
		report.Cells = append(report.Cells, result.Cell{
			CellID: result.CellID{Suite: result.Readtool, Case: fmt.Sprint("edit/文-", n), Variant: result.Probe},
			Metrics: map[result.Metric]result.Comparison{
				result.Accuracy: {Status: result.Worse, Base: new(1.0), Head: new(1 - change), Change: new(-change)},
			},
		})
	}
	p := &jobPlan{Head: "head", Started: time.Now(), Accept: &acceptRequest{Names: []string{"all"}}}
	p.Accept.Reason = strings.Repeat("<", 200)
	body := commentBody(p, ending{Outcome: app.Outcome{Report: report}}, summary.Context{}, stamp{})
	r, err := newReceipt(p, stampIn(body))
	noted := withAcceptanceNote(body, stampIn(body), []receipt{r, r, r, r, r})
	if err != nil || len(r.Changes.Value) != 2000 || len(noted) > 60_000 {
		t.Errorf("accepted %d in a comment of %d bytes: %v", len(r.Changes.Value), len(noted), err)
	}
}

func TestAThousandCasesWithManyBreaksCanBeAccepted(t *testing.T) {
	report := &result.Report{Verdict: result.Regressed, Suites: result.Suites{}.WithFormat1()}
	for n := range 1000 {
		cell := result.Cell{
			CellID: result.CellID{Suite: result.Readtool, Case: fmt.Sprint("edit/case-", n), Variant: result.Probe},
			Metrics: map[result.Metric]result.Comparison{
				result.Accuracy: {Status: result.Worse, Base: new(1.0), Head: new(0.0), Change: new(-1.0)},
			},
		}
		for i := range 8 {
			cell.Breaks = append(cell.Breaks, result.Digest(fmt.Sprint(n, i)))
		}
		report.Cells = append(report.Cells, cell)
	}
	p := &jobPlan{Head: "head", Started: time.Now(), Accept: &acceptRequest{Names: []string{"all"}}}
	r, err := newReceipt(p, stampIn(stampAfter(stamp{}, p, ending{Outcome: app.Outcome{Report: report}})))
	if bench.Accept(report, r.Changes.Value); err != nil || !report.AllAccepted() {
		t.Fatalf("the same breaks are not accepted: %v", err)
	}
	report.Cells[0].Breaks[0] = result.Digest("another")
	if bench.Accept(report, r.Changes.Value); report.AllAccepted() {
		t.Error("another break is accepted")
	}
}
