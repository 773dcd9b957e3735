package workflow

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/fakegithub"
)

func skipping(cases string) map[string]string {
	return map[string]string{configPath: baseConfig + "toolcheck: {skip: [" + cases + "]}\n"}
}

func TestAConfigThatChecksLessNeedsAnAcceptanceOfThatVeryChange(t *testing.T) {
	w := newLoggingRig(t)
	pull := w.open(fakegithub.Repository, skipping("interface/tools")) // which touches none of its paths
	w.wantEnd(w.run(fakegithub.Pushed(pull)), 1, "regressed")
	w.wantStatus(pull.HeadSHA, "benchbot", "failure", "config/toolcheck.skip")
	w.wantIn(w.comment(), "may check less", "it now skips `interface/tools`")
	w.wantIn(w.logged(), "may check less")

	w.accept("/bench accept config/*")
	w.wantStatus(pull.HeadSHA, "benchbot", "success", "accepted")
	w.Push(pull, skipping("interface/types"))
	w.wantEnd(w.run(fakegithub.Pushed(pull)), 1, "regressed")

	w.Work.Git("checkout", "--quiet", w.base)
	event, head := w.queue(pull, skipping("interface/tools"))
	w.wantEnd(w.run(event), 0, "regressed")
	w.wantStatus(head, "benchbot", "success")
}

func TestAForkCannotStripAWeakeningFromItsResults(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Fork, skipping("interface/tools"))
	results, artifact := w.measureFork(pull)
	run := filepath.Join(artifact, runFile)
	if err := os.WriteFile(run, []byte(strings.Replace(contents(run), `"weakenings"`, `"stripped"`, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	w.wantEnd(w.run(fakegithub.Completed(pull, 99), publishing, results), 1, "regressed")
	w.wantIn(w.comment(), "it now skips `interface/tools`")
}

func TestWhichConfigAPullRequestIsHeldTo(t *testing.T) {
	t.Parallel()
	const withScript = baseConfig + "toolcheck: {scripts: [{id: a, workspace: evals, calls: [{tool: read_file}]}]}\n"
	type files = map[string]string
	for name, c := range map[string]struct {
		target, head  files
		from, deleted string
		input, want   string
	}{
		"a first config":    {head: files{"new.yml": skipping("edit/*")[configPath]}, input: "INPUT_CONFIG=new.yml"},
		"a mended config":   {target: files{configPath: baseConfig + "  model: x"}, head: skipping("edit/*")},
		"another spelling":  {head: files{".github/benchbot.yaml": baseConfig}, deleted: configPath},
		"a deleted config":  {deleted: configPath, want: "is gone"},
		"a fork's mistake":  {head: files{configPath: "readtool: ["}, from: fakegithub.Fork, want: "cannot be used"},
		"an easier fixture": {target: files{configPath: withScript, "evals/a": "hard"}, head: files{"evals/a": "easy"}, want: "has changed"},
		"a renamed config": {
			head: files{"new.yml": skipping("edit/*")[configPath]}, deleted: configPath, input: "INPUT_CONFIG=new.yml", want: "now skips",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRig(t)
			w.Commit("main", c.target)
			if c.deleted != "" {
				w.Work.Git("rm", "--quiet", c.deleted)
			}
			pull := w.open(cmp.Or(c.from, fakegithub.Repository), c.head)
			found := decodePlan(t, w.plan(fakegithub.Pushed(pull), c.input)).Weakenings
			if (found != nil) != (c.want != "") || !strings.Contains(encode(found), c.want) {
				t.Errorf("got %+v, want %q", found, c.want)
			}
		})
	}
}
