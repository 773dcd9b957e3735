//go:build e2e

package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// long is set by the build tag of that name. It runs all of toolcheck on every published server.
var long bool

const filesystem, desktopCommander = "filesystem", "desktop-commander"

// fileServer is a repository with a commit for each release of a published server.
type fileServer struct {
	*testbot.Repo
	commits map[string]string
}

func newFileServer(t *testing.T, name string, releases ...string) fileServer {
	t.Helper()
	s := fileServer{testbot.NewRepo(t), map[string]string{}}
	text, err := os.ReadFile(filepath.Join("testdata", "fileservers", name+".yml"))
	if err != nil {
		t.Fatal(err)
	}
	s.Write(config.DefaultPath, string(text))
	for _, release := range releases {
		link := filepath.Join(s.Dir, "server")
		_ = os.Remove(link)
		if err := os.Symlink(testbot.Tool(t, "file-servers/"+name+"-"+release), link); err != nil {
			t.Fatal(err)
		}
		s.commits[release] = s.Commit("Use " + release)
	}
	// desktop-commander runs `python3 --version` on every call if it can, which a version manager makes slow.
	bin := t.TempDir()
	for _, program := range []string{"git", "node", "sh"} {
		path, err := exec.LookPath(program)
		if err == nil {
			err = os.Symlink(path, filepath.Join(bin, program))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	s.Env = []string{"PATH=" + bin}
	return s
}

// compare runs the whole suite, or the cases that are named. `go test -artifacts` keeps the reports.
func (s fileServer) compare(t *testing.T, base, head string, cases ...string) (*result.Report, int) {
	t.Helper()
	out := filepath.Join(t.ArtifactDir(), base+"-"+head)
	args := []string{"compare", "--suite=toolcheck", "--no-merge-base", "--base", s.commits[base], "--head", s.commits[head], "--out", out}
	if len(cases) > 0 {
		args = append(args, "--tasks", strings.Join(cases, ","))
	}
	done := s.Bot(args...)
	if done.Code > 1 {
		t.Fatalf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
	report := s.Report(out)
	t.Logf("%s to %s: %s in %.0f s; %d cases are worse and %d better", base, head, report.Verdict, report.Seconds,
		len(casesThatAre(result.Worse, report)), len(casesThatAre(result.Better, report)))
	return report, done.Code
}

func casesThatAre(status result.Status, report *result.Report) []string {
	var names []string
	for _, cell := range report.Cells {
		if slices.ContainsFunc(cell.Checks, func(check result.CheckComparison) bool { return check.Status == status }) {
			names = append(names, cell.Case)
		}
	}
	slices.Sort(names)
	return names
}

// Each fault was reported by users of that release. Without the tag long, only the cases that show them are run.
func TestFileServerFaultsAreNamedBothWays(t *testing.T) {
	t.Parallel()
	pairs := []struct {
		server, faulty, fixed string
		cases                 []string
	}{
		{server: filesystem, faulty: "2026.1.14", fixed: "2026.7.4", cases: []string{"edit/new-dollars"}},
		{server: filesystem, faulty: "2026.7.10", fixed: "2026.8.31",
			cases: []string{"read/head-split-1024", "write/executable", "move/onto-file"}},
		{server: filesystem, faulty: "2025.8.21", fixed: "2025.11.25", cases: []string{"interface/schemas"}},
		{server: desktopCommander, faulty: "0.2.48", fixed: "0.2.50", cases: []string{"read/utf16le"}},
	}
	for _, pair := range pairs {
		if pair.server == desktopCommander && !long {
			continue // its install alone takes minutes
		}
		t.Run(pair.server+"-"+pair.faulty, func(t *testing.T) {
			s := newFileServer(t, pair.server, pair.faulty, pair.fixed)
			only := pair.cases
			if long {
				only = nil
			}
			broken, code := s.compare(t, pair.fixed, pair.faulty, only...)
			if code != 1 {
				t.Errorf("the faulty release gets %s, and exit %d", broken.Verdict, code)
			}
			mended, _ := s.compare(t, pair.faulty, pair.fixed, only...)
			for _, name := range pair.cases {
				if !slices.Contains(casesThatAre(result.Worse, broken), name) {
					t.Errorf("%s is not worse in %s", name, pair.faulty)
				}
				if !slices.Contains(casesThatAre(result.Better, mended), name) {
					t.Errorf("%s is not better in %s", name, pair.fixed)
				}
			}
		})
	}
}

// Without the tag long, it is run once.
func TestFileServerAgainstItself(t *testing.T) {
	t.Parallel()
	const release = "2026.8.31"
	runs := 1
	if long {
		runs = 20
	}
	s := newFileServer(t, filesystem, release)
	for run := range runs {
		t.Run(fmt.Sprint(run+1), func(t *testing.T) {
			if report, code := s.compare(t, release, release); report.Verdict != result.NoChange || code != 0 {
				t.Errorf("%s: %s; worse: %v", report.Verdict, report.Reason, casesThatAre(result.Worse, report))
			}
		})
	}
}
