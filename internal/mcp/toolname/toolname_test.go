package toolname_test

import (
	"testing"

	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

func TestOnlyLooks(t *testing.T) {
	for name, want := range map[string]bool{
		"Read": true, "read_text_file": true, "mcp__fs__listDirectory": true, "fs.search-files": true,
		"start_search": true, "open_file": true, "getFileInfo": true,
		"write_file": false, "search_and_replace": false, "findAndDelete": false, "mark_read": false, "stop_search": false,
		"open_pull_request": false, "start_watcher": false, "thread": false, "terminal": false, "": false,
	} {
		if got := toolname.OnlyLooks(name); got != want {
			t.Errorf("OnlyLooks(%q) = %v, want %v", name, got, want)
		}
	}
}
