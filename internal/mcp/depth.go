package mcp

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

// refuseIfTooDeep turns a reply that is nested too deeply to decode into an error for its request, which would
// otherwise wait out its limit. Any other line that failed to decode is no message, and gives nil.
func refuseIfTooDeep(line []byte, cause error) jsonrpc.Message {
	if !strings.Contains(cause.Error(), "maximum nesting depth") { // the SDK does not export this error
		return nil
	}
	id, err := jsonrpc.MakeID(gjson.GetBytes(line, "id").Value())
	if err != nil || !id.IsValid() {
		return nil
	}
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: cause.Error()}}
}
