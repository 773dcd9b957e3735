//go:build unix

package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/contain"
)

// shellServer is a config whose section starts a server with one tool, which answers every call with "pong".
func shellServer(section, inputSchema string) string {
	script, _ := json.Marshal(`while read -r line; do
  id=$(echo "$line" | sed -En 's/.*"id":([0-9]+|"[^"]*").*/\1/p')
  case $line in
  *'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
  *'"method":"ping"'*) reply='"result":{}' ;;
  *'"tools/list"'*) reply='"result":{"tools":[{"name":"ping","inputSchema":` + inputSchema + `}]}' ;;
  *'"tools/call"'*) reply='"result":{"content":[{"type":"text","text":"pong"}]}' ;;
  *) reply='"error":{"code":-32601,"message":"no such method"}' ;;
  esac
  [ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$reply}"
done
`)
	return section + ":\n  mcp: sh $HOME/server.sh $REV\n  files: {$HOME/server.sh: " + string(script) + "}\n"
}

func TestDoctorChecksToolcheck(t *testing.T) {
	t.Parallel()
	const (
		sound     = `{"type":"object"}`
		fileTools = "toolcheck:\n  mcp: fileserver $WORKSPACE\n  env: {CHECKOUT: $REV}\n"
	)
	script := func(expected string) string {
		return "  scripts: [{id: mine, calls: [{tool: ping, expect: {contains: " + expected + "}}]}]\n"
	}
	for name, each := range map[string]struct {
		config  string
		code    int
		pattern string
	}{
		"no file tools": {
			config:  shellServer("toolcheck", sound) + script("pong"),
			pattern: `ok +start.*ping.*no tool works on files.*them: ping.*roles: \{.*ok +interface.*ok +scripts.*Ready for .bot compare.\.`,
		},
		"no tool that works": {
			config: strings.Replace(shellServer("toolcheck", sound), "pong", "Error: no database", 1), code: 3,
			pattern: `FAIL +calls +0 of 1 tool worked.*To mend: .*scripts.*calls/\*.*ping never worked.*no database.*Not ready`,
		},
		"only a start command, and values for no argument": {
			config:  shellServer("toolcheck", sound) + "  values: {host: [a]}\n",
			pattern: `ok +calls +passed ping.*1 of 1 tool worked.*warn +config +toolcheck.values: "host" matches no argument.*Ready`,
		},
		"a setup that fails": {
			config: shellServer("toolcheck", sound) + "  setup: cat schema.sql\n", code: 3,
			pattern: `FAIL +start.*toolcheck.setup failed: it exited 1.*schema.sql.*To mend: Correct toolcheck.setup`,
		},
		"no file tools, under readtool": {
			config: shellServer("readtool", sound), code: 3,
			pattern: `FAIL +probe.*rename the readtool section to toolcheck.*ok +interface.*Not ready`,
		},
		"file tools, under toolcheck alone": {
			config:  fileTools,
			pattern: `ok +files.*note +readtool +read_file reads files.*Ready for .bot compare.\.`,
		},
		"file tools that serve another folder": {
			config:  "toolcheck: {mcp: fileserver $REV, skip: calls/*}",
			pattern: `warn +files.*cannot read a file in \$WORKSPACE.*To mend: .*root folder`,
		},
		"a schema that clients reject": {
			config:  shellServer("toolcheck", `{"type":"object","properties":{"hosts":{"type":"array"}}}`) + "  skip: calls/*\n",
			pattern: `warn +interface +interface/schemas.*hosts`,
		},
		"a script that fails": {
			config:  shellServer("toolcheck", sound) + script("pang"),
			pattern: `warn +scripts +script/mine.*To mend: `,
		},
		"a role for a tool that is not there": {
			config: fileTools + "roles: {search: {tool: grep}}", code: 3,
			pattern: `FAIL +start.*roles.search: there is no tool "grep"`,
		},
		"a role for the wrong tool": {
			config:  fileTools + "roles: {search: {tool: find_files}}",
			pattern: `warn +files +search/plain.*correct it under .roles.`,
		},
		"a server of its own that dies": {
			config: doctorServer + "toolcheck: {mcp: sh $REV/server.sh}", code: 3,
			pattern: `ok +read .*FAIL +start.*toolcheck.mcp.*Not ready`,
		},
		"a skip that matches nothing": {
			config: fileTools + "  skip: [edti/*]", code: 3,
			pattern: `FAIL +toolcheck.*edti`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			examine(t, each.config, nil, nil, each.code, each.pattern)
		})
	}
}

func TestDoctorSaysWhyAWrappersToolNeverWorked(t *testing.T) {
	t.Parallel()
	if err := contain.Check(); err != nil {
		t.Skip(err)
	}
	const wrapper = "toolcheck:\n  env: {CHECKOUT: $REV}\n  mcp: "
	for name, each := range map[string]struct {
		config  string
		code    int
		pattern string
	}{
		"it works with a start command alone": {
			config:  wrapper + "$BOT tools tickets",
			pattern: `ok +tools +1 of 1 tool worked.*Ready`,
		},
		"no reply satisfies it": {
			config: wrapper + "$BOT tools tickets\n  upstream: {replies: [{match: '*', status: 403}]}",
			pattern: `update_ticket never worked.*no reply was found.*only its requests.*403.*upstream.openapi.*` +
				`upstream: \{replies: \[\{match: "PUT helpdesk.example/v2/tickets/`,
		},
		"it trusts only roots of its own": {
			config: wrapper + "env SSL_CERT_FILE=$HOME/roots.pem SSL_CERT_DIR=$HOME $BOT tools tickets", code: 3,
			pattern: `refused the stand-in's certificate for helpdesk.example, or pins its own.*` +
				`To mend: .*SSL_CERT_FILE.*http://api.upstream.example`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			examine(t, each.config, nil, nil, each.code, each.pattern)
		})
	}
}
