//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/folder"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// The first release wrote this label, and was killed during this comparison.
const resumableSample = moduleRoot + "/internal/archive/testdata/format1/resumable"

func TestWhatTheFirstReleaseLeftCanGoOn(t *testing.T) {
	t.Parallel()
	for name, binary := range map[string]func(testing.TB) string{"today": testbot.Binary, "with new config keys": botWithNewKeys} {
		t.Run(name, func(t *testing.T) {
			bot, repo := binary(t), sampleRepo(t)
			goOn := func(name string, args ...string) *folder.Results {
				earlier := readResults(t, filepath.Join(resumableSample, name))
				command := repo.BotCommand(append(args, "--tasks", "empty_config,claude/prompt", "--reps", "4")...)
				command.Path = bot
				if output, err := command.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				now := readResults(t, filepath.Join(repo.Dir, "results", name))
				for _, pair := range earlier.Pairs {
					if !slices.ContainsFunc(now.Pairs, func(p result.Pair) bool { return cmp.Equal(p, pair) }) {
						t.Errorf("%s: rep %d of %s was lost or run again", name, pair.Rep, pair.Cell)
					}
				}
				return now
			}
			if label := goOn("before", "run", "--label", "before"); len(label.Pairs) != 8 {
				t.Errorf("the label has %d trials, want 8", len(label.Pairs))
			}
			report := goOn("unfinished", "compare", "--out", "results/unfinished", "--fail-on", "none").Report
			if report.Verdict != result.Regressed || report.Coverage.Usable != 8 || result.IsPartial(report.Flags) {
				t.Errorf("resumed to %s with %+v and %v", report.Verdict, report.Coverage, report.Flags)
			}
		})
	}
}

// sampleRepo makes the sample's two commits again, with the ids that they had.
func sampleRepo(t *testing.T) *testbot.Repo {
	config, err := os.ReadFile(filepath.Join(resumableSample, "benchbot.yml"))
	must(t, err)
	repo := testbot.NewRepo(t)
	repo.Env = []string{"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z"}
	repo.Write(".github/benchbot.yml", string(config))
	repo.Write("settings.json", "{}\n")
	repo.Commit("base")
	repo.Git("checkout", "--quiet", "-b", "change")
	repo.Write("settings.json", `{"empty_note": false}`+"\n")
	repo.Commit("head")
	must(t, os.CopyFS(filepath.Join(repo.Dir, "results"), os.DirFS(resumableSample)))
	repo.Write("results/.gitignore", "*\n")
	return repo
}

// botWithNewKeys builds the bot as a later version might be: with two new keys in several sections, one with a default.
func botWithNewKeys(t testing.TB) string {
	dir, root := t.TempDir(), testbot.Root(t)
	replaced := map[string]string{}
	for file, types := range map[string][]string{"config.go": {"Config", "Budget"}, "readtool.go": {"Readtool", "Task"}, "hook.go": {"Hook"}} {
		path := filepath.Join(root, "internal", "config", file)
		source, err := os.ReadFile(path)
		must(t, err)
		text := string(source)
		for _, name := range types {
			opening := "type " + name + " struct {\n"
			if !strings.Contains(text, opening) {
				t.Fatalf("%s no longer declares %s", file, name)
			}
			added := "Later []string `yaml:\"later\"`\nLaterLimit int `yaml:\"later_limit\" default:\"5\"`\n"
			text = strings.Replace(text, opening, opening+added, 1)
		}
		replaced[path] = filepath.Join(dir, file)
		must(t, os.WriteFile(replaced[path], []byte(text), 0o644))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o644))
	bot := filepath.Join(dir, "bot")
	if output, err := exec.Command("go", "build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", bot, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return bot
}

func readResults(t *testing.T, dir string) *folder.Results {
	t.Helper()
	results, err := folder.Read(dir)
	must(t, err)
	return results
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
