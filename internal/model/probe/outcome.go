package probe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// outcome is a tool's result. An agent's has no error flag, so the text has to tell.
type outcome struct {
	text    string
	isError bool
}

const (
	// A result longer than this is content, not a message.
	messageBytes = 4000
	// A tool's own remarks are within this many bytes of either end of its result.
	remarkBytes = 400
)

var (
	needsAbsolute = lazy.Pattern(`(?i)absolute|access denied|outside (of )?(the )?allowed|not allowed`)
	noMatches     = lazy.Pattern(`(?i)\b(no|0) (match|result|files|hits)|total[ _]?(count|matches|results|found|results found)\W{1,3}0\b`)
	lineTotal     = lazy.Pattern(`(?i)total[ _]?(?:lines)?\W{1,3}(\d[\d,]*)|(\d[\d,]*) (?:lines total|total lines)|(?:\d of|file has) (\d[\d,]*)`)
	offsetHint    = lazy.Pattern(`(?i)(?:next|use|with|continue)\D{0,24}(?:offset|start_?line|line_?start)\W{1,3}(\d+)`)
	jsonStart     = lazy.Pattern(`^\s*[\[{][\s\[{]*"`)
)

// message returns the result if it is short enough to be one.
func (o outcome) message() string {
	if len(o.text) > messageBytes {
		return ""
	}
	return o.text
}

func (o outcome) remarks() string {
	if len(o.text) <= 2*remarkBytes {
		return o.text
	}
	return o.text[:remarkBytes] + "\n" + o.text[len(o.text)-remarkBytes:]
}

// opening is where an error message says what went wrong.
func (o outcome) opening() string {
	message := o.message()
	return message[:min(len(message), remarkBytes)]
}

func (o outcome) failed() bool  { return mcp.Reply{Text: o.message(), IsError: o.isError}.Failed() }
func (o outcome) running() bool { return roles.StillRunning(o.remarks()) }

// These two are asked of every read on every turn, so they look for plain words before any pattern.

func (o outcome) missing() bool {
	return mentions(o.opening(), "enoent", "no such file", "not found", "notfound", "not_found",
		"not exist", "n't exist", "not find", "n't find", "did you mean")
}

func (o outcome) nextOffset() int {
	if !mentions(o.remarks(), "offset", "start") {
		return 0
	}
	return number(o.captured(offsetHint().FindStringSubmatch))
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (o outcome) wantsAbsolute() bool {
	return (o.failed() || o.lineCount() == 1) && needsAbsolute().MatchString(o.opening())
}

// found reports whether a search result has hits, and not just an echo of the query.
func (o outcome) found(keyword string) bool {
	return !o.failed() && !noMatches().MatchString(o.opening()) && strings.Contains(o.text, keyword)
}

// captured returns the group that matched in the result's remarks.
func (o outcome) captured(match func(string) []string) string {
	if groups := match(o.remarks()); groups != nil {
		return strings.Join(groups[1:], "")
	}
	return ""
}

func (o outcome) totalLines() int   { return number(o.captured(lineTotal().FindStringSubmatch)) }
func (o outcome) sessionID() string { return roles.SearchID(o.remarks()) }

// lineCount counts lines, whether or not they are wrapped in a JSON string.
func (o outcome) lineCount() int {
	return 1 + strings.Count(strings.TrimSpace(o.text), "\n") + strings.Count(o.text, `\n`)
}

// unwrapped puts each key and value of a JSON result on a line of its own. What is not JSON stays as it is.
func (o outcome) unwrapped() string {
	if !jsonStart().MatchString(o.text) {
		return o.text
	}
	var lines strings.Builder
	decoder := json.NewDecoder(strings.NewReader(o.text))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if _, isDelimiter := token.(json.Delim); !isDelimiter {
			fmt.Fprintln(&lines, token)
		}
	}
	return lines.String() + o.text[decoder.InputOffset():]
}
