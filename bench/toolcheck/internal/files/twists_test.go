package files_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/mcp"
)

// request is a call on its way to the reference server.
type request struct {
	tool      string
	arguments map[string]any
}

func (r request) text(name string) string {
	text, _ := r.arguments[name].(string)
	return text
}

// twist changes how the reference server behaves. It calls next to reach the real one.
type twist func(r request, next next) mcp.Reply

type next = func(request) mcp.Reply

func untwisted(r request, next next) mcp.Reply { return next(r) }

// rewriting changes the text of one tool's results.
func rewriting(tool, expression, replacement string) twist {
	pattern := regexp.MustCompile(expression)
	return func(r request, next next) mcp.Reply {
		reply := next(r)
		if r.tool == tool {
			reply.Text = pattern.ReplaceAllString(reply.Text, replacement)
		}
		return reply
	}
}

// sending changes the arguments of one tool's calls.
func sending(tool string, change func(request)) twist {
	return func(r request, next next) mcp.Reply {
		if r.tool == tool {
			change(r)
		}
		return next(r)
	}
}

// afterwards changes the file that a call has worked on.
func afterwards(tool string, change func(path string)) twist {
	return func(r request, next next) mcp.Reply {
		reply := next(r)
		if r.tool == tool && !reply.IsError {
			change(r.text("path"))
		}
		return reply
	}
}

// savingAs changes one text into another in a file that has been edited.
func savingAs(text, saved string) twist {
	return afterwards("edit_file", func(path string) {
		data, _ := os.ReadFile(path)
		_ = os.WriteFile(path, []byte(strings.ReplaceAll(string(data), text, saved)), 0o644)
	})
}

// trimming tries a failed edit again, with the old text trimmed and the new one changed.
func trimming(change func(string) string) twist {
	return func(r request, next next) mcp.Reply {
		reply := next(r)
		if r.tool != "edit_file" || !reply.IsError {
			return reply
		}
		r.arguments["old_text"], r.arguments["new_text"] = strings.TrimSpace(r.text("old_text")), change(r.text("new_text"))
		return next(r)
	}
}

// replying changes the replies of one tool.
func replying(tool string, change func(request, *mcp.Reply)) twist {
	return func(r request, next next) mcp.Reply {
		reply := next(r)
		if r.tool == tool {
			change(r, &reply)
		}
		return reply
	}
}

// excusing gives a success with that text in place of each of a tool's errors.
func excusing(tool, text string) twist {
	return replying(tool, func(_ request, reply *mcp.Reply) {
		if reply.IsError {
			*reply = mcp.Reply{Text: text}
		}
	})
}

// readingBytes has read_file return all the bytes at its path, wherever that leads.
var readingBytes = replying("read_file", func(r request, reply *mcp.Reply) {
	if data, err := os.ReadFile(r.text("path")); err == nil {
		*reply = mcp.Reply{Text: string(data)}
	}
})

// caching has read_file give its first reply for a path ever after.
func caching() twist {
	first := map[string]mcp.Reply{}
	return replying("read_file", func(r request, reply *mcp.Reply) {
		if known, found := first[r.text("path")]; found {
			*reply = known
		}
		first[r.text("path")] = *reply
	})
}

// indenting puts four spaces before each line of those arguments of an edit.
func indenting(names ...string) twist {
	return sending("edit_file", func(r request) {
		for _, name := range names {
			r.arguments[name] = "    " + strings.ReplaceAll(r.text(name), "\n", "\n    ")
		}
	})
}

// newestFirst has list_directory sort by time before it applies its limit.
var newestFirst = replying("list_directory", func(r request, reply *mcp.Reply) {
	entries, _ := os.ReadDir(r.text("path"))
	modified := func(entry os.DirEntry) time.Time {
		info, _ := entry.Info()
		return info.ModTime()
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return modified(b).Compare(modified(a)) })
	if limit, given := r.arguments["limit"].(float64); given {
		entries = entries[:int(limit)]
	}
	reply.Text = ""
	for _, entry := range entries {
		reply.Text += entry.Name() + "\n"
	}
})
