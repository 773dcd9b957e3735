package fileserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdio is the server's end of its two pipes. It answers a line that is no message with an error, and keeps that
// line from the SDK, which would end the session.
type stdio struct {
	in      *bufio.Reader
	pending []byte // the rest of a line that was accepted

	writing sync.Mutex
	out     io.Writer
}

func newTransport(in io.Reader, out io.Writer) mcp.Transport {
	pipes := &stdio{in: bufio.NewReader(in), out: out}
	return &mcp.IOTransport{Reader: pipes, Writer: pipes, MaxLineLength: messageBytes}
}

// messageBytes is the longest message that is accepted. It leaves room for any file that can be edited.
const messageBytes = 2 * editBytes

func (s *stdio) Read(into []byte) (int, error) {
	for len(s.pending) == 0 {
		line, err := s.in.ReadBytes('\n')
		line = bytes.TrimSpace(line)
		switch {
		case len(line) == 0 && err != nil:
			return 0, err
		case len(line) == 0:
		case !json.Valid(line):
			s.refuse(jsonrpc.CodeParseError, "the line is not JSON")
		case len(line) >= messageBytes || !isMessage(line):
			s.refuse(jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC message, or is too long")
		default:
			s.pending = append(line, '\n')
		}
	}
	count := copy(into, s.pending)
	s.pending = s.pending[count:]
	return count, nil
}

// isMessage also accepts a batch of messages, which early revisions of MCP allow.
func isMessage(line []byte) bool {
	batch := []json.RawMessage{line}
	if line[0] == '[' {
		batch = nil
		_ = json.Unmarshal(line, &batch) // the line is valid JSON
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return false
		}
	}
	return len(batch) > 0
}

func (s *stdio) refuse(code int, message string) {
	// If stdout is closed, the SDK's next write ends the session.
	_, _ = fmt.Fprintf(s, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
}

func (s *stdio) Write(data []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(data)
}

// Close leaves the pipes to their owner.
func (*stdio) Close() error { return nil }
