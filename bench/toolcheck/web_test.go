package toolcheck

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/testing/courier"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

var buildCourier = sync.OnceValues(func() (string, error) { return testbot.Build("./internal/testing/courier/courierserver") })

// onCourier compares two builds of the courier, each contained and with the stand-in at $UPSTREAM.
type onCourier struct {
	base, head []courier.Switch
	keys       string            // further keys of the toolcheck section, in block style
	files      map[string]string // further files of both checkouts
	cases      []string          // runs only these
}

// openCheckouts writes each side's files, and prepares those cases of a toolcheck section in block style.
func openCheckouts(t *testing.T, section string, base, head map[string]string, cases []string) opened {
	t.Helper()
	if err := contain.Check(); err != nil {
		t.Skip(err)
	}
	root := t.TempDir()
	for side, files := range map[string]map[string]string{"base": base, "head": head} {
		for name, text := range files {
			path := filepath.Join(root, side, name)
			must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			must(t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
	config := strings.ReplaceAll("toolcheck:\n"+section, "\n", "\n  ")
	running, run, err := Open(t.Context(), []byte(config), filepath.Join(root, "base"), filepath.Join(root, "head"))
	must(t, err)
	t.Cleanup(func() { must(t, running.Close()) })
	run.Cells = slices.DeleteFunc(run.Cells, func(cell result.PlannedCell) bool { return !slices.Contains(cases, cell.Case) })
	return opened{Suite: running, run: run, root: root}
}

func (c onCourier) open(t *testing.T) opened {
	t.Helper()
	program, err := buildCourier()
	must(t, err)
	filesOf := func(switches []courier.Switch) map[string]string {
		files := map[string]string{"switches": strings.Trim(fmt.Sprint(switches), "[]"), "replies.go": courier.Source}
		maps.Copy(files, c.files)
		return files
	}
	var skipped []string // so that they are not explored either
	for _, tool := range courier.Tools {
		if id := calls.Prefix + tool.Name; !slices.Contains(c.cases, id) {
			skipped = append(skipped, id)
		}
	}
	const form = "mcp: '%q \"$REV/switches\"'\nenv: {COURIER_URL: $UPSTREAM}\nskip: [%s]\n%s"
	section := fmt.Sprintf(form, program, strings.Join(skipped, ", "), c.keys)
	return openCheckouts(t, section, filesOf(c.base), filesOf(c.head), c.cases)
}

func wantAllPassed(t *testing.T, trial result.Trial) {
	t.Helper()
	if len(trial.Checks) == 0 || !check.List(trial.Checks).AllPass() {
		t.Errorf("want every check to pass; got %+v %s", trial.Checks, trial.Error)
	}
}

// failuresOf gives a line for each check that the trial fails.
func failuresOf(trial result.Trial) (lines string) {
	for _, outcome := range trial.Checks {
		if !outcome.Passed {
			lines += outcome.Name + ": " + outcome.Detail + "\n"
		}
	}
	return lines
}

func TestAServerThatMustLogInToStartIsChecked(t *testing.T) {
	t.Parallel()
	j := onCourier{
		base: []courier.Switch{courier.LogsIn}, head: []courier.Switch{courier.LogsIn, courier.GetUsesOldPath},
		cases: []string{"interface/tools", "calls/get_parcel", "calls/delete_parcel"},
	}.open(t).judge(t)
	j.wantWorse(t, map[string]string{"calls/get_parcel": "GET api.upstream.example/v0/parcels/"})
	if reach := j.reachOf(t, "delete_parcel"); reach.Worked == 0 || reach.Requests == 0 {
		t.Errorf("delete_parcel has %+v", reach)
	}
}

func TestGeneratedCallsGetTheReplyInAFile(t *testing.T) {
	t.Parallel()
	onCourier{
		head:  []courier.Switch{courier.GetHidesSender},
		keys:  "upstream: {replies: [{match: GET /v1/parcels/*, file: parcel.json}]}",
		files: map[string]string{"parcel.json": "\ufeff" + `{"id": "p-1", "title": "Teapot", "sender": "Zoë Marsh"}`},
		cases: []string{"calls/get_parcel"},
	}.open(t).judge(t).wantWorse(t, map[string]string{"calls/get_parcel": "Zoë Marsh"})
}

func TestAScriptGivesRepliesAndChecksRequests(t *testing.T) {
	t.Parallel()
	o := onCourier{head: []courier.Switch{courier.CreateRenamesTitle}, keys: `scripts:
- id: book
  contained: true
  calls:
  - tool: create_parcel
    arguments: {title: Teapot}
    replies: [{match: POST /v1/parcels, status: 429, times: 1}, {match: POST /v1/parcels, body: {id: from-the-call}}]
    expect:
      contains: from-the-call
      sends: [POST api.upstream.example/v1/parcels, 'body.title="Teapot"', 'authorization: Bearer']
      never_sends: body.name
  - {tool: create_parcel, arguments: {title: Cup}, expect: {contains: from-the-config}}
  - tool: get_parcel
    arguments: {id: '${call1.id}'}
    replies: {match: '*', status: 404, body: It is lost}
    expect: {error: true, contains: It is lost, sends: /v1/parcels/from-the-call}
upstream: {replies: [{match: POST /v1/parcels, body: {id: from-the-config}}]}`}.open(t)
	base, head := o.pair(t, "script/book", 1)
	wantAllPassed(t, base)
	wantText(t, failuresOf(head), "call 1 sends: create_parcel did not send", `call 1 never sends: create_parcel sent "body.name"`)
}

func TestAToolThatLoopsOnRequestsIsStoppedAtTheLimit(t *testing.T) {
	t.Parallel()
	o := onCourier{head: []courier.Switch{courier.SearchLoops}, keys: `scripts:
- id: loop
  contained: true
  calls:
  - {tool: search_parcels, arguments: {query: tea}, expect: {error: true, contains: takes 100 requests}}
  - {tool: get_parcel, arguments: {id: p-1}}`}.open(t)
	wantAllPassed(t, o.trials(t, "script/loop", 1, result.Head)[0])
}

func TestAReplyFileThatCannotBeUsedStopsTheRun(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	checkout := filepath.Join(root, "checkout")
	must(t, os.Mkdir(checkout, 0o755))
	must(t, os.WriteFile(filepath.Join(root, "outside.json"), []byte("{}"), 0o644))
	must(t, os.Symlink("../outside.json", filepath.Join(checkout, "link.json")))
	must(t, os.WriteFile(filepath.Join(checkout, "cut.json"), []byte(`{"id":`), 0o644))
	must(t, os.WriteFile(filepath.Join(checkout, "huge.txt"), make([]byte, 4<<20+1), 0o644))
	for file, want := range map[string]string{
		"missing.json": "no such file", "cut.json": "is not JSON", "huge.txt": "is over 4 MiB",
		"../outside.json": "inside the repository", "link.json": "escapes",
	} {
		reply := fmt.Sprintf("{match: /v1/parcels, file: %s}", file)
		for _, keys := range []string{"upstream: {replies: " + reply + "}", "scripts: {id: s, contained: true, calls: {tool: t, replies: " + reply + "}}"} {
			running, _, err := Open(t.Context(), []byte("toolcheck: {mcp: 'false', "+keys+"}"), checkout, checkout)
			if err == nil {
				must(t, running.Close())
			}
			wantText(t, fmt.Sprint(err), file, want)
		}
	}
}
