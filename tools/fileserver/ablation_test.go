package fileserver_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/model/probe"
	"github.com/benchbot/benchbot/internal/task"
)

func runProbe(c client, prompt string, limit time.Duration) *result.Trial {
	transcript := &result.Transcript{Prompt: prompt, Tools: c.tools()}
	for next := new(probe.Probe).Next(*transcript); next.Tool != ""; next = new(probe.Probe).Next(*transcript) {
		step := c.call(next.Tool, next.Arguments, limit)
		step.Text = step.Text[:min(len(step.Text), 100_000)]
		transcript.Steps = append(transcript.Steps, step)
	}
	return &result.Trial{Transcript: transcript}
}

// callBytes is the size of a trial's calls and their results.
func callBytes(trial *result.Trial) (total int) {
	for _, step := range trial.Transcript.Steps {
		total += len(step.Tool) + len(step.Arguments) + len(step.Text)
	}
	return total
}

// Every task that an ablation does not name must keep its transcript, byte for byte.
func TestEachBehaviourEarnsItsKeep(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := fixtures.WriteWorkspace(dir); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { // lets the unguarded read end
		if pipe, err := os.OpenFile(filepath.Join(dir, "logs/live.pipe"), os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			_ = pipe.Close()
		}
	})
	tasks, err := task.List(nil)
	if err != nil {
		t.Fatal(err)
	}
	whole, intact := serve(t, dir), map[string]*result.Trial{}
	for _, each := range tasks {
		if intact[each.ID] = runProbe(whole, each.Prompt, time.Minute); each.Score(intact[each.ID], true) != 1 {
			t.Errorf("with everything on, %s fails: %+v", each.ID, intact[each.ID].Transcript.Steps)
		}
	}
	const unicodeTasks = "unicode_filename unicode_nfd unicode_space unicode_quote"
	for _, ablation := range []struct{ off, fails, dearer string }{
		{off: "special_file_guard", fails: "fifo_hang"},
		{off: "sniff_binary", fails: "lying_extension"},
		{off: "empty_note", fails: "empty_config"},
		{off: "past_end_note", fails: "past_eof"},
		{off: "clamp_long_lines", dearer: "minified_backoff"},
		{off: "suggest_names", dearer: "near_miss_filename"},
		{off: "paging", dearer: "lockfile_version log_error_hunt"},
		{off: "unicode_names", dearer: unicodeTasks},
		{off: "unicode_names suggest_names", fails: "unicode_filename unicode_space unicode_quote",
			dearer: "unicode_nfd near_miss_filename"},
		{off: "keep_line_ends"},
	} {
		c := serve(t, dir, strings.Fields(ablation.off)...)
		for _, each := range tasks {
			limit := time.Minute
			if each.ID == "fifo_hang" && ablation.off == "special_file_guard" {
				limit = 200 * time.Millisecond
			}
			got, before := runProbe(c, each.Prompt, limit), intact[each.ID]
			switch score := each.Score(got, true); {
			case slices.Contains(strings.Fields(ablation.fails), each.ID):
				if score != 0 {
					t.Errorf("without %s, %s still scores %v", ablation.off, each.ID, score)
				}
			case slices.Contains(strings.Fields(ablation.dearer), each.ID):
				if score != 1 || callBytes(got) <= callBytes(before) {
					t.Errorf("without %s, %s scores %v for %d bytes; it took %d", ablation.off, each.ID, score, callBytes(got), callBytes(before))
				}
			default:
				if diff := cmp.Diff(before, got); diff != "" {
					t.Errorf("without %s, %s changed: %s", ablation.off, each.ID, diff)
				}
			}
		}
	}
}
