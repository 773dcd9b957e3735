//go:build unix

package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// Released binaries wrote the samples, and they are never edited: users have files like them.
// format1 is from 15a5175. faf96b5.zip is a repository whose branch, change, breaks something in each suite.
// Its results folder holds a comparison, the labels before and after, their report and scorecard, and a log.
const samples = moduleRoot + "/internal/archive/testdata"

// sampleCases are the cases that faf96b5 measured.
const sampleCases = "empty_config,past_eof,interface/tools,interface/arguments,interface/errors,script/empty," +
	"read/empty,edit/crlf,edit/crlf-given,claude/failure,claude/prompt-cjk,claude/read,secret/github," +
	"recall/by-prompt,input/quotes-prompt,store/first-run"

// storedRepo unpacks faf96b5's sample, and adds 15a5175's as results/format1.
func storedRepo(t *testing.T) *testbot.Repo {
	t.Parallel()
	sample, err := zip.OpenReader(filepath.Join(samples, "faf96b5.zip"))
	must(t, err)
	defer sample.Close()
	repo := testbot.OpenRepo(t, sample)
	must(t, os.CopyFS(filepath.Join(repo.Dir, "results", "format1"), os.DirFS(filepath.Join(samples, "format1"))))
	repo.Write("results/.gitignore", "*\n")
	return repo
}

func mustRun(t *testing.T, repo *testbot.Repo, args ...string) string {
	t.Helper()
	done := repo.Bot(args...)
	if done.Code != 0 {
		t.Fatalf("bot %s exited %d:\n%s%s", strings.Join(args, " "), done.Code, done.Stdout, done.Stderr)
	}
	return done.Stdout
}

func readFile(t *testing.T, repo *testbot.Repo, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(repo.Dir, path))
	must(t, err)
	return string(data)
}

// judgements lists a report's verdict, statuses and figures by name. It leaves out the wording, which may change.
func judgements(report *result.Report) map[string]any {
	all := map[string]any{"verdict": report.Verdict, "coverage": report.Coverage}
	for _, cell := range append(report.Cells, report.Totals...) {
		all[fmt.Sprint(cell.CellID, " pairs")] = cell.Pairs
		for metric, c := range cell.Metrics {
			all[fmt.Sprint(cell.CellID, " ", metric)] = []any{c.Status, c.Base, c.Head, c.Change}
		}
		for _, check := range cell.Checks {
			all[fmt.Sprint(cell.CellID, " check ", check.Name)] = []any{check.Status, check.BaseFailures, check.HeadFailures}
		}
		if cell.Difference != nil {
			all[fmt.Sprint(cell.CellID, " difference")] = *cell.Difference
		}
		if cell.Breaks != nil { // which the acceptances on open pull requests refer to
			all[fmt.Sprint(cell.CellID, " breaks")] = cell.Breaks
		}
	}
	return all
}

// wantJudgements holds a new report to all that a stored one said. It may say more.
func wantJudgements(t *testing.T, again *result.Report, stored map[string]any) {
	t.Helper()
	got := judgements(again)
	for name, want := range stored {
		if diff := cmp.Diff(want, got[name], cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			t.Errorf("%s (-stored +now):\n%s", name, diff)
		}
	}
}

func TestStoredComparisonsAreJudgedAndShownAsTheyWere(t *testing.T) {
	repo := storedRepo(t)
	for dir, shown := range map[string][]string{
		"results/format1/comparison": {"The file is empty"},
		"results/comparison":         {"The file is empty", "list_directory", "walrus otter", "Cannot find module", "half a character"},
	} {
		stored := repo.Report(dir)
		if done := repo.Bot("report", dir); done.Code != 1 {
			t.Fatalf("%s: exit %d\n%s", dir, done.Code, done.Stderr)
		}
		wantJudgements(t, repo.Report(dir), judgements(stored))
		page := readFile(t, repo, dir+"/report.html")
		for _, text := range shown {
			if !strings.Contains(page, text) {
				t.Errorf("the page of %s does not show %q", dir, text)
			}
		}
	}
}

func TestStoredLabelsCompareAsTheyDid(t *testing.T) {
	repo := storedRepo(t)
	mustRun(t, repo, "report", "--labels", "before", "after", "--fail-on", "none", "--out", "results/again")
	want := judgements(repo.Report("results/labels"))
	// Labels are scored anew from their checks, so that they compare with new ones. In these cases faf96b5 used other
	// formulas: it counted a choice that held as a pass, and gave a server that lost one tool of nine 0.9.
	for name, head := range map[string]float64{"read/empty": 0.5, "edit/crlf": 0.5, "interface/tools": 0, "all": 4.5 / 7} {
		want["toolcheck "+name+" correctness"] = []any{result.Worse, new(1.0), new(head), new(head - 1)}
	}
	wantJudgements(t, repo.Report("results/again"), want)
}

func TestStoredLabelsGiveTheScorecardsFigures(t *testing.T) {
	repo := storedRepo(t)
	mustRun(t, repo, "report", "--side-by-side", "--labels", "before", "after", "--out", "results/card")
	var stored, again result.Scorecard
	must(t, json.Unmarshal([]byte(readFile(t, repo, "results/scorecard/scorecard.json")), &stored))
	must(t, json.Unmarshal([]byte(readFile(t, repo, "results/card/scorecard.json")), &again))
	figuresOnly := cmpopts.IgnoreFields(result.Mark{}, "Failures", "Differences")
	if diff := cmp.Diff(stored.Rows, again.Rows, figuresOnly, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
		t.Errorf("the scorecard (-stored +now):\n%s", diff)
	}
}

func worseChecks(report *result.Report) map[string]bool {
	worse := map[string]bool{}
	for _, cell := range report.Cells {
		for _, check := range cell.Checks {
			if check.Status == result.Worse {
				worse[cell.Case+" "+check.Name] = true
			}
		}
	}
	return worse
}

func TestAStoredLogIsKeptWholeAndGainsARun(t *testing.T) {
	const log = "results/SUMMARY.md"
	repo := storedRepo(t)
	stored := readFile(t, repo, log)
	mustRun(t, repo, "report", "results/format1/comparison", "--fail-on", "none", "--summary", log)
	added, kept := strings.CutPrefix(readFile(t, repo, log), stored)
	if !kept || strings.Count(added, "\n## ") != 1 {
		t.Errorf("want the stored log and one more entry, got:\n%s", readFile(t, repo, log))
	}
}
