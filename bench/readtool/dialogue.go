package readtool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/sjson"

	"github.com/benchbot/benchbot/internal/model/gateway"
)

// through sends a service's calls to the session. A service that is built alone reads no OPENAI_ variable.
func through(session *gateway.Session) []option.RequestOption {
	return []option.RequestOption{
		option.WithBaseURL("http://gateway.invalid/v1/"), option.WithHTTPClient(&http.Client{Transport: session}),
		option.WithMaxRetries(0),
	}
}

// verbatim puts a provider's own JSON in the history. The library's conversions
// drop reasoning fields, and some providers refuse a history without them.
func verbatim[T param.ParamStruct, Pointer param.InferPtr[T]](raw string) T {
	return param.Override[T, Pointer](json.RawMessage(raw))
}

// replayable returns arguments that every provider accepts in a history. The call's result reports the fault.
func replayable(arguments string) string {
	if object, err := argumentObject(arguments); err == nil {
		return object
	}
	return "{}"
}

type chatDialogue struct {
	service openai.ChatCompletionService
	params  openai.ChatCompletionNewParams
}

func newChatDialogue(session *gateway.Session, start opening) *chatDialogue {
	d := &chatDialogue{service: openai.NewChatCompletionService(through(session)...)}
	d.params.Model = start.model
	d.params.Messages = []openai.ChatCompletionMessageParamUnion{
		openai.SystemMessage(start.system), openai.UserMessage(start.prompt),
	}
	for _, tool := range start.tools {
		d.params.Tools = append(d.params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: tool.alias, Description: openai.String(tool.Description), Parameters: tool.schema,
		}))
	}
	return d
}

func (d *chatDialogue) next(ctx context.Context) ([]toolCall, error) {
	completion, err := d.service.New(ctx, d.params)
	if err != nil {
		return nil, err
	}
	if len(completion.Choices) == 0 {
		return nil, errors.New("the provider's answer has no choices")
	}
	message := completion.Choices[0].Message
	raw, _ := sjson.Set(message.RawJSON(), "role", "assistant") // fixed paths cannot fail
	var calls []toolCall
	for i, made := range message.ToolCalls {
		call := toolCall{
			id:   cmp.Or(made.ID, fmt.Sprintf("call_%d_%d", len(d.params.Messages), i)),
			name: made.Function.Name, arguments: cmp.Or(made.Function.Arguments, made.Function.JSON.Arguments.Raw()),
		}
		if call.arguments == `""` || call.arguments == "null" {
			call.arguments = ""
		}
		at := fmt.Sprintf("tool_calls.%d.", i)
		raw, _ = sjson.Set(raw, at+"id", call.id)
		raw, _ = sjson.Set(raw, at+"type", "function")
		raw, _ = sjson.Set(raw, at+"function.arguments", replayable(call.arguments))
		calls = append(calls, call)
	}
	d.params.Messages = append(d.params.Messages, verbatim[openai.ChatCompletionMessageParamUnion](raw))
	return calls, nil
}

func (d *chatDialogue) tell(call toolCall, outcome string) {
	d.params.Messages = append(d.params.Messages, openai.ToolMessage(outcome, call.id))
}

type responsesDialogue struct {
	service responses.ResponseService
	params  responses.ResponseNewParams
}

func newResponsesDialogue(session *gateway.Session, start opening) *responsesDialogue {
	d := &responsesDialogue{service: responses.NewResponseService(through(session)...)}
	d.params = responses.ResponseNewParams{
		Model: start.model, Instructions: openai.String(start.system), Store: openai.Bool(false),
	}
	d.add(responses.ResponseInputItemParamOfMessage(start.prompt, responses.EasyInputMessageRoleUser))
	for _, tool := range start.tools {
		d.params.Tools = append(d.params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.alias, Description: openai.String(tool.Description), Parameters: tool.schema, Strict: openai.Bool(false),
		}})
	}
	return d
}

func (d *responsesDialogue) add(item responses.ResponseInputItemUnionParam) {
	d.params.Input.OfInputItemList = append(d.params.Input.OfInputItemList, item)
}

func (d *responsesDialogue) next(ctx context.Context) ([]toolCall, error) {
	response, err := d.service.New(ctx, d.params)
	if err != nil {
		return nil, err
	}
	var calls []toolCall
	for _, item := range response.Output {
		raw := item.RawJSON()
		if item.Type == "function_call" {
			made := item.AsFunctionCall()
			calls = append(calls, toolCall{id: made.CallID, name: made.Name, arguments: made.Arguments})
			raw, _ = sjson.Set(raw, "arguments", replayable(made.Arguments))
		}
		d.add(verbatim[responses.ResponseInputItemUnionParam](raw))
	}
	return calls, nil
}

func (d *responsesDialogue) tell(call toolCall, outcome string) {
	raw, _ := json.Marshal(map[string]string{"type": "function_call_output", "call_id": call.id, "output": outcome})
	d.add(verbatim[responses.ResponseInputItemUnionParam](string(raw)))
}
