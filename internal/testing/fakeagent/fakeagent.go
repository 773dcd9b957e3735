// Package fakeagent is a small agent for tests. It speaks any of the three model APIs, and offers
// the tools of an MCP server as its own, so that the two can be expected to score alike.
//
// A test binary becomes the agent when its TestMain calls RunIfAsked.
package fakeagent

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/proc"
)

// Argument makes a test binary run as the agent. Its flags follow, and then the command of its MCP server.
const Argument = "fakeagent"

type object = map[string]any

type agent struct {
	url, key, prompt string
	protocol         wire.Protocol
	stream           bool
	maxTurns         int
	contextTokens    int
	refusal          string

	server  *mcp.Session
	history []object
}

// RunIfAsked runs the agent and exits, if the program's arguments ask for that.
func RunIfAsked() {
	if len(os.Args) < 2 || os.Args[1] != Argument {
		return
	}
	var a agent
	flags := flag.NewFlagSet(Argument, flag.ExitOnError)
	flags.StringVar(&a.url, "url", "", "the gateway's base URL")
	flags.StringVar(&a.key, "key", "", "the gateway's key")
	flags.StringVar(&a.prompt, "prompt", "", "the task")
	flags.BoolVar(&a.stream, "stream", false, "ask for streamed replies")
	flags.IntVar(&a.maxTurns, "max-turns", 0, "give up after this many turns")
	flags.IntVar(&a.contextTokens, "context", 0, "fail, where a real agent would compact, once the usage passes this")
	flags.StringVar(&a.refusal, "refuse", "", "answer every call with this")
	api := flags.String("api", string(wire.Chat), "the path under the base URL")
	starts := flags.String("log", "", "a file that gets a line for each start")
	_ = flags.Parse(os.Args[2:]) // it exits on an error
	a.protocol = wire.Protocol(*api)

	if *starts != "" {
		file, err := os.OpenFile(*starts, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
		check(err)
		fmt.Fprintln(file, "start")
	}
	dir, err := os.Getwd()
	check(err)
	command := proc.Command{Args: flags.Args(), Dir: dir, Env: os.Environ()}
	a.server, err = mcp.Open(context.Background(), mcp.Server{Command: command}, mcp.FullPatience(time.Hour))
	check(err)
	a.run()
	a.server.Stop()
	os.Exit(0)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func (a *agent) run() {
	a.history = []object{{"role": "user", "content": a.prompt}}
	for turn := 1; a.maxTurns == 0 || turn <= a.maxTurns; turn++ {
		reply := a.ask()
		if a.contextTokens > 0 && reply.Usage != nil && reply.Usage.Input > a.contextTokens {
			log.Fatal("the context is full")
		}
		if len(reply.Calls) == 0 {
			return
		}
		var results []mcp.Reply
		for _, call := range reply.Calls {
			results = append(results, a.call(call))
		}
		a.remember(reply.Calls, results)
	}
	log.Fatal("reached the limit on turns")
}

func (a *agent) call(call wire.Call) mcp.Reply {
	if a.refusal != "" {
		return mcp.Reply{Text: a.refusal, IsError: true}
	}
	replies, err := a.server.Call(context.Background(), mcp.Call{Tool: call.Name, Arguments: call.Arguments})
	check(err)
	check(replies[0].Cause)
	return replies[0]
}

func (a *agent) ask() wire.Reply {
	body := object{"model": "m", "stream": a.stream, "tools": a.tools(), "messages": a.history}
	if a.protocol == wire.Responses {
		body["input"] = a.history
		delete(body, "messages")
	}
	data, err := json.Marshal(body)
	check(err)
	request, err := http.NewRequest(http.MethodPost, a.url+"/"+string(a.protocol), bytes.NewReader(data))
	check(err)
	request.Header.Set("Authorization", "Bearer "+a.key)
	response, err := http.DefaultClient.Do(request)
	check(err)
	data, err = io.ReadAll(response.Body)
	check(err)
	check(response.Body.Close())
	if response.StatusCode != http.StatusOK {
		log.Fatal(response.Status)
	}
	return wire.ParseReply(a.protocol, data)
}

func (a *agent) tools() []object {
	var tools []object
	for _, declared := range a.server.Tools {
		tool := object{"name": declared.Name, "description": declared.Description}
		switch a.protocol {
		case wire.Messages:
			tool["input_schema"] = declared.InputSchema
		case wire.Responses:
			tool["type"], tool["parameters"] = "function", declared.InputSchema
		default:
			tool["parameters"] = declared.InputSchema
			tool = object{"type": "function", "function": tool}
		}
		tools = append(tools, tool)
	}
	return tools
}

// remember adds a turn to the history, in the API's own form.
func (a *agent) remember(calls []wire.Call, results []mcp.Reply) {
	var made, told []object
	for i, call := range calls {
		text := results[i].Text
		switch a.protocol {
		case wire.Messages:
			made = append(made, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": json.RawMessage(call.Arguments)})
			told = append(told, object{"type": "tool_result", "tool_use_id": call.ID, "content": text, "is_error": results[i].IsError})
		case wire.Responses:
			made = append(made, object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments})
			told = append(told, object{"type": "function_call_output", "call_id": call.ID, "output": text})
		default:
			function := object{"name": call.Name, "arguments": call.Arguments}
			made = append(made, object{"type": "function", "id": call.ID, "function": function})
			told = append(told, object{"role": "tool", "tool_call_id": call.ID, "content": text})
		}
	}
	switch a.protocol {
	case wire.Messages:
		a.history = append(a.history, object{"role": "assistant", "content": made}, object{"role": "user", "content": told})
	case wire.Responses:
		a.history = append(append(a.history, made...), told...)
	default:
		a.history = append(append(a.history, object{"role": "assistant", "tool_calls": made}), told...)
	}
}
