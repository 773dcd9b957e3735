package actions_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/internal/github/actions"
	"github.com/benchbot/benchbot/internal/secrets"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

var command = regexp.MustCompile(`(?:^|[\r\n])[\s\p{Z}\x{85}]*::|##\[`)

func TestNoTextBecomesACommandHoweverItIsSplit(t *testing.T) {
	fragment := rapid.SampledFrom([]string{":", "::", "#", "##", "[", "]", "error", " ", "\t", "\r", "\n", "\u00a0", "\u200b", "\u0085", "\x00", "\xe2", "%0A"})
	rapid.Check(t, func(t *rapid.T) {
		var out strings.Builder
		log := actions.NewLog(&out)
		for _, piece := range rapid.SliceOfN(fragment, 0, 40).Draw(t, "pieces") {
			_, _ = log.Write([]byte(piece))
		}
		log.Flush()
		if command.MatchString(out.String()) {
			t.Fatalf("the log holds a command: %q", out.String())
		}
	})
}

func TestLogKeepsOrdinaryTextAndHidesSecrets(t *testing.T) {
	var out strings.Builder
	log := actions.NewLog(&out)
	log.Mask(secrets.New(map[string]string{"TOKEN": "hunter22"}))
	end := log.Group("build")
	log.Printf("std::vector 100%% é")
	_, _ = log.Write([]byte("key hunt"))
	_, _ = log.Write([]byte("er22"))
	end()
	log.Error("50%\n::stop-commands::x ##[error]hunter22")
	want := "::group::build\nstd::vector 100% é\nkey ***\n::endgroup::\n::error::50%25%0A: :stop-commands: :x ## [error]***\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestAnEndlessLineIsCut(t *testing.T) {
	var out strings.Builder
	log := actions.NewLog(&out)
	log.Printf("%s\nnext", strings.Repeat("x", 1<<20))
	if out.Len() > 70_000 || !strings.HasSuffix(out.String(), "x\nnext\n") {
		t.Errorf("wrote %d bytes", out.Len())
	}
}

func runnerWithFile(t *testing.T, variable string) (runner *actions.Runner, contents func() string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	runner, err := actions.New(func(name string) string {
		if name == variable {
			return path
		}
		return "set"
	})
	if err != nil {
		t.Fatal(err)
	}
	return runner, func() string {
		data, _ := os.ReadFile(path)
		return string(data)
	}
}

func TestAValueCannotSetAnotherOutput(t *testing.T) {
	runner, contents := runnerWithFile(t, "GITHUB_OUTPUT")
	if err := runner.SetOutput("a", "x\nverdict=improved"); err != nil {
		t.Fatal(err)
	}
	match := regexp.MustCompile(`^a<<(\w{20,})\nx\nverdict=improved\n(\w+)\n$`).FindStringSubmatch(contents())
	if match == nil || match[1] != match[2] {
		t.Errorf("wrote %q", contents())
	}
}

func TestASummaryNeverOutgrowsTheRunnersLimit(t *testing.T) {
	runner, contents := runnerWithFile(t, "GITHUB_STEP_SUMMARY")
	text := strings.Repeat("x", 600_000)
	first, second := runner.AddSummary(text), runner.AddSummary(text)
	if first != nil || second == nil || contents() != text+"\n\n" {
		t.Errorf("got %v, then %v, and %d bytes", first, second, len(contents()))
	}
}

func TestOutsideARunnerThereIsNoDefaultServer(t *testing.T) {
	_, err := actions.New(func(string) string { return "" })
	if err == nil || !strings.Contains(err.Error(), "GITHUB_API_URL") || !strings.Contains(err.Error(), "bot compare") {
		t.Errorf("got %v", err)
	}
}
