//go:build e2e && long

package e2e_test

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// peer is another program that calls a server's tools with generated arguments.
type peer struct {
	name string // of its folder under any-servers/peers, and of its command
	// args is shell text. It runs the peer on the program $SERVER, and leaves a JSON report in the file $REPORT.
	args string
	// tools is where the report lists the tools that were called.
	tools string
	// findings names each fault of a report, in words that stay the same from run to run.
	findings func(report gjson.Result) []string
}

var peers = []peer{
	{
		name:     "toolproof",
		args:     `fuzz --seed 1 --include-destructive --json "$REPORT" -- "$SERVER"`,
		tools:    "fuzz.tools",
		findings: toolproofFindings,
	},
	{
		name:     "mcp-assert",
		args:     `fuzz --server "$SERVER" --runs 50 --seed 1 --json >"$REPORT"`,
		tools:    "tools",
		findings: mcpAssertFindings,
	},
	{
		name:     "mcp-fuzz",
		args:     `--include-destructive --sequential --json -- "$SERVER" >"$REPORT"`,
		tools:    "tools",
		findings: mcpFuzzFindings,
	},
}

func toolproofFindings(report gjson.Result) []string {
	found := nameEach("the run", report.Get("error"), "@this")
	for _, tool := range report.Get("fuzz.tools").Array() {
		found = append(found, nameEach(tool.Get("tool").Str, tool.Get("findings"), "kind", "mode")...)
	}
	return found
}

func mcpAssertFindings(report gjson.Result) (found []string) {
	for _, tool := range report.Get("tools").Array() {
		found = append(found, nameEach(tool.Get("tool").Str, tool.Get("failures"), "status", "label")...)
	}
	return found
}

// mcpFuzzFindings leaves out slow calls, which say more of the machine's load than of the server.
func mcpFuzzFindings(report gjson.Result) []string {
	found := slices.Concat(
		nameEach("the run", report.Get("connect_error"), "@this"),
		nameEach("too large", report.Get("response_size.bloated_tools"), "name"),
		nameEach("stale", report.Get("sequence.groups.#(stale_after_delete==true)#"), "resource"),
		nameEach("orphaned", report.Get("cross_resource.results.#(child_readable_after_parent_delete==true)#"), "child_resource"),
	)
	for _, tool := range report.Get("tools").Array() {
		for _, list := range []string{"crashes", "timeouts", "valid_call_issue"} {
			found = append(found, nameEach(tool.Get("name").Str, tool.Get(list), "outcome", "case", "property")...)
		}
	}
	return found
}

// nameEach names each fault by its subject and those of its fields. Faults may be a list, a single one, or null.
func nameEach(subject string, faults gjson.Result, fields ...string) (names []string) {
	for _, fault := range faults.Array() {
		name := subject + ":"
		for _, field := range fields {
			name += " " + fault.Get(field).String()
		}
		names = append(names, strings.TrimSpace(name))
	}
	return names
}
