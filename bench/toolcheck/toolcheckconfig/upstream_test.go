package toolcheckconfig_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
)

func wantRefused(t *testing.T, keys, want string) {
	t.Helper()
	_, err := toolcheckconfig.Suite.Parse("c.yml", []byte("toolcheck: {mcp: x, "+keys+"}"))
	if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "c.yml:1:") {
		t.Errorf("%s: got %v, want a position and %q", keys, err, want)
	}
}

func TestAWrongReplyIsRefusedWhereverItStands(t *testing.T) {
	for reply, want := range map[string]string{
		"{status: 200}":                       "needs match",
		"{match: FETCH /a}":                   "no HTTP method",
		"{match: GET}":                        "a path that starts with /",
		"{match: GET v2/tickets}":             "a path that starts with /",
		"{match: GET /a b}":                   "a path that starts with /",
		"{match: 'GET /a['}":                  "a path that starts with /",
		"{match: 'GET /a?b=1'}":               "holds a query",
		"{match: 'GET /a/{id}'}":              "holds a placeholder",
		"{match: 'GET /a/:id'}":               "holds a placeholder",
		"{match: /a, status: 199}":            "from 200 to 599",
		"{match: /a, status: 600}":            "from 200 to 599",
		"{match: /a, times: -1}":              "times",
		"{match: /a, body: {}, file: a.json}": "keep one of them",
		"{match: /a, file: ../a.json}":        "inside the repository",
		"{match: /a, file: /a.json}":          "inside the repository",
		"{match: /a, header: {A: b}}":         `did you mean "headers"`,
		"{match: /a, body: {a: .nan}}":        "body",
	} {
		wantRefused(t, "upstream: {replies: ["+reply+"]}", want)
		wantRefused(t, "scripts: [{id: s, contained: true, calls: [{tool: t, replies: ["+reply+"]}]}]", want)
	}
}

func TestAWrongUpstreamIsRefused(t *testing.T) {
	wantRefused(t, "upstream: {openapi: ../api.yml}", "inside the repository")
	wantRefused(t, "upstream: {open_api: api.yml}", `did you mean "openapi"`)
}

func TestAScriptThatSpeaksOfTheStandInMustBeContained(t *testing.T) {
	for _, keys := range []string{"replies: [{match: /a}]", "expect: {sends: a}", "expect: {never_sends: a}"} {
		wantRefused(t, "scripts: [{id: s, calls: [{tool: t, "+keys+"}]}]", "contained: true")
	}
}

func TestEachSpellingOfAMatchCoversItsRequestAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		method := rapid.SampledFrom([]string{"GET", "POST", "PATCH"}).Draw(t, "method")
		host := rapid.StringMatching(`[a-z]{1,5}\.example(:8443)?`).Draw(t, "host")
		parts := rapid.SliceOfN(rapid.StringMatching(`[a-zA-Z0-9_~-][\w.@-]{0,5}(%2F)?`), 1, 4).Draw(t, "parts")
		path := "/" + strings.Join(parts, "/")
		if rapid.Bool().Draw(t, "has a star") {
			parts[rapid.IntRange(0, len(parts)-1).Draw(t, "star")] = "*"
		}
		ownMethod := rapid.SampledFrom([]string{"", method + " ", strings.ToLower(method) + "  "}).Draw(t, "own method")
		ownHost := rapid.SampledFrom([]string{"", host, "https://" + host, strings.ToUpper(host)}).Draw(t, "own host")
		match := ownMethod + ownHost + "/" + strings.Join(parts, "/") + rapid.SampledFrom([]string{"", "/"}).Draw(t, "end")

		cfg, err := toolcheckconfig.Suite.Parse("c.yml", fmt.Appendf(nil, "toolcheck: {mcp: x, upstream: {replies: [{match: %q}]}}", match))
		if err != nil {
			t.Fatal(err)
		}
		reply := toolcheckconfig.Of(cfg).Upstream.Replies[0]
		for request, want := range map[[3]string]bool{
			{method, host, path}:            true,
			{method, host, path + "/"}:      true,
			{method, host, path + "/more"}:  false,
			{"DELETE", host, path}:          ownMethod == "",
			{method, "other." + host, path}: ownHost == "",
		} {
			if got := reply.Matches(request[0], request[1], request[2]); got != want {
				t.Errorf("%q matches %v: %t", match, request, got)
			}
		}
	})
}
