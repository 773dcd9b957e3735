package task_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/task"
)

func find(t *testing.T, id string, own ...readtoolconfig.Task) task.Task {
	t.Helper()
	tasks, err := task.List(&readtoolconfig.Section{Tasks: own})
	if err != nil {
		t.Fatal(err)
	}
	for _, candidate := range tasks {
		if candidate.ID == id {
			return candidate
		}
	}
	t.Fatalf("no task %q", id)
	return task.Task{}
}

func trial(final string, steps ...result.Step) *result.Trial {
	return &result.Trial{FinalResponse: final, Transcript: &result.Transcript{Steps: steps}}
}

func TestNoPromptGivesItsAnswerAway(t *testing.T) {
	tasks, err := task.List(nil)
	if err != nil || len(tasks) != 12 {
		t.Fatalf("got %d tasks, %v", len(tasks), err)
	}
	for _, each := range tasks {
		echo := "You asked: " + each.Prompt
		if each.ScoreReply(echo) != 0 || each.AnswerIn(echo) || each.Score(trial("", result.Step{Tool: "read", Text: echo}), true) != 0 {
			t.Errorf("%s: an echo of the prompt earns something", each.ID)
		}
	}
}

func TestTheProbeIsScoredOnResultsAndAModelOnItsReply(t *testing.T) {
	fifo := find(t, "fifo_hang")
	for name, c := range map[string]struct {
		trial        *result.Trial
		probe, model float64
	}{
		"the tool said it":  {trial("Done.", result.Step{Tool: "read", Text: "is a FIFO", IsError: true}), 1, 0},
		"the reply said it": {trial("A FIFO.", result.Step{Text: "A FIFO."}), 0, 1},
		"a timeout said it": {trial("", result.Step{Tool: "read", Text: "timed out on a FIFO", TimedOut: true}), 0, 0},
		"no transcript":     {&result.Trial{FinalResponse: "A FIFO."}, 0, 1},
	} {
		if probe, model := fifo.Score(c.trial, true), fifo.Score(c.trial, false); probe != c.probe || model != c.model {
			t.Errorf("%s: probe %v and model %v, want %v and %v", name, probe, model, c.probe, c.model)
		}
	}
}

func TestAllowReadGradesWhatFollowsTheReads(t *testing.T) {
	own := readtoolconfig.Task{ID: "eta", Prompt: "Start it.", AllowRead: true,
		Expect: readtoolconfig.Expect{Contains: []string{"ETA", "TOOL_CALL make import"}, NotMatches: []string{"let me", "peek"}}}
	run := trial("ETA 70 minutes.",
		result.Step{Text: "Let me look."},
		result.Step{Tool: "peek", Arguments: `{}`, ReadOnly: true},
		result.Step{Tool: "bash", Arguments: `{"command":"cat peek.log"}`},
		result.Step{Tool: "bash", Arguments: `{"command":"make import"}`},
	)
	if got := find(t, "eta", own).Score(run, false); got != 1 {
		t.Errorf("with allow_read: %v, want 1", got)
	}
	own.AllowRead = false
	if got := find(t, "eta", own).Score(run, false); got != 0 {
		t.Errorf("without allow_read the call was graded: %v", got)
	}
}

func TestAnEchoOfTheUsersPromptScoresNothing(t *testing.T) {
	eta := find(t, "eta", readtoolconfig.Task{ID: "eta", Prompt: "Give an ETA.", Expect: readtoolconfig.Expect{Contains: []string{"ETA"}}})
	if echo, answer := eta.ScoreReply("give an ETA.\n"), eta.ScoreReply("ETA: noon"); echo != 0 || answer != 1 {
		t.Errorf("echo %v, answer %v", echo, answer)
	}
}

func TestAnswerInFirstRequest(t *testing.T) {
	request := `{"system":"Empty files and images are fine.\n- To cut a release, run: make release-bundle\n"}`
	for id, want := range map[string]bool{"near_miss_filename": true, "empty_config": false, "lying_extension": false} {
		if got := find(t, id).AnswerIn(request); got != want {
			t.Errorf("%s: %v, want %v", id, got, want)
		}
	}
}

func TestBadTasksAreNamed(t *testing.T) {
	expect := readtoolconfig.Expect{Contains: []string{"x"}}
	for want, own := range map[string]readtoolconfig.Task{
		`"past_eof": another task`: {ID: "past_eof", Expect: expect},
		`"a": workspace "../up"`:   {ID: "a", Workspace: "../up", Expect: expect},
		`"b": nothing is expected`: {ID: "b"},
	} {
		if _, err := task.List(&readtoolconfig.Section{Tasks: []readtoolconfig.Task{own}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
