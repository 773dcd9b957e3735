package readtool

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
)

func (r *rig) useAPI(api string) {
	provider := r.config.Providers["fake"]
	provider.Models = map[string]config.Model{"m": {API: api}}
	r.config.Providers["fake"] = provider
}

func TestMetricsEqualWhatTheProviderCounted(t *testing.T) {
	t.Parallel()
	for api, path := range map[string]string{"chat": "/v1/chat/completions", "responses": "/v1/responses"} {
		t.Run(api, func(t *testing.T) {
			r := newRig(t, func(r request) reply {
				if len(r.Results) == 0 {
					return reply{Text: "Looking.", Calls: []fakeprovider.Call{readNote, shell("sleep 0.1"), readNote}, Delay: 50 * time.Millisecond}
				}
				return reply{Text: "It says " + r.Results[2], Output: 77}
			})
			r.useAPI(api)
			trial := r.single(colour)
			served, got := r.provider.Served(), trial.Values
			if got[result.ToolS] < 0.1 || got[result.WallS] < got[result.ToolS]+0.05 {
				t.Errorf("times %v", got)
			}
			want := map[result.Metric]float64{
				result.Accuracy: 1, result.TotalTokens: float64(served.Tokens), result.APITurns: float64(served.Answers),
				result.ToolCalls: float64(served.ToolCalls), result.ReadFileCalls: 2, result.ToolS: got[result.ToolS], result.WallS: got[result.WallS],
			}
			step := result.Step{Tool: "read_file", Arguments: readNote.Arguments, Text: "teal", ReadOnly: true}
			if diff := cmp.Diff(want, got) + cmp.Diff(result.Usage{ModelCalls: 2, Tokens: served.Tokens}, trial.Usage) + cmp.Diff(step, trial.Transcript.Steps[1]); diff != "" {
				t.Error(diff)
			}
			if sent := r.provider.Requests()[0]; sent.Path != path || sent.Header.Get("Authorization") != "Bearer "+providerKey || trial.FinalResponse != "It says teal" {
				t.Errorf("sent to %s with %v; answer %q", sent.Path, sent.Header, trial.FinalResponse)
			}
		})
	}
}

func TestErroredTrialScoresZeroAndNamesWhoFailed(t *testing.T) {
	t.Parallel()
	for says, c := range map[string]struct {
		second   reply
		provider bool
	}{
		"gave up":          {reply{Status: 503, Header: map[string][]string{"Retry-After": {"0"}}}, true},
		"context overflow": {reply{Status: 400, Raw: `{"error":{"message":"This model's maximum context length is 8192"}}`}, false},
		"max_turns":        {reply{Text: "teal", Calls: []fakeprovider.Call{readNote}}, false},
		"timed out":        {reply{Text: "teal", Calls: []fakeprovider.Call{act("hang")}}, false},
	} {
		t.Run(says, func(t *testing.T) {
			r := newRig(t, func(r request) reply {
				if r.Number == 1 {
					return reply{Text: "teal", Calls: []fakeprovider.Call{readNote}}
				}
				return c.second
			})
			if readtoolconfig.Of(r.config).MaxTurns = 3; says == "timed out" {
				readtoolconfig.Of(r.config).Timeout = 2 * time.Second
			}
			trial := r.single(colour)
			if score, ok := trial.Values[result.Accuracy]; !ok || score != 0 || !strings.Contains(trial.Error, says) || trial.ProviderFault != c.provider {
				t.Errorf("values %v, error %q, provider's fault %t", trial.Values, trial.Error, trial.ProviderFault)
			}
		})
	}
}

func TestWhatNoTrialCanOutliveEndsTheRun(t *testing.T) {
	t.Parallel()
	for status, says := range map[int]string{401: "refused the key", 402: "no credit", 404: "model's name", 400: "has answered no call", 403: "forbade"} {
		t.Run(says, func(t *testing.T) {
			r := newRig(t, func(request) reply { return reply{Status: status, Raw: `{"error":"no, ` + providerKey + `"}`} })
			trials, err := r.try(colour, result.Base, result.Head)
			if wantError(t, err, "model m", says, "no, $FAKE_KEY"); trials != nil {
				t.Errorf("trials %v", trials)
			}
		})
	}
}

func TestOneRefusedTaskDoesNotEndTheRun(t *testing.T) {
	r := newRig(t, func(request) reply { return reply{Status: 400} })
	other := cell("past_eof", "m")
	r.must(r.prepare(colour, other))
	if base, head := r.pair(colour); base.Error == "" || head.Error == "" {
		t.Errorf("base %+v, head %+v", base, head)
	}
	_, err := r.try(other, result.Base, result.Head)
	wantError(t, err, "has answered no call")
}

func TestRequestRejectedOnOneSideCountsAgainstIt(t *testing.T) {
	r := newRig(t, func(r request) reply {
		if strings.Contains(r.Body, "Installed in a bad place") {
			return reply{Status: 400}
		}
		return reply{Text: "teal"}
	})
	r.changeHead().Env["INSTALL"] = "a bad place"
	trials, err := r.try(colour, result.Head, result.Base)
	r.must(err)
	if head, base := trials[0], trials[1]; head.Error == "" || head.ProviderFault || base.Values[result.Accuracy] != 1 {
		t.Errorf("head %+v, base %+v", head, base)
	}
}

