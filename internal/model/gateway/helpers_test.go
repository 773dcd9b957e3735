package gateway

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
	_ "github.com/benchbot/benchbot/internal/testing/roomy"
)

const providerKey = "sk-the-real-provider-key"

var protocols = []wire.Protocol{wire.Chat, wire.Responses, wire.Messages}

type (
	request = fakeprovider.Request
	reply   = fakeprovider.Reply
	object  = map[string]any
)

// rig is a gateway with a relay, in front of a scripted provider.
type rig struct {
	*Gateway
	provider *Provider
	t        *testing.T
	upstream *fakeprovider.Server
	url      string
}

func newRig(t *testing.T, script fakeprovider.Script, options ...func(*rig)) *rig {
	upstream := fakeprovider.Start(t, script)
	settings := config.Provider{BaseURL: upstream.URL + "/", KeyEnv: "FAKE_KEY"}
	provider := NewProvider("fake", settings, providerKey, secrets.New(map[string]string{"FAKE_KEY": providerKey}))
	provider.firstWait = time.Millisecond
	r := &rig{Gateway: New(), provider: provider, t: t, upstream: upstream}
	for _, option := range options {
		option(r)
	}
	var err error
	if r.url, err = r.Listen(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	t.Cleanup(provider.Close)
	return r
}

func (r *rig) begin(trial Trial) *Session {
	trial.Model, trial.Key = cmp.Or(trial.Model, "m"), cmp.Or(trial.Key, "throwaway")
	trial.Timeout, trial.MaxTurns = cmp.Or(trial.Timeout, time.Minute), cmp.Or(trial.MaxTurns, 10)
	if trial.Upstream == nil {
		trial.Upstream = r.provider
	}
	return r.Begin(r.t.Context(), trial)
}

func (r *rig) post(path, key string, body any) (int, string) {
	r.t.Helper()
	data, _ := json.Marshal(body)
	request, _ := http.NewRequest(http.MethodPost, r.url+"/"+path, strings.NewReader(string(data)))
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Anthropic-Version": {"2023-06-01"}, "Cookie": {"private"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(answer)
}

// agent is the least that an agent program does, in any protocol.
type agent struct {
	protocol wire.Protocol
	stream   bool
	prompt   string
	tool     func(arguments string) string
}

func (a agent) body(history ...object) object {
	field := map[bool]string{true: "input", false: "messages"}[a.protocol == wire.Responses]
	return object{
		"model": "m", "stream": a.stream, "metadata": time.Now(),
		"tools": []object{{"name": "read", "parameters": object{"type": "object", "properties": object{"path": object{"type": "string"}}}}},
		field:   append([]object{{"role": "user", "content": a.prompt}}, history...),
	}
}

// run goes on until the model answers or the gateway refuses.
func (a agent) run(r *rig, trial Trial) Record {
	session := r.begin(trial)
	var history []object
	for {
		status, body := r.post(string(a.protocol), session.trial.Key, a.body(history...))
		answer := wire.ParseReply(a.protocol, []byte(body))
		if status != http.StatusOK || len(answer.Calls) == 0 {
			return session.End()
		}
		for _, call := range answer.Calls {
			history = append(history, a.turn(call, a.tool(call.Arguments))...)
		}
	}
}

func (a agent) turn(call wire.Call, output string) []object {
	return map[wire.Protocol][]object{
		wire.Chat: {{"role": "assistant", "content": call.Arguments}, {"role": "tool", "tool_call_id": call.ID, "content": output}},
		wire.Responses: {
			{"type": "function_call", "id": time.Now(), "arguments": call.Arguments},
			{"type": "function_call_output", "call_id": call.ID, "output": output},
		},
		wire.Messages: {
			{"role": "assistant", "content": call.Arguments},
			{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": call.ID, "content": output}}},
		},
	}[a.protocol]
}

func returning(text string) func(string) string { return func(string) string { return text } }

var chatAgent = agent{protocol: wire.Chat, prompt: "question", tool: returning("contents")}

var readThenEcho = fakeprovider.CallThenEcho("read", `{"path":"a.txt"}`)

func eachProtocol(t *testing.T, test func(*testing.T, agent)) {
	for _, protocol := range protocols {
		for _, stream := range []bool{false, true} {
			a := chatAgent
			a.protocol, a.stream = protocol, stream
			t.Run(path.Base(string(protocol))+map[bool]string{true: " streamed"}[stream], func(t *testing.T) { test(t, a) })
		}
	}
}

// failingFirst fails the first requests in the given ways.
func failingFirst(failures ...reply) fakeprovider.Script {
	return func(r request) reply {
		if r.Number <= len(failures) {
			return failures[r.Number-1]
		}
		return readThenEcho(r)
	}
}

func always(answer reply) fakeprovider.Script { return func(request) reply { return answer } }
