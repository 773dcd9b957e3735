package readtool

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/fakeagent"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
)

func agentRig(t *testing.T, file string) *rig {
	r := newRig(t, func(r request) reply {
		if !r.Get("tools").Exists() {
			return reply{Text: "A title"}
		}
		return fakeprovider.CallThenEcho("read", `{"path":"`+file+`"}`)(r)
	})
	r.useAgent(agentCommand)
	return r
}

func TestAgentIsMeasuredFromTheWireAndShares(t *testing.T) {
	r := agentRig(t, "note.txt")
	base, head := r.pair(colour)
	usage := result.Usage{ModelCalls: 3, SideCalls: 1, Tokens: r.provider.Served().Tokens}
	if diff := cmp.Diff(usage, base.Usage) + cmp.Diff(result.Usage{SharedCalls: 3}, head.Usage) + cmp.Diff(base.Transcript, head.Transcript); diff != "" {
		t.Error(diff)
	}
	if got := head.Values; got[result.Accuracy] != 1 || got[result.APITurns] != 2 || got[result.ReadFileCalls] != 1 || head.Transcript.System != "$REV $API_KEY " || head.Flags != nil {
		t.Errorf("values %v, flags %v, system prompt %q", got, head.Flags, head.Transcript.System)
	}
}

func TestProbeDrivesAnAgentAndAPastedAnswerIsFlagged(t *testing.T) {
	r := agentRig(t, "")
	r.changeHead().Env["AGENT_CONTEXT"] = "AGENTS.md"
	base, head := r.pair(cell("near_miss_filename", result.Probe))
	if base.Error != "" || base.Values[result.ReadFileCalls] == 0 || result.HasFlag(base.Flags, result.AnswerInPrompt) || !result.HasFlag(head.Flags, result.AnswerInPrompt) {
		t.Errorf("base %v %q %v, head %v", base.Values, base.Error, base.Flags, head.Flags)
	}
	if tools := r.suite.Outlook().Tools; len(tools) != 1 || tools[0].Name != "read" {
		t.Errorf("tools %v", tools)
	}
}

func TestHungAgentLeavesNoProcess(t *testing.T) {
	r := agentRig(t, "live.pipe")
	readtoolconfig.Of(r.config).ToolTimeout = time.Second
	if trial := r.single(colour); !strings.Contains(trial.Error, "read call timed out") || trial.ProviderFault || trial.Values[result.ToolS] != 1 {
		t.Errorf("values %v, error %q", trial.Values, trial.Error)
	}
	r.wantNoSurvivors()
}

func TestAgentsFailureIsAnErrorNotACheapWin(t *testing.T) {
	t.Parallel()
	for says, command := range map[string]string{
		"exited with code 3; its stderr ends:\nout of luck": agentCommand,
		"never called the gateway":                          "echo teal",
		"printed more than 64 MiB":                          "yes",
	} {
		t.Run(command, func(t *testing.T) {
			r := agentRig(t, "crash")
			r.must(r.prepare(colour))
			readtoolconfig.Of(r.config).Agent = command
			trial := r.single(colour)
			if _, counted := trial.Values[result.TotalTokens]; !strings.Contains(trial.Error, says) || trial.Values[result.Accuracy] != 0 || counted != (command == agentCommand) {
				t.Errorf("values %v, error %q", trial.Values, trial.Error)
			}
		})
	}
}

// useFakeAgent makes the subject an agent with the tools of this package's server.
func (r *rig) useFakeAgent(flags string) {
	r.useAgent(`"$BOT" ` + fakeagent.Argument + ` --url "$BASE_URL" --key "$API_KEY" --prompt "$PROMPT" ` + flags + ` "$BOT" server`)
}

func TestProbeDrivesAnAgentOverEveryAPI(t *testing.T) {
	t.Parallel()
	for _, api := range []string{"chat/completions", "responses", "messages"} {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprint(api, " ", stream), func(t *testing.T) {
				r := newRig(t, nil)
				r.useFakeAgent(fmt.Sprintf("--api %s --stream=%t", api, stream))
				if trial := r.single(cell("colour", result.Probe)); trial.Values[result.Accuracy] != 1 || trial.Values[result.APITurns] != 2 {
					t.Errorf("values %v, error %q", trial.Values, trial.Error)
				}
			})
		}
	}
}

func TestAgentThatTheGatewayTurnsAwayIsToldWhy(t *testing.T) {
	for flags, want := range map[string][]string{
		"--api models/m:generateContent": {"asked for POST /v1/models/m:generateContent, which the gateway does not serve", "Chat Completions"},
		"--key its-own":                  {"sent POST /v1/chat/completions without this trial's key", "$API_KEY"},
	} {
		t.Run(flags, func(t *testing.T) {
			r := newRig(t, nil)
			r.useFakeAgent(flags)
			wantError(t, r.prepare(cell("colour", result.Probe)), want...)
		})
	}
}
