// Command depotserver serves package depot over MCP: on 127.0.0.1:$PORT with -http, and otherwise over stdio.
//
// Its one argument is a file that lists the build's switches. It keeps its state in $HOME/depot.json.
// It uses no SDK, since an SDK would refuse to send a result that is not valid.
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/internal/testing/depot"
)

type object = map[string]any

type server struct {
	mutex sync.Mutex
	depot *depot.Depot
	tools []depot.Tool
	file  string
}

func main() {
	overHTTP := flag.Bool("http", false, "serve /mcp on 127.0.0.1:$PORT")
	flag.Parse()
	names, err := os.ReadFile(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	var switches []depot.Switch
	for name := range strings.FieldsSeq(string(names)) {
		switches = append(switches, depot.Switch(name))
	}
	s := &server{file: filepath.Join(os.Getenv("HOME"), "depot.json")}
	saved, _ := os.ReadFile(s.file) // the first start finds none
	s.depot = depot.Open(saved, switches...)
	s.tools = s.depot.Tools()
	if *overHTTP {
		http.Handle("POST /mcp", s)
		log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 64<<20)
	for lines.Scan() {
		if response := s.respond(lines.Bytes()); response != nil {
			fmt.Printf("%s\n", response)
		}
	}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // what is cut short is no request, and gets no answer
	response := s.respond(body)
	if response == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(response)
}

// respond returns nil for a notification, and for what is no request.
func (s *server) respond(message []byte) []byte {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct {
			Name, ProtocolVersion string
			Arguments             json.RawMessage
		}
	}
	if json.Unmarshal(message, &request) != nil || request.ID == nil {
		return nil
	}
	response := object{"jsonrpc": "2.0", "id": request.ID}
	switch params := request.Params; request.Method {
	case "initialize":
		response["result"] = object{
			"protocolVersion": min(params.ProtocolVersion, "2025-11-25"),
			"serverInfo":      object{"name": "depot", "version": "1"}, "capabilities": object{"tools": object{}},
		}
	case "ping":
		response["result"] = object{}
	case "tools/list":
		response["result"] = object{"tools": s.declarations()}
	case "tools/call":
		response["result"] = s.call(depot.Call{Tool: params.Name, Arguments: string(params.Arguments)})
	default:
		response["error"] = object{"code": -32601, "message": "unknown method"}
	}
	data, _ := json.Marshal(response) // its raw parts were JSON before
	return data
}

func (s *server) declarations() (declared []object) {
	for _, tool := range s.tools {
		declared = append(declared, object{
			"name": tool.Name, "description": tool.Description, "inputSchema": json.RawMessage(tool.Schema),
			"annotations": object{"readOnlyHint": tool.ReadOnly, "openWorldHint": false},
		})
	}
	return declared
}

func (s *server) call(call depot.Call) object {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	result := s.depot.Call(call)[0]
	if result.Crashes {
		os.Exit(7)
	}
	if slices.ContainsFunc(s.tools, func(tool depot.Tool) bool { return tool.Name == call.Tool && !tool.ReadOnly }) {
		if err := os.WriteFile(s.file, s.depot.Save(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
	if result.Prints != "" {
		fmt.Println(result.Prints)
	}
	if result.OnlyStructured {
		return object{"content": []object{}, "structuredContent": object{"result": result.Text}}
	}
	part := object{"type": "text", "text": result.Text}
	if result.Invalid {
		part["type"] = "prose"
	}
	return object{"content": []object{part}, "isError": result.IsError}
}
