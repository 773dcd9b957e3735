package summary

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/benchbot/benchbot/bench/result"
)

const historyFormat = 1

// historyRun is a line of history.jsonl. Its JSON names never change.
type historyRun struct {
	Format  int             `json:"format"`
	RunID   string          `json:"run_id,omitempty"`
	Title   string          `json:"title,omitempty"`
	Started time.Time       `json:"started,omitzero"`
	Verdict result.Verdict  `json:"verdict"`
	Base    string          `json:"base"`
	Head    string          `json:"head"`
	Filter  string          `json:"filter,omitempty"`
	Partial bool            `json:"partial,omitempty"`
	Totals  []historyFigure `json:"totals"`
}

type historyFigure struct {
	Suite   string        `json:"suite"`
	Variant string        `json:"variant"`
	Setting string        `json:"setting,omitempty"`
	Metric  result.Metric `json:"metric"`
	Base    *float64      `json:"base"`
	Head    *float64      `json:"head"`
	Status  string        `json:"status"`
}

// portableMetrics compare across machines, as times do not.
var portableMetrics = []result.Metric{result.Accuracy, result.TotalTokens, result.Fidelity, result.StoredTokens}

// HistoryLine returns the run's line of history.jsonl, with its newline.
func HistoryLine(report *result.Report, context Context) []byte {
	const mostFigures = 2000
	v := newView(report, context, brief)
	run := historyRun{
		Format: historyFormat, RunID: message(context.RunID), Title: name(context.Title), Verdict: v.verdict(),
		Base: revisionName(v.Base, false), Head: revisionName(v.Head, false), Filter: message(v.Filter),
		Partial: result.HasFlag(v.Flags, result.CutShort) || result.HasFlag(v.Flags, result.ShardMissing),
		Totals:  []historyFigure{},
	}
	if started := v.Started.UTC(); started.Year() >= 1 && started.Year() <= 9999 {
		run.Started = started.Truncate(time.Second)
	}
	for i := range v.Totals {
		total := &v.Totals[i]
		for _, metric := range portableMetrics {
			if r := readingOf(total, metric); r.measured() && len(run.Totals) < mostFigures {
				run.Totals = append(run.Totals, historyFigure{
					name(total.Suite), name(total.Variant), name(total.Setting), metric, orNull(r.Base), orNull(r.Head), r.status(),
				})
			}
		}
	}
	// Only a NaN, an infinity or a year past 9999 could fail, and none is left.
	line, _ := json.Marshal(run)
	return append(line, '\n')
}

func orNull(value *float64) *float64 {
	if _, ok := known(value); !ok {
		return nil
	}
	return value
}

// readHistory returns the lines that this version can read, and counts the others.
func readHistory(history []byte) (runs []historyRun, unread int) {
	for line := range bytes.Lines(bytes.TrimPrefix(history, []byte("\ufeff"))) {
		var run historyRun
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case json.Unmarshal(line, &run) != nil || run.Format != historyFormat:
			unread++
		default:
			runs = append(runs, run)
		}
	}
	return runs, unread
}
