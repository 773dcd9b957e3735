package protocol

import (
	"fmt"
	"regexp"

	"github.com/tidwall/gjson"
)

// probe is a few harmless messages, and what must come back.
type probe struct {
	name, sentence string
	// choice marks what MCP leaves open, or what its own SDKs do differently.
	choice bool
	// writes are sent a moment apart.
	writes []string
	// ids are the JSON texts of the ids that must be answered, and want says which answers will do.
	ids  []string
	want func(reply gjson.Result) bool
	// silent says that nothing may be answered.
	silent bool
}

func request(id, method, params string) string {
	if params != "" {
		params = `,"params":` + params
	}
	if id != "" {
		id = `"id":` + id + ","
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0",%s"method":%q%s}`, id, method, params)
}

func list(id string) string { return request(id, "tools/list", "{}") }

// isAnswer takes any reply. The probes of ids and of framing use it, so that they also suit a server with no tools.
func isAnswer(gjson.Result) bool       { return true }
func isResult(reply gjson.Result) bool { return reply.Get("result").Exists() }
func isError(reply gjson.Result) bool  { return reply.Get("error.code").Exists() }
func isSuccess(reply gjson.Result) bool {
	return isResult(reply) && !reply.Get("result.isError").Bool()
}

func isFailure(reply gjson.Result) bool { return !isSuccess(reply) }

// asking is a probe of one request.
func asking(name, sentence, id, method, params string, want func(gjson.Result) bool) probe {
	line := request(id, method, params) + "\n"
	return probe{name: name, sentence: sentence, writes: []string{line}, ids: []string{id}, want: want}
}

func (p probe) asChoice() probe {
	p.choice = true
	return p
}

var probes = []probe{
	asking("string_id", "A request whose id is a text is answered", `"request-a"`, "tools/list", "{}", isAnswer),
	asking("zero_id", "A request whose id is 0 is answered", "0", "tools/list", "{}", isAnswer),
	asking("large_id", "A large id comes back exactly", "9007199254740991", "tools/list", "{}", isAnswer),
	asking("ping", "A ping is answered", "101", "ping", "", isResult),
	asking("unknown_method", "An unknown method gets an error", "102", "benchbot/unknown", "{}", isError),
	asking("unknown_method_code", "An unknown method gets the code -32601", "112", "benchbot/other", "{}",
		func(reply gjson.Result) bool { return reply.Get("error.code").Int() == -32601 }).asChoice(),
	asking("set_level", "A request for a level of logging is answered", "113", "logging/setLevel", `{"level":"error"}`, isAnswer).asChoice(),
	asking("call_without_name", "A call with no tool's name fails", "114", "tools/call", "{}", isFailure).asChoice(),
	asking("call_without_params", "A call with no params fails", "115", "tools/call", "", isFailure).asChoice(),
	asking("arguments_as_text", "A call whose arguments are no object fails",
		"116", "tools/call", `{"name":"benchbot","arguments":"text"}`, isFailure).asChoice(),
	{
		name: "stray_reply", sentence: "The server outlives a reply to no request", choice: true,
		writes: []string{`{"jsonrpc":"2.0","id":117,"result":{}}` + "\n"},
	},
	asking("no_params", "Tools are listed for a request with no params", "103", "tools/list", "", isResult).asChoice(),
	asking("progress_token", "Tools are listed for a request with a progress token",
		"104", "tools/list", `{"_meta":{"progressToken":"p1"}}`, isResult).asChoice(),
	asking("unknown_cursor", "A request for a page that does not exist is answered",
		"105", "tools/list", `{"cursor":"benchbot"}`, isAnswer).asChoice(),
	{
		name: "unknown_notification", sentence: "An unknown notification is passed over in silence", silent: true,
		writes: []string{request("", "notifications/benchbot", "{}") + "\n"},
	},
	{
		name: "late_cancellation", sentence: "Cancelling a request that has ended is passed over in silence", silent: true,
		writes: []string{request("", "notifications/cancelled", `{"requestId":101,"reason":"too late"}`) + "\n"},
	},
	{
		name: "two_in_one_write", sentence: "Two requests that arrive together are both answered",
		writes: []string{list("106") + "\n" + list("107") + "\n"}, ids: []string{"106", "107"}, want: isAnswer,
	},
	{
		name: "split_request", sentence: "A request that arrives in two pieces, cut inside a character, is read whole",
		writes: []string{`{"jsonrpc":"2.0","method":"tools/list","id":"caf` + "\xc3", "\xa9" + `","params":{}}` + "\n"},
		ids:    []string{`"café"`}, want: isAnswer,
	},
	{
		name: "crlf", sentence: "A request that ends in CRLF is answered", choice: true,
		writes: []string{list("108") + "\r\n"}, ids: []string{"108"}, want: isAnswer,
	},
	{name: "blank_line", sentence: "The server outlives a blank line", choice: true, writes: []string{"\n"}},
	{
		name: "not_an_object", sentence: "The server outlives JSON that is no request", choice: true,
		writes: []string{"null\n42\n[]\n{}\n"},
	},
	{
		name: "call_with_no_id", sentence: "A request with no id is passed over in silence", choice: true, silent: true,
		writes: []string{request("", "tools/list", "{}") + "\n"},
	},
	{
		name: "early_cancellation", sentence: "The server outlives the cancelling of a request that it has just been sent",
		writes: []string{list("111") + "\n" + request("", "notifications/cancelled", `{"requestId":111}`) + "\n"},
	},
	asking("null_params", "Tools are listed for a request whose params are null", "109", "tools/list", "null", isResult).asChoice(),
	{name: "invalid_byte", sentence: "The server outlives a line that is not UTF-8", choice: true, writes: []string{"\xff\n"}},
	{name: "malformed_line", sentence: "The server outlives a line that is not JSON", choice: true, writes: []string{"{oops\n"}},
}

// withoutArguments calls a tool that requires none as some clients do, with no such key.
func withoutArguments(index int, tool string) probe {
	params := fmt.Sprintf(`{"name":%s}`, gjson.AppendJSONString(nil, tool))
	return asking(tool+" works with no arguments key", "", fmt.Sprint(200+index), "tools/call", params, isSuccess).asChoice()
}

// The checks that are no probe.
const (
	namesItself    = "names_itself"
	declaresTools  = "declares_tools"
	noNulls        = "no_nulls"
	wellFormed     = "well_formed_replies"
	exitsWithStdin = "exits_with_stdin"
	answersAtEnd   = "answers_before_it_ends"
	keepsVersion   = "keeps_version"
	olderVersion   = "older_version"
	unknownVersion = "unknown_version"
)

var versionPattern = regexp.MustCompile(`^20\d\d-\d\d-\d\d$`)

// Sentences says what should hold for each check to pass.
func Sentences() map[string]string {
	sentences := map[string]string{
		namesItself:    "The server gives its name and version",
		declaresTools:  "A server that has tools declares that capability",
		noNulls:        "The handshake and the listings hold no null in place of a value",
		wellFormed:     `Each reply has "jsonrpc": "2.0", and either a result or an error`,
		exitsWithStdin: "The server ends when its client closes stdin",
		answersAtEnd:   "Requests that were sent before stdin was closed are answered",
		keepsVersion:   "A client of the first MCP revision is given that revision",
		olderVersion:   "A client of the first MCP revision is offered a revision",
		unknownVersion: "A client of an unknown MCP revision is offered one that exists",
	}
	for _, p := range probes {
		sentences[p.name] = p.sentence
	}
	return sentences
}
