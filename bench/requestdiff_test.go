package bench

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

func TestADifferenceTellsRequestsFromResults(t *testing.T) {
	const put, headers = "PUT api.example/tickets/2", "  with authorization: Bearer made-up"
	sends := func(request string) string { return result.Sends + request + "\n" + headers + "\n" }
	long := put + ` {"text":"` + strings.Repeat("a", 1000) + `"`
	longEnd := put + " …" + strings.Repeat("a", diffLead-1) + `"`
	for name, each := range map[string]struct {
		base, head, diff string
		inRequests       bool
	}{
		"a lost field": {
			base: sends(put+` {"tags":["walrus"]}`) + "Done.", head: sends(put+" {}") + "Done.",
			diff: "-" + put + ` {"tags":["walrus"]}` + "\n+" + put + " {}", inRequests: true,
		},
		"a change deep in a long body": {
			base: sends(long + `,"tags":["walrus"]}`), head: sends(long + "}"),
			diff: "-" + longEnd + `,"tags":["walrus"]}` + "\n+" + longEnd + "}", inRequests: true,
		},
		"another header, and another result": {
			base: sends(put) + "Done.", head: result.Sends + put + "\n  with accept: */*\nFailed.",
			diff: " " + put + "\n-" + headers + "\n+  with accept: */*\n and returns:\n-Done.\n+Failed.", inRequests: true,
		},
		"a further request": {
			base: sends("GET api.example/me?a=1"), head: sends("GET api.example/me?a=1") + sends(put),
			diff: " GET api.example/me\n+" + put, inRequests: true,
		},
		"no request": {
			base: sends(put) + "Done.", head: "Done.",
			diff: "-" + put + "\n+(no request)", inRequests: true,
		},
		"only the result": {
			base: sends(put) + "Done.", head: sends(put) + "Failed.",
			diff: "-Done.\n+Failed.",
		},
		"a volatile request, and another result": {
			base: sends(put+"?nonce=1") + "Done.", head: sends(put+"?nonce=2") + "Failed.",
			diff: "-Done.\n+Failed.",
		},
		"a result that only looks like a request": {
			base: "sends mail\ndaily", head: "sends post\ndaily",
			diff: "-sends mail\n+sends post",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, err := newDiffer([]string{`nonce=\d+`})
			if err != nil {
				t.Fatal(err)
			}
			from := source{kind: result.InToolResult}
			found := d.between(text{source: from, content: each.base}, text{source: from, content: each.head})
			if found.Diff != each.diff || found.InRequests != each.inRequests {
				t.Errorf("in requests: %t, with\n%s\nwant %t, with\n%s", found.InRequests, found.Diff, each.inRequests, each.diff)
			}
			if strings.Contains(found.Base+found.Head, put) {
				t.Errorf("the results hold a request: %q and %q", found.Base, found.Head)
			}
		})
	}
}
