package app_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/folder"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
	_ "github.com/benchbot/benchbot/internal/testing/roomy"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const (
	key        = "the-value-of-a-key"
	configText = `
keep_env: [MY_TOKEN]
readtool:
  mcp: 'fileserver --settings "$REV/settings.json" "$WORKSPACE"'
hook:
  command: '"$BOT" tools memhook --settings "$REV/settings.json" --harness "$HARNESS"'
  env: {MEMHOOK_DB: $DB}
  fill: INSERT INTO memories(content) VALUES (:text)
  scales: [5]
`
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// regression is a repository whose working tree no longer says that a file is empty.
func regression(t *testing.T) (app.Console, app.Comparison) {
	repo := testbot.NewRepo(t)
	repo.Write("settings.json", "{}")
	repo.Commit("base")
	repo.Write("settings.json", `{"empty_note": false}`)
	host := subject.Host{Bot: testbot.Binary(t), Environ: []string{"PATH=" + testbot.Path(t), "MY_TOKEN=" + key}}
	return app.Console{Dir: repo.Dir, Stdout: io.Discard, Stderr: io.Discard, Host: host}, app.Comparison{
		Config: must(plan.ConfigFormat.Parse("benchbot.yml", []byte(configText)))(t), Out: t.TempDir(),
		Selection: suite.Selection{Tasks: []string{"empty_config"}},
	}
}

// files returns the text of every file below dir.
func files(t *testing.T, dir string) map[string]string {
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			texts[path] = string(must(os.ReadFile(filepath.Join(dir, path)))(t))
		}
		return err
	})
	return must(texts, err)(t)
}

func TestAComparisonStoresAllThatItsReportNeeds(t *testing.T) {
	console, comparison := regression(t)
	outcome := must(app.Compare(t.Context(), console, comparison))(t)
	saved := must(folder.Read(outcome.Dir))(t)
	if outcome.Report.Verdict != result.Regressed || len(saved.Pairs) != 8 || saved.Run.Suites[0].Cases["empty_config"] == "" {
		t.Errorf("got %s on %d pairs, with %+v", outcome.Report.Verdict, len(saved.Pairs), saved.Run.Suites)
	}
	before := files(t, outcome.Dir)
	must(app.Rebuild(outcome.Dir, nil))(t)
	for path, text := range files(t, outcome.Dir) {
		if text != before[path] {
			t.Errorf("judging again changed %s", path)
		}
	}
}

func TestAFolderOfAnotherRunIsRefusedAndLeftAlone(t *testing.T) {
	console, comparison := regression(t)
	before := files(t, must(app.Compare(t.Context(), console, comparison))(t).Dir)
	readtoolconfig.Of(comparison.Config).MaxTurns++
	_, err := app.Compare(t.Context(), console, comparison)
	if err == nil || exit.ForError(err) != exit.BadUsage || !strings.Contains(err.Error(), "its config differs") {
		t.Errorf("got %v", err)
	}
	if files(t, comparison.Out)["run.json"] != before["run.json"] {
		t.Error("run.json was rewritten")
	}
}

func TestAFailedBuildGivesAReportWithNoSecret(t *testing.T) {
	console, comparison := regression(t)
	comparison.Config.Build = `echo "it is $MY_TOKEN"; exit 7`
	outcome := must(app.Compare(t.Context(), console, comparison))(t)
	if report := outcome.Report; report.Verdict != result.Error || !strings.HasSuffix(report.Reason, "it is ***") {
		t.Errorf("got %s: %s", report.Verdict, report.Reason)
	}
	for path, text := range files(t, outcome.Dir) {
		if strings.Contains(text, key) {
			t.Errorf("%s holds the key", path)
		}
	}
}

func TestTheOriginOfMergedShardsIsInEveryReport(t *testing.T) {
	console, comparison := regression(t)
	comparison.Command = "their command"
	shard := must(app.Compare(t.Context(), console, comparison))(t).Dir
	origin := archive.Origin{Flags: []result.Flag{{Code: result.SelfReported, Message: "their word"}}, Command: "our command"}
	merged := files(t, must(app.Merge(t.TempDir(), []string{shard}, origin, nil))(t).Dir)
	for _, name := range []string{"metrics.json", "report.md", "report.html"} {
		text := merged[name]
		if !strings.Contains(text, "their word") || !strings.Contains(text, "our command") || strings.Contains(text, "their command") {
			t.Errorf("%s does not show the origin:\n%s", name, text)
		}
	}
}

func TestALabelKeepsTheDescriptionsOfItsEarlierCalls(t *testing.T) {
	console, comparison := regression(t)
	var label app.Label
	for name, task := range map[string]string{result.Readtool: "empty_config", result.Hook: "claude/prompt"} {
		selection := suite.Selection{Suites: []string{name}, Tasks: []string{task}, Reps: 1}
		label = must(app.RunLabel(t.Context(), console, "now", comparison.Config, selection))(t)
	}
	if saved := must(folder.Read(label.Dir))(t); len(saved.Run.Suites) != 2 || len(saved.Pairs) != 2 {
		t.Errorf("the label has %d descriptions and %d trials", len(saved.Run.Suites), len(saved.Pairs))
	}
}

func TestADryRunBuildsAndWritesNothing(t *testing.T) {
	console, comparison := regression(t)
	comparison.Config.Build = "exit 1"
	run := must(app.DryRun(t.Context(), console, comparison))(t)
	if len(run.Cells) != 1 || run.Base.SHA == run.Head.SHA || len(files(t, comparison.Out)) > 0 {
		t.Errorf("planned %+v, and wrote %v", run, files(t, comparison.Out))
	}
}

func TestASummaryKeepsWhatItHeld(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "SUMMARY.md")
	for _, id := range []string{"first", "second", "first"} {
		must(app.AppendSummary(path, &result.Report{RunID: id, Verdict: result.NoChange}))(t)
	}
	text := string(must(os.ReadFile(path))(t))
	if strings.Count(text, "# Benchmark log") != 1 || strings.Count(text, "\n## Run") != 2 {
		t.Errorf("got:\n%s", text)
	}
}
