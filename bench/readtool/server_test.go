package readtool

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
)

func TestProbeNeedsNoKeyAndRepeatsExactly(t *testing.T) {
	r := newRig(t, calling(readNote))
	r.setup.Host.Environ = nil
	base, head := r.pair(cell("lockfile_version", result.Probe))
	if base.Error != "" || base.Values[result.TotalTokens] == 0 || base.Values[result.TotalTokens] != head.Values[result.TotalTokens] ||
		base.Values[result.ReadFileCalls] == 0 || base.Usage != (result.Usage{}) || r.provider.Served().Requests > 0 {
		t.Errorf("base %v %q, head %v", base.Values, base.Error, head.Values)
	}
	if diff := cmp.Diff(base.Transcript, head.Transcript); diff != "" {
		t.Error(diff)
	}
	tools := r.suite.Outlook().Tools
	if tools[1].Description != "Installed in $REV" || !strings.Contains(base.Transcript.System, "$WORKSPACE") {
		t.Errorf("tools %v; system prompt %q", tools, base.Transcript.System)
	}
}

func TestBadCallCostsOneCallNotTheTrial(t *testing.T) {
	t.Parallel()
	for do, want := range map[string]string{
		"hang": "timed out after 1s", "crash": "exited with code 7", "flood": "limit of 64 MiB", "refuse": "cannot do that",
	} {
		t.Run(do, func(t *testing.T) {
			r := newRig(t, calling(act(do), readNote))
			if do == "hang" {
				readtoolconfig.Of(r.config).ToolTimeout = time.Second
				defer r.wantNoSurvivors()
			}
			trial := r.single(colour)
			first := trial.Transcript.Steps[0]
			if !first.IsError || !strings.Contains(first.Text, want) || first.TimedOut != (do == "hang") || trial.Values[result.Accuracy] != 1 {
				t.Errorf("first call %+v; then %v %q", first, trial.Values, trial.Error)
			}
		})
	}
}

func TestCallThatTimesOutOnBothSidesTies(t *testing.T) {
	r := newRig(t, calling(act("hang")))
	readtoolconfig.Of(r.config).ToolTimeout = 50 * time.Millisecond
	if base, head := r.pair(colour); base.Values[result.ToolS] != 0.05 || head.Values[result.ToolS] != 0.05 {
		t.Errorf("base %v, head %v", base.Values, head.Values)
	}
}

func TestLargeResultIsCutBeforeItReachesTheModel(t *testing.T) {
	r := newRig(t, calling(act("large"), act("image"), readNote))
	trial := r.single(colour)
	sent := r.provider.Requests()[3].Results
	if len(sent[0]) < 99_990 || len(sent[0]) > 100_100 || !utf8.ValidString(sent[0]) || !strings.HasSuffix(sent[0], "cut at 100 KB]") || sent[1] != "[image: image/png]" {
		t.Errorf("the model got %d bytes, then %q", len(sent[0]), sent[1])
	}
	if !result.HasFlag(trial.Flags, result.TruncatedResult) || trial.Transcript.Steps[0].Text != sent[0] || trial.Values[result.Accuracy] != 1 {
		t.Errorf("flags %v, values %v", trial.Flags, trial.Values)
	}
}

func TestBothSidesSeeTheSamePathsWithFreshContents(t *testing.T) {
	r := newRig(t, calling(shell(`pwd; echo $HOME $TMPDIR; cat note.txt extra ~/.config/x; ls ~ $TMPDIR; echo spoilt | tee note.txt ~/left $TMPDIR/left`)))
	readtoolconfig.Of(r.config).Share = false
	readtoolconfig.Of(r.config).Files = map[string]string{"extra": " for $MODEL", "~/.config/x": " in $WORKSPACE"}
	base, _ := r.pair(colour)
	requests := r.provider.Requests()
	if first, second := requests[1].Results[0], requests[3].Results[0]; first != second || !strings.HasPrefix(first, r.setup.Scratch) {
		t.Errorf("base saw %q, head %q", first, second)
	}
	if want := "$WORKSPACE\n$HOME $TMPDIR\nteal for m in $WORKSPACE"; !strings.HasPrefix(base.Transcript.Steps[0].Text, want) {
		t.Errorf("transcript has %q", base.Transcript.Steps[0].Text)
	}
}

