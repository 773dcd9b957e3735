package archive

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

func TestAFullRepFileKeepsScoresAndDropsTranscripts(t *testing.T) {
	const full, cases = 50_000, 20
	folder := Folder{Path: t.TempDir(), Label: "large"}
	trial := &result.Trial{
		Values:     map[result.Metric]float64{result.Accuracy: 1},
		Transcript: &result.Transcript{Steps: []result.Step{{Tool: "read", Text: strings.Repeat("\x00", 2000)}}},
	}
	for i := range cases { // each by a writer of its own, as in a run that is resumed
		writer, err := folder.Open(result.Suites{}.WithFormat1())
		if err != nil {
			t.Fatal(err)
		}
		writer.room.fullRepFile = full
		cell := result.CellID{Suite: result.Readtool, Case: fmt.Sprint("task", i), Variant: "m"}
		if err := errors.Join(writer.Add(result.Pair{Cell: cell, Rep: 1, Head: trial}), writer.Close()); err != nil {
			t.Fatal(err)
		}
	}
	var scored, whole, flagged int
	err := folder.EachPair(func(pair result.Pair) error {
		scored += int(pair.Head.Values[result.Accuracy])
		if pair.Head.Transcript != nil {
			whole++
		} else if result.HasFlag(pair.Head.Flags, result.TranscriptDropped) {
			flagged++
		}
		return nil
	})
	data, _ := os.ReadFile(filepath.Join(folder.Path, "m", "rep1.json"))
	if err != nil || scored != cases || whole == 0 || whole+flagged != cases || len(data) > 2*full {
		t.Errorf("%d scores, %d transcripts and %d flags in %d bytes: %v", scored, whole, flagged, len(data), err)
	}
}
