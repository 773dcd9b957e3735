package mcp_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/mcp"
)

func TestFailuresAreToldFromAnswersByTheirWords(t *testing.T) {
	for want, texts := range map[mcp.Ending][]string{
		mcp.Worked: {
			"", "a hat", "No results found.", "0 errors", "Errors: 0", "Error rate: 0.2%", `["error.log"]`,
			`{"error": null, "items": []}`, `{"content": "x", "error": null}`, `{"error": "", "success": true}`,
			`{"status": 200, "title": "Error handling"}`, `{"lint": {"error": "unused name"}}`,
			strings.Repeat("Fine. ", 30) + "Error: in a quoted log",
		},
		mcp.Doubtful: {
			"Please set SHOP_KEY.", "Item 1 not found", "No item with id 1", "Request ended with HTTP 503", "Unknown tool: x",
			`{"status": 401}`, `{"errors": [{"code": "x"}]}`, `{"message": "Unauthorized"}`,
			// These are a numbered line of a file, two search hits and a listing.
			"1\tError: disk full", "error.log:3: disk full", "error-codes.md:1: # Codes", "failed/a.txt\nfailed/b.txt",
		},
		mcp.Failed: {
			"Error: no key", "error: no key", "[ERROR] no key", "TypeError: fetch failed", "Failed to connect", "Error.",
			"Error code: 401", "Error handling the request", "Traceback (most recent call last):", "fatal: not a repository",
			"Error: old text not found in\n" + strings.Repeat("a long file\n", 1000),
			`{"error": {"code": 1}}`, `{"ok": false}`, `{"success": false}`, `{"bytes_written": 0, "error": "not written"}`,
			`{"error": "cut short"} [A hint follows.]`, `{"result": "Error executing tool", "cut": "of…`,
		},
	} {
		for _, text := range texts {
			if got := (mcp.Reply{Text: text}).Ending(); got != want {
				t.Errorf("%.60q ends as %d, not %d", text, got, want)
			}
		}
	}
}

func TestAMarkedOrLostCallHasFailedWhateverItsWords(t *testing.T) {
	for _, reply := range []mcp.Reply{{Text: "a hat", IsError: true}, mcp.Hang(time.Second), mcp.Crash(errors.New("gone"))} {
		if !reply.Failed() {
			t.Errorf("%+v has not failed", reply)
		}
	}
}

func TestBlankReplies(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, " \n": true, `{"result": ""}`: true, `{"content": "\n"}`: true, "0": false, `{"result": "a"}`: false, "[]": false,
	} {
		if got := (mcp.Reply{Text: text}).Blank(); got != want {
			t.Errorf("%q: blank is %v", text, got)
		}
	}
}
