package fakegithub

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Event is something that starts a workflow.
type Event struct {
	Name    string
	Actor   string
	Payload Object
}

func newEvent(name, actor string, payload Object) Event {
	return Event{name, actor, payload.with(Object{"repository": repositoryObject(Repository), "sender": userObject(actor)})}
}

// Pushed is the event of the pull request's latest push.
func Pushed(pull *Pull) Event {
	return newEvent("pull_request", pull.Author, Object{
		"action": "synchronize", "number": pull.Number, "pull_request": pullObject(pull),
	})
}

// Retargeted is the event of a change of the pull request's target branch.
func Retargeted(pull *Pull, from string) Event {
	return Edited(pull, Object{"base": Object{"ref": Object{"from": from}}})
}

// Edited is the event of a change to the pull request's title, text or target.
func Edited(pull *Pull, changes Object) Event {
	event := Pushed(pull)
	event.Payload["action"], event.Payload["changes"] = "edited", changes
	return event
}

// Queued is the event of a merge queue's commit for the pull request. It names the pull request only in its branch.
func Queued(pull *Pull, base, head string) Event {
	return newEvent("merge_group", Maintainer, Object{"action": "checks_requested", "merge_group": Object{
		"base_sha": base, "base_ref": "refs/heads/" + pull.BaseRef,
		"head_sha": head, "head_ref": fmt.Sprintf("refs/heads/gh-readonly-queue/%s/pr-%d-%s", pull.BaseRef, pull.Number, base),
	}})
}

// Commented is the event of a new comment on a pull request.
func Commented(comment *Comment) Event {
	issue := Object{"number": comment.Pull, "pull_request": Object{"url": anyURL}}
	return newEvent("issue_comment", comment.Author, Object{
		"action": "created", "issue": issue, "comment": commentObject(comment),
	})
}

// Completed is the event of the end of the run for the pull request's latest push.
func Completed(pull *Pull, runID int) Event {
	return newEvent("workflow_run", pull.Author, Object{"action": "completed", "workflow_run": Object{
		"id": runID, "event": "pull_request", "conclusion": "success", "run_started_at": time.Now(),
		"actor": userObject(pull.Author), "head_sha": pull.HeadSHA, "head_branch": pull.HeadRef,
		"head_repository": repositoryObject(pull.HeadRepo), "pull_requests": []any{},
	}})
}

// Dispatched is the event of a workflow that was started by hand.
func Dispatched(inputs Object) Event {
	return newEvent("workflow_dispatch", Maintainer, Object{"ref": "refs/heads/main", "inputs": inputs})
}

// Save writes the payload to a file and returns its path.
func (e Event) Save(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "event.json")
	data, err := json.Marshal(e.Payload)
	if err == nil {
		err = os.WriteFile(path, data, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}
