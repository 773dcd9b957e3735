package summary_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/rendered"
	"github.com/benchbot/benchbot/summary"
)

// checkHTML returns the page, which must hold nothing that runs or loads.
func checkHTML(t rapid.TB, report *result.Report, samples []result.Pair) string {
	t.Helper()
	html, err := summary.HTML(report, samples)
	if err != nil {
		t.Fatal(err)
	}
	document := rendered.Read(html)
	checkTags(t, document, `html head meta title style body header main footer h1 h2 p div span small b i mark a ol ul li pre code
		table thead tbody tr th td details summary figure figcaption svg g text line rect circle`)
	for _, attribute := range document.Attributes {
		leaves := attribute.Key == "href" && !regexp.MustCompile(`^(#\w+|\w+/\w+\.log)$`).MatchString(attribute.Val)
		if key := attribute.Key; key == "src" || leaves || key == "style" || strings.HasPrefix(key, "on") {
			t.Fatalf("the page has the attribute %s=%q", key, attribute.Val)
		}
	}
	return html
}

func markedRow(t *testing.T, pair result.Pair) string {
	t.Helper()
	rows := regexp.MustCompile(`(?s)First difference</p>.*?</div></div>`).FindAllString(checkHTML(t, regressedReport(), []result.Pair{pair}), -1)
	if len(rows) != 1 {
		t.Fatalf("%d rows are marked, want 1", len(rows))
	}
	return rows[0]
}

func TestTheDifferingResultsShareTheMarkedRow(t *testing.T) {
	wantIn(t, markedRow(t, samplePair()), `read_file: <mark>logs/live.pipe is a named pipe`, `read_file: <mark>the tool call timed out`)
}

func TestADifferenceDeepInALongTranscriptIsShown(t *testing.T) {
	pair := samplePair()
	for side, ending := range map[result.Side]string{result.Base: "語", result.Head: "誤"} {
		steps := make([]result.Step, 100)
		steps[50] = result.Step{Tool: "read_file", Text: strings.Repeat("line\n", 20_000) + "last " + ending}
		pair.Trial(side).Transcript.Steps = steps
	}
	pair.Difference.BaseStep, pair.Difference.HeadStep = 50, 50
	wantIn(t, markedRow(t, pair), "last <mark>語</mark>", "last <mark>誤</mark>")
}

func TestAChangedToolDescriptionIsMarked(t *testing.T) {
	pair := samplePair()
	pair.Difference.Kind = result.InToolDescription
	pair.Base.Transcript.Tools = []result.Tool{{Name: "search"}, {Name: "read_file", Description: "Reads a file."}}
	pair.Head.Transcript.Tools = []result.Tool{{Name: "search"}, {Name: "read_file", Description: "Reads a page."}}
	wantIn(t, markedRow(t, pair), `Reads a <mark>file\.`, `Reads a <mark>page\.`)
}

func TestAPairMayLackASideOrATranscript(t *testing.T) {
	pair := samplePair()
	pair.Base, pair.Head = nil, &result.Trial{Error: "the server exited 1"}
	wantIn(t, checkHTML(t, regressedReport(), []result.Pair{pair}), "the server exited 1")
}

func TestThePlotPlacesEveryChange(t *testing.T) {
	report := quietReport()
	report.Cells, report.Totals = nil, nil
	for i, spawn := range []result.Comparison{timed(10, 5, result.Better), timed(10, 10, result.Same), timed(10, 20, result.Worse)} {
		cell := event(fmt.Sprint("event", i), 100, spawn)
		cell.Metrics = metrics{result.SpawnMS: cell.Metrics[result.SpawnMS]}
		report.Cells = append(report.Cells, cell)
	}
	marks := regexp.MustCompile(`(?s)<span>event\d.*?"interval" x1="(.*?)%" x2="(.*?)%".*?cx="(.*?)%"`).FindAllStringSubmatch(checkHTML(t, report, nil), -1)
	if len(marks) != 3 {
		t.Fatalf("%d changes are drawn, want 3", len(marks))
	}
	slices.SortFunc(marks, slices.Compare) // by name
	at := func(row, part int) float64 {
		position, _ := strconv.ParseFloat(marks[row][part], 64)
		return position
	}
	for _, row := range []int{0, 2} { // only a confirmed change has a bar
		if at(row, 1) >= at(row, 3) || at(row, 3) >= at(row, 2) {
			t.Errorf("a dot is outside its interval: %v", marks[row][1:])
		}
	}
	if half, double := at(1, 3)-at(0, 3), at(2, 3)-at(1, 3); half < 30 || double-half > 0.3 || half-double > 0.3 {
		t.Errorf("half is %.1f to the left and double %.1f to the right; want them equal and far", half, double)
	}
}

func TestThePageIsBounded(t *testing.T) {
	pair := samplePair()
	for range 200 {
		pair.Base.Transcript.Steps = append(pair.Base.Transcript.Steps, result.Step{Tool: "read_file", Text: strings.Repeat("<\x00", 50_000)})
	}
	samples := make([]result.Pair, 500)
	for i := range samples {
		samples[i] = pair
	}
	html := checkHTML(t, crowdedReport(), samples)
	if len(html) > 4_000_000 {
		t.Errorf("the page has %d bytes", len(html))
	}
	wantIn(t, html, `\d+ more are left out for length`, `steps not shown`)
}
