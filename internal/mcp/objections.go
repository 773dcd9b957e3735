package mcp

import (
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/phrase"
)

// Objections is what a session passes over so that a run can go on, and real clients do not.
type Objections struct {
	// Stray tells of the first line on stdout that was not MCP, and of the request that it came with.
	Stray string
	// Results says, by tool, what was first wrong with a result.
	Results map[string]string
}

// TakeObjections returns those since it was last called.
func (s *Session) TakeObjections() Objections {
	taken := s.objections
	s.objections = Objections{Results: map[string]string{}}
	return taken
}

func (s *Session) noteStray(during string) {
	line := s.client.link.takeStray()
	if line != "" && s.objections.Stray == "" {
		s.objections.Stray = fmt.Sprintf("during %s, the server printed %q to stdout", during, line)
	}
}

func (s *Session) noteResult(tool string, reply Reply, raw rawResult) {
	if !s.server.Validate || s.objections.Results[tool] != "" {
		return
	}
	if fault := s.faultIn(tool, reply, raw); fault != "" {
		s.objections.Results[tool] = tool + " " + fault
	}
}

// maxValidated is the size of a result beyond which the client may have dropped some of it.
const maxValidated = 256 << 10

// faultIn holds a result to MCP and to its tool's output schema, as the SDKs' clients do.
// What it returns continues a sentence that the tool's name begins.
func (s *Session) faultIn(tool string, reply Reply, raw rawResult) string {
	if raw.invalid != "" {
		return fmt.Sprintf("gave a result that is not valid MCP (%s)", phrase.OneLine(raw.invalid, maxQuote))
	}
	at := slices.IndexFunc(s.Tools, func(declared *sdk.Tool) bool { return declared.Name == tool })
	if reply.IsError || at < 0 || s.Tools[at].OutputSchema == nil || len(reply.Text) > maxValidated {
		return ""
	}
	if raw.structured == nil {
		return "has an output schema, but gave no structured content"
	}
	if s.validators[tool] == nil {
		s.validators[tool] = new(schema.NewValidator(s.Tools[at].OutputSchema))
	}
	if err := s.validators[tool].Check(raw.structured); err != nil {
		return fmt.Sprintf("gave a result that breaks its output schema (%s)", phrase.OneLine(err.Error(), maxQuote))
	}
	return ""
}
