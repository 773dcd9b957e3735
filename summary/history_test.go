package summary_test

import (
	"bytes"
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/rendered"
	"github.com/benchbot/benchbot/summary"
)

// drawChart returns the chart, which must be well-formed XML made of our own elements.
func drawChart(t rapid.TB, history []byte) string {
	t.Helper()
	chart, err := summary.TrendChart(history)
	if err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(chart, new(struct{})); err != nil {
		t.Fatalf("%v in:\n%s", err, chart)
	}
	checkTags(t, rendered.Read(string(chart)), "svg title style rect text g line polyline circle")
	return string(chart)
}

func runWithTokens(tokens float64, filter string) []byte {
	report := quietReport()
	report.Filter = filter
	report.Totals[0].Metrics[result.TotalTokens] = exact(1, tokens, tokens-1, result.Worse)
	return summary.HistoryLine(report, published)
}

func TestHistoryHoldsNoTimes(t *testing.T) {
	line := string(summary.HistoryLine(regressedReport(), published))
	wantIn(t, line, `"format":1`, `"accuracy"`, `"total_tokens"`, `"fidelity"`, `"stored_tokens"`)
	wantNotIn(t, line, `_ms"`, `_s"`, `seconds`)
}

func TestTheChartDrawsHeadInFullRunsAndSkipsTheRest(t *testing.T) {
	chart := drawChart(t, slices.Concat(
		runWithTokens(4000, ""), []byte("<<<<<<< ours\n\n{\"format\":2}\n"),
		runWithTokens(9000, "--tasks fifo_hang"), summary.HistoryLine(errorReport(), published),
		bytes.Replace(runWithTokens(1000, ""), []byte("\n"), []byte("\r\n"), 1), runWithTokens(7000, "")[:90],
	))
	// The plot is 120 high, and its axis ends at 4,000.
	wantIn(t, chart, `points="430.0,90.0 190.0,0.0"`, "in 2 runs", "2 filtered or unfinished runs", "3 unreadable lines")
}

func TestTheChartKeepsTheLatestRuns(t *testing.T) {
	chart := drawChart(t, append(bytes.Repeat(runWithTokens(4000, ""), 300), runWithTokens(1234, "")...))
	wantIn(t, chart, "in 100 runs", "PR 12: 1,234")
}

func TestAnEmptyHistoryGivesAChartThatSaysSo(t *testing.T) {
	wantIn(t, drawChart(t, nil), "No full run yet")
}

func TestAForgedHistoryIsInert(t *testing.T) {
	names := regexp.MustCompile(`PR 12|probe`)
	for _, text := range []string{`</title><script>`, `]]>&x;`, `\u0000\uffff`} {
		line := names.ReplaceAllLiteral(runWithTokens(1, ""), []byte(text))
		if chart := drawChart(t, line); !strings.Contains(chart, "in 1 run") {
			t.Errorf("the line with %s was not drawn", text)
		}
	}
}