func TestAnswersAreSharedWithinAPairAndNeverBetweenRepetitions(t *testing.T) {
	t.Parallel()
	for _, share := range []bool{true, false} {
		t.Run(fmt.Sprint("share ", share), func(t *testing.T) {
			r := newRig(t, func(r request) reply {
				return reply{Text: fmt.Sprint("sample ", r.Number), Upstream: fmt.Sprint("host", r.Number)}
			})
			readtoolconfig.Of(r.config).Share = share
			var got []string
			for range 2 {
				base, head := r.pair(colour)
				got = append(got, fmt.Sprint(base.FinalResponse, base.Served, head.FinalResponse, head.Served, head.Usage.SharedCalls))
			}
			want := []string{"sample 1[m via host1]sample 2[m via host2] 0", "sample 3[m via host3]sample 4[m via host4] 0"}
			if share {
				want = []string{"sample 1[m via host1]sample 1[m via host1] 1", "sample 2[m via host2]sample 2[m via host2] 1"}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestHistoryKeepsReasoningAndMendsCalls(t *testing.T) {
	r := newRig(t, func(r request) reply {
		if r.Number > 1 {
			return reply{Text: "teal", NoUsage: true}
		}
		return reply{Raw: `{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","content":null,
			"reasoning_content":"hm","reasoning_details":[{"data":"sealed"}],"tool_calls":[
			{"id":"a","extra_content":{"sig":"s"},"function":{"name":"read_file","arguments":"{\"path\": "}},
			{"type":"function","function":{"name":"read_file","arguments":{"path":"note.txt"}}},
			{"id":"c","type":"function","function":{"name":"invented","arguments":""}}]}}]}`}
	})
	trial := r.single(colour)
	sent := r.provider.Requests()[1]
	const fields = "messages.2.[reasoning_content,reasoning_details,tool_calls.0.extra_content,tool_calls.#.type,tool_calls.#.function.arguments]"
	want := `["hm",[{"data":"sealed"}],{"sig":"s"},["function","function","function"],["{}","{\"path\":\"note.txt\"}","{}"]]`
	results := []string{"The tool was not called: its arguments are not a valid JSON object.", "teal", `There is no tool named "invented".`}
	if diff := cmp.Diff(want, sent.Get(fields).Raw) + cmp.Diff(results, sent.Results); diff != "" {
		t.Error(diff)
	}
	if id := sent.Get("messages.4.tool_call_id").Str; id == "" || id != sent.Get("messages.2.tool_calls.1.id").Str || !result.HasFlag(trial.Flags, result.EstimatedTokens) {
		t.Errorf("id %q, flags %v", id, trial.Flags)
	}
}

func TestModelThatTakesToolsOnlyThroughResponses(t *testing.T) {
	const reasoning = `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed"}`
	r := newRig(t, func(r request) reply {
		switch {
		case r.Path != "/v1/responses":
			return reply{Status: 400, Raw: `{"error":{"message":"Function tools with reasoning_effort are not supported. Use /v1/responses instead."}}`}
		case len(r.Results) == 0:
			return reply{Raw: `{"status":"completed","output":[` + reasoning + `,{"type":"function_call","call_id":"c","name":"read_file","arguments":"{\"path\":\"note.txt\"}"}]}`}
		}
		return reply{Text: r.Results[0]}
	})
	base, head := r.pair(colour)
	requests := r.provider.Requests()
	if base.Values[result.Accuracy] != 1 || head.Usage.SharedCalls != 2 || len(requests) != 3 || requests[2].Get("input.1").Raw != reasoning {
		t.Errorf("base %v %q, head %+v, last request %s", base.Values, base.Error, head.Usage, requests[len(requests)-1].Body)
	}
}

func TestModelThatDoesNotReasonIsAskedAgainWithoutEncryptedReasoning(t *testing.T) {
	r := newRig(t, func(r request) reply {
		if r.Get("include").Exists() {
			return reply{Status: 400, Raw: `{"error":{"message":"Encrypted content is not supported with this model.","param":"include"}}`}
		}
		return calling(readNote)(r)
	})
	r.useAPI("responses")
	trial := r.single(colour)
	requests := r.provider.Requests()
	if trial.Values[result.Accuracy] != 1 || len(requests) != 3 || requests[0].Get("include.0").Str != "reasoning.encrypted_content" {
		t.Errorf("%v %q after %d requests", trial.Values, trial.Error, len(requests))
	}
}

func TestTaskMayExpectFiles(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"printf red > note.txt; touch done": "",
		"touch done":                        `note.txt holds "teal"`,
		"printf red > note.txt":             "done is missing",
	} {
		t.Run(script, func(t *testing.T) {
			r := newRig(t, calling(shell(script)))
			readtoolconfig.Of(r.config).Tasks[0].Expect = readtoolconfig.Expect{Files: map[string]readtoolconfig.FileExpect{
				"note.txt": {Equals: new("red"), Exists: true}, "done": {Exists: true},
			}}
			trial, seen := r.single(colour), ""
			for _, check := range trial.Checks {
				seen += check.Detail
			}
			if seen != want || (trial.Values[result.Accuracy] == 1) != (want == "") {
				t.Errorf("values %v, checks %+v", trial.Values, trial.Checks)
			}
		})
	}
}
