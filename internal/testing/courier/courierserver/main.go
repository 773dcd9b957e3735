// Command courierserver serves package courier over MCP on stdio, for the API at $COURIER_URL.
//
// Its one argument is a file that lists the build's switches. It uses no SDK, so that it is quick to link and to start.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/benchbot/benchbot/internal/testing/courier"
)

type object = map[string]any

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name, ProtocolVersion string
		Arguments             json.RawMessage
	}
}

func main() {
	names, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var switches []courier.Switch
	for name := range strings.FieldsSeq(string(names)) {
		switches = append(switches, courier.Switch(name))
	}
	build := courier.New(os.Getenv("COURIER_URL"), &http.Transport{DialContext: dial}, switches...)
	if err := build.Start(); err != nil {
		log.Fatal(err)
	}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var r request
		if in.Decode(&r) != nil {
			return
		}
		if r.ID != nil && out.Encode(respond(build, r)) != nil {
			return
		}
	}
}

// dial fails where no stand-in has given its certificates, so that an uncontained start does not even look up a name.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	if os.Getenv("SSL_CERT_FILE") == "" {
		return nil, errors.New("there is no network")
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func respond(build *courier.Courier, r request) object {
	response := object{"jsonrpc": "2.0", "id": r.ID}
	switch r.Method {
	case "initialize":
		response["result"] = object{
			"protocolVersion": min(r.Params.ProtocolVersion, "2025-11-25"),
			"serverInfo":      object{"name": "courier", "version": "1"}, "capabilities": object{"tools": object{}},
		}
	case "ping":
		response["result"] = object{}
	case "tools/list":
		var declared []object
		for _, tool := range courier.Tools {
			declared = append(declared, object{
				"name": tool.Name, "description": tool.Description, "inputSchema": json.RawMessage(tool.Schema()),
				"annotations": object{"readOnlyHint": tool.ReadOnly},
			})
		}
		response["result"] = object{"tools": declared}
	case "tools/call":
		text, isError := build.Call(r.Params.Name, string(r.Params.Arguments))
		response["result"] = object{"content": []object{{"type": "text", "text": text}}, "isError": isError}
	default:
		response["error"] = object{"code": -32601, "message": "unknown method"}
	}
	return response
}
