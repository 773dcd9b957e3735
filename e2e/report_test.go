//go:build e2e

package e2e_test

import (
	"context"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
	"github.com/benchbot/benchbot/summary"
)

// reportLayout is what testdata/measure-report.html finds in the rendered page.
type reportLayout struct {
	Verdict        string
	Overflow       int     // pixels by which the page is wider than the window, with every fold open
	Brightness     float64 // of the background, from 0 to 1
	Contrast       float64 // the lowest of any text with the background
	Dots, Stray    int     // in the plots; a stray one is outside its plot
	Marked         string  // the text of the first difference
	SideBySide     bool
	Active         int // elements that run or load something, and links to no place on the page
	Hidden         int // values that cannot be read without scrolling sideways
	BlockedRequest bool
}

const reportConfig = `version: 1
readtool:
  mcp: '"$BOT" tools fileserver --settings "$REV/settings.json" "$WORKSPACE"'
  tool_timeout: 1s
hook:
  command: '"$BOT" tools memhook --settings "$REV/settings.json" --harness "$HARNESS"'
  env: {MEMHOOK_DB: $DB}
  fill: INSERT INTO memories(content) VALUES (:text)
  scales: [10, 100]
  trials: 3
`

func TestReportInABrowser(t *testing.T) {
	repo := testbot.NewRepo(t)
	repo.Write(".github/benchbot.yml", reportConfig)
	repo.Write("settings.json", `{"special_file_guard": false}`)
	repo.Commit("Hang on a FIFO")
	repo.Write("settings.json", "{}")
	const cases = "fifo_hang,past_eof,read/pipe,interface/*,claude/prompt*"
	if done := repo.Bot("compare", "--base", "main", "--tasks", cases, "--out", "out", "--fail-on", "none"); done.Code != 0 {
		t.Fatalf("bot compare: exit %d\n%s", done.Code, done.Stderr)
	}
	page, err := os.ReadFile(filepath.Join(repo.Dir, "out", "report.html"))
	if err != nil {
		t.Fatal(err)
	}
	report := repo.Report("out")

	plotted := slices.DeleteFunc(slices.Clone(report.Cells), func(cell result.Cell) bool {
		suite, _ := report.Suites.Find(cell.Suite)
		return suite.IsScripted(cell.Case)
	})
	for _, window := range []reportWindow{
		{name: "light", width: "1280"}, {name: "dark", width: "1280", dark: true},
		{name: "phone", width: "390"}, {name: "small dark phone", width: "360", dark: true},
	} {
		t.Run(window.name, func(t *testing.T) {
			got := window.show(t, string(page))
			const readable = 4.5 // WCAG's level AA
			if !strings.Contains(got.Verdict, string(report.Verdict)) || got.Overflow > 0 || got.Contrast < readable || (got.Brightness < 0.5) != window.dark {
				t.Errorf("want a readable page that gives the verdict, fits the window and follows its theme; got %+v", got)
			}
			if got.Hidden > 0 || got.Active > 0 {
				t.Errorf("want every value in the window, and every link to lead somewhere; got %+v", got)
			}
			if got.Dots < 3*len(plotted) || got.Stray > 0 {
				t.Errorf("want three metrics of %d cells drawn within their plots; got %+v", len(plotted), got)
			}
			if !strings.Contains(got.Marked, "named pipe") || got.SideBySide == (window.width != "1280") {
				t.Errorf("want the FIFO's result marked, and stacked only on a phone; got %+v", got)
			}
		})
	}

	t.Run("forged", func(t *testing.T) {
		attack := `"><img src=/image><script src=/script></script><link rel=stylesheet href=/style>` + strings.Repeat("W", 400)
		report.Verdict, report.Reason, report.Command, report.Head.SHA = result.Error, attack+"\n"+attack, attack, attack
		report.Cells[0].Case, report.Cells[0].Variant = attack, attack
		trial := &result.Trial{Transcript: &result.Transcript{Prompt: attack, Steps: []result.Step{{Tool: attack, Text: attack}}}}
		forged, err := summary.HTML(report, []result.Pair{{Cell: report.Cells[0].CellID, Base: trial, Head: trial}})
		if err != nil {
			t.Fatal(err)
		}
		if got := (reportWindow{width: "360"}).show(t, forged); got.Active > 0 || got.Overflow > 0 || !got.BlockedRequest {
			t.Errorf("want inert text that fits, and a policy that blocks requests; got %+v", got)
		}
	})
}

type reportWindow struct {
	name, width string
	dark        bool
}

// show serves the page on loopback, inside a frame that measures it. Any request that the page makes fails the test.
func (s reportWindow) show(t *testing.T, page string) reportLayout {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.ServeFile(w, r, filepath.Join("testdata", "measure-report.html"))
		case "/report.html":
			_, _ = io.WriteString(w, page)
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--virtual-time-budget=5000",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	if s.dark {
		args = append(args, "--blink-settings=preferredColorScheme=0")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, findChromium(t), append(args, "--dump-dom", server.URL+"/?"+s.width)...).Output()
	found := regexp.MustCompile(`<output>(.+)</output>`).FindSubmatch(dom)
	if err != nil || found == nil {
		t.Fatalf("the browser measured nothing: %v\n%s", err, dom)
	}
	var layout reportLayout
	if err := json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &layout); err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", layout)
	return layout
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("no chromium on PATH; run .ci/install.d/chromium.sh")
	return ""
}