func TestConcurrentPairsHaveWorldsOfTheirOwn(t *testing.T) {
	const pairs = 3
	var arrived, done sync.WaitGroup
	arrived.Add(pairs)
	r := newRig(t, func(r request) reply {
		arrived.Done()
		arrived.Wait()
		return reply{Text: "teal"}
	})
	r.must(r.prepare(colour))
	for range pairs {
		done.Go(func() {
			if _, err := r.try(colour, result.Base, result.Head); err != nil {
				t.Error(err)
			}
		})
	}
	done.Wait()
	prompts := map[string]bool{}
	for _, sent := range r.provider.Requests() {
		prompts[sent.Get("messages.0.content").Str] = true
	}
	if len(prompts) != pairs {
		t.Errorf("workspaces: %v", prompts)
	}
}

func TestNoSecretIsStored(t *testing.T) {
	r := newRig(t, calling(shell("env")))
	trial := r.single(colour)
	stored, _ := json.Marshal(trial)
	if text := string(stored); strings.Contains(text, login) || !strings.Contains(text, "MY_LOGIN=$MY_LOGIN") || strings.Contains(text, "FAKE_KEY") {
		t.Errorf("stored: %s", stored)
	}
}

func TestPrepareNamesTheCause(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change func(*rig)
		want   []string
	}{
		"server exits": {func(r *rig) { r.changeHead().MCP = `sh -c 'echo usage; echo no module for $MY_LOGIN >&2; exit 4'` },
			[]string{"head: the MCP server did not start", "code 4", `had "usage"`, "no module for $MY_LOGIN"}},
		"server is silent": {func(r *rig) {
			readtoolconfig.Of(r.config).MCP, readtoolconfig.Of(r.config).Timeout = "sleep 600", time.Second
		},
			[]string{"base: the MCP server did not start", "timed out after 1s"}},
		"no such program": {func(r *rig) { r.changeHead().MCP = `"$REV/server"` }, []string{"head:", "no such file"}},
		"no key":          {func(r *rig) { r.setup.Host.Environ = nil }, []string{"FAKE_KEY is not set", "--model probe"}},
		"no workspace":    {func(r *rig) { readtoolconfig.Of(r.config).Tasks[0].Workspace = "evals/note.txt" }, []string{"task colour", "not a folder"}},
		"file elsewhere":  {func(r *rig) { readtoolconfig.Of(r.config).Files = map[string]string{"$REV/x": ""} }, []string{`"$REV/x" is outside`}},
		"agent never calls": {func(r *rig) { r.useAgent(`sh -c 'echo no login >&2'`) },
			[]string{"base: the agent exited with code 0 and never called the gateway", "no login"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, calling(readNote))
			c.change(r)
			wantError(t, r.prepare(colour), c.want...)
		})
	}
}

func TestCancelEndsAHungPair(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := newRig(t, func(r request) reply {
		time.AfterFunc(100*time.Millisecond, cancel)
		return calling(act("hang"))(r)
	})
	readtoolconfig.Of(r.config).ToolTimeout = time.Hour
	r.must(r.prepare(colour))
	if trials, err := r.suite.RunPair(ctx, bench.Request{Cell: colour, Order: []result.Side{result.Head}}); !errors.Is(err, context.Canceled) || trials != nil {
		t.Errorf("trials %v, error %v", trials, err)
	}
}

func TestToolsAreOfferedInAFormThatProvidersAccept(t *testing.T) {
	long := strings.Repeat("n", 100)
	union := object{"anyOf": []any{object{"properties": object{"paths": object{"type": "array"}}}}}
	offered := offer([]*mcp.Tool{{Name: "fs.read", InputSchema: union}, {Name: "fs_read"}, {Name: long + "a"}, {Name: long + "b"}})
	var aliases []string
	for _, tool := range offered {
		aliases = append(aliases, tool.alias)
	}
	schema := object{"type": "object", "properties": object{"paths": object{"type": "array", "items": object{}}}}
	if diff := cmp.Diff([]string{"fs_read_2", "fs_read", long[:64], long[:62] + "_2"}, aliases) + cmp.Diff(schema, offered[0].schema); diff != "" {
		t.Error(diff)
	}
}

func TestWhichCallsAreReads(t *testing.T) {
	for name, want := range map[string]bool{
		"read": true, "Read": true, "read_text_file": true, "fast_read_file": true, "readFile": true, "get_file_contents": true,
		"read_process_output": false, "search_file_content": false, "get_file_info": false, "exec_command": false, "thread": false,
	} {
		if readsFile(name) != want {
			t.Errorf("readsFile(%q) = %t", name, !want)
		}
	}
}
