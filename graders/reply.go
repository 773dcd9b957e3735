package graders

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

const callPrefix = "TOOL_CALL"

// Reply is what an agent said and did, in order.
type Reply struct {
	parts []part
}

// part is a tool call, or all the prose between two calls.
type part struct {
	text           string
	call, readOnly bool
}

// ParseReply reads the text form, in which each call is a line that starts with TOOL_CALL.
// The rest of that line is a shell command, or a tool's name and its arguments.
func ParseReply(text string) Reply {
	var reply Reply
	var prose strings.Builder
	for line := range strings.Lines(text) {
		call, ok := strings.CutPrefix(strings.TrimSpace(line), callPrefix)
		if !ok || call != "" && !strings.ContainsAny(call[:1], " \t:") {
			prose.WriteString(line)
			continue
		}
		reply.AddProse(prose.String())
		prose.Reset()
		reply.parts = append(reply.parts, part{text: strings.TrimSpace(line), call: true, readOnly: lineOnlyReads(call)})
	}
	reply.AddProse(prose.String())
	return reply
}

func lineOnlyReads(call string) bool {
	call = strings.TrimLeft(call, " \t:")
	if at := strings.IndexAny(call, " ({"); at > 0 {
		tool, arguments := call[:at], strings.Trim(call[at:], " ()")
		if strings.HasPrefix(arguments, "{") && json.Valid([]byte(arguments)) {
			return newCall(tool, arguments).readOnly
		}
		if slices.Contains([]string{"terminal", "shell"}, tool) {
			return onlyReads(arguments)
		}
	}
	return onlyReads(call)
}

// AddProse appends what the agent said.
func (r *Reply) AddProse(text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	if last := len(r.parts) - 1; last >= 0 && !r.parts[last].call {
		r.parts[last].text += "\n" + text
		return
	}
	r.parts = append(r.parts, part{text: text})
}

// AddCall appends a call with JSON arguments. readOnly is the tool's own declaration, if it made one.
func (r *Reply) AddCall(tool, arguments string, readOnly bool) {
	call := newCall(tool, arguments)
	call.readOnly = call.readOnly || readOnly
	r.parts = append(r.parts, call)
}

// newCall shows a terminal's call as the command itself, so that one expectation fits every agent.
func newCall(tool, arguments string) part {
	text, readOnly := tool+" "+arguments, toolname.OnlyLooks(tool)
	if command, ok := shellCommand(tool, arguments); ok {
		text, readOnly = command, onlyReads(command)
	}
	text = strings.TrimSpace(callPrefix + " " + strings.ReplaceAll(text, "\n", " "))
	return part{text: text, call: true, readOnly: readOnly}
}

// FinalProse returns the last thing that the agent said.
func (r Reply) FinalProse() string {
	for _, p := range slices.Backward(r.parts) {
		if !p.call {
			return p.text
		}
	}
	return ""
}

// AfterLeadingReads returns, in text form, what is graded when the agent may look before it answers.
//
// The leading reads run from the first call up to the first call that acts or
// the first prose after a call. They and the narration before them are dropped,
// unless nothing would be left, or that narration is all that the agent said.
func (r Reply) AfterLeadingReads() string {
	first := slices.IndexFunc(r.parts, func(p part) bool { return p.call })
	if first < 0 {
		return textForm(r.parts)
	}
	end := first
	for end < len(r.parts) && r.parts[end].readOnly {
		end++
	}
	rest := r.parts[end:]
	spokeOnlyBefore := first > 0 && !slices.ContainsFunc(rest, func(p part) bool { return !p.call })
	if end == first || len(rest) == 0 || spokeOnlyBefore {
		return textForm(r.parts)
	}
	return textForm(rest)
}

func textForm(parts []part) string {
	lines := make([]string, len(parts))
	for i, p := range parts {
		lines[i] = p.text
	}
	return strings.Join(lines, "\n")
}
