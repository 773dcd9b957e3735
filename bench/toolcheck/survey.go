package toolcheck

import (
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// survey is one round of harmless requests to an MCP server, which the interface cases that need calls share.
type survey struct {
	session            *session // stopped
	calls              []surveyCall
	prompts, resources facts
	objections         mcp.Objections
	// uncalled says, by tool, why no valid call was made up. It leaves out those that are skipped or called elsewhere.
	uncalled facts
	// unfinished says that calls were left out, since too many hung or crashed.
	unfinished bool
}

// surveyCall is a call that we made up, and its reply.
type surveyCall struct {
	mcp.Call
	kind  callKind
	reply mcp.Reply
}

type callKind string

const (
	invalidCall callKind = "invalid" // it names no tool, or lacks the required arguments
	plainCall   callKind = "plain"   // the tool requires none
	sampleCall  callKind = "sample"  // the arguments are made up, so the tool may well refuse them
	noCall      callKind = "none"    // the tool got no valid call
)

// maxSurveyLosses is how many hangs and crashes end a survey.
const maxSurveyLosses = 8

// surveyed returns the repetition's survey, and makes it if need be.
func (s *side) surveyed(ctx context.Context) (*survey, error) {
	if s.survey != nil {
		return s.survey, nil
	}
	session, err := s.openAlone(ctx, "")
	if err != nil {
		return nil, err
	}
	defer session.stop()
	server, losses := session.server, s.patience.Losses
	found := &survey{session: session}
	s.patience.BeginCase(interfacePrefix)
	found.prompts, found.resources = surveyPrompts(ctx, server), surveyResources(ctx, server, session.mask)
	for _, call := range harmlessCalls(server.Tools, s.config) {
		if s.patience.Losses-losses == maxSurveyLosses {
			found.unfinished = true
			break
		}
		replies, err := server.Call(ctx, call.Call)
		if err != nil {
			return nil, err
		}
		call.reply = replies[0]
		found.calls = append(found.calls, call)
	}
	// A case of each operation calls the file tools, which the checker knows how to do safely.
	for _, cases := range lists.GroupBy(files.Cases(), func(c files.Case) string { return operationOf(c.ID) }) {
		if s.patience.Losses-losses >= maxSurveyLosses {
			break
		}
		if _, err := s.checkerOf(session).Run(ctx, cases[0].ID); err != nil {
			return nil, fmt.Errorf("%s: %w", cases[0].ID, err)
		}
	}
	found.uncalled = s.uncalledTools(server.Tools)
	found.objections = server.TakeObjections()
	s.survey = found
	return found, ctx.Err()
}

const unknownTool = "benchbot_no_such_tool"

func isReadOnly(tool *sdk.Tool) bool { return tool.Annotations != nil && tool.Annotations.ReadOnlyHint }

// isClosedWorld reports whether a tool says that it reaches nothing outside. MCP takes one that does not say for open.
func isClosedWorld(tool *sdk.Tool) bool {
	return tool.Annotations != nil && tool.Annotations.OpenWorldHint != nil && !*tool.Annotations.OpenWorldHint
}

// harmlessCalls makes up calls that can change nothing and cost nothing. Only a tool that is declared read-only gets
// valid arguments. A server may not check its arguments, so even invalid ones go only to a tool whose name says that
// it looks, and none to a tool that may reach the outside world with the user's key.
func harmlessCalls(tools []*sdk.Tool, own *toolcheckconfig.Section) []surveyCall {
	var calls []surveyCall
	add := func(kind callKind, tool, arguments string) {
		calls = append(calls, surveyCall{Call: mcp.Call{Tool: tool, Arguments: arguments}, kind: kind})
	}
	byName := func(a, b *sdk.Tool) int { return strings.Compare(a.Name, b.Name) }
	for _, tool := range slices.SortedFunc(slices.Values(tools), byName) {
		if !isClosedWorld(tool) || skips(own, callsPrefix+tool.Name) {
			continue
		}
		if toolname.Acts(tool.Name) || !isReadOnly(tool) && !toolname.OnlyLooks(tool.Name) {
			continue
		}
		needsArguments := len(schema.Required(tool.InputSchema)) > 0
		if needsArguments {
			add(invalidCall, tool.Name, "{}")
		}
		if whyNoValidCall(tool) != "" {
			continue
		}
		arguments, _ := schema.Sample(tool.InputSchema)
		if needsArguments {
			add(sampleCall, tool.Name, arguments)
		} else {
			add(plainCall, tool.Name, arguments)
		}
	}
	add(invalidCall, unknownTool, "{}")
	return calls
}

// uncalledTools says why, for each tool that no made-up valid call, script or file case reaches.
func (s *side) uncalledTools(tools []*sdk.Tool) facts {
	uncalled := facts{}
	for _, tool := range tools {
		why := whyNoValidCall(tool)
		if why != "" && !skips(s.config, callsPrefix+tool.Name) {
			uncalled[tool.Name] = why
		}
	}
	for _, script := range s.config.Scripts {
		if skips(s.config, scriptPrefix+script.ID) {
			continue
		}
		for _, call := range script.Calls {
			delete(uncalled, call.Tool)
		}
	}
	for _, c := range files.Cases() {
		if !skips(s.config, c.ID) {
			delete(uncalled, s.trials.Called(c.ID))
		}
	}
	return uncalled
}

// whyNoValidCall is empty for a tool that may be called with made-up valid arguments.
func whyNoValidCall(tool *sdk.Tool) string {
	switch {
	case !isClosedWorld(tool):
		return "it does not set openWorldHint to false"
	case !isReadOnly(tool):
		return "it does not set readOnlyHint to true"
	case toolname.Acts(tool.Name):
		return "its name says that it acts"
	}
	if _, safe := schema.Sample(tool.InputSchema); !safe {
		return "no harmless arguments can be made up for it"
	}
	return ""
}

// flagBlindSurveys doubts a run in which no side's survey could have seen anything break.
func (s *Suite) flagBlindSurveys(trials pair, sides []*side) {
	var why string
	for _, side := range sides {
		if side.survey == nil {
			return
		}
		why = side.survey.whyBlind()
		if why == "" {
			return
		}
	}
	s.flagOnce(trials, result.Unseen, why)
}

func (s *survey) whyBlind() string {
	calls := slices.DeleteFunc(slices.Clone(s.calls), func(call surveyCall) bool { return call.Tool == unknownTool })
	answered := func(call surveyCall) bool { return !call.reply.Lost() }
	switch {
	case len(s.session.tools)+len(s.prompts)+len(s.resources) == 0:
		return "the server offers no tool, prompt or resource on either side"
	case s.unfinished || len(calls) > 0 && !slices.ContainsFunc(calls, answered):
		return "the server's tools hang or crash on both sides"
	}
	return ""
}
