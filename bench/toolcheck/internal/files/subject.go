package files

import "context"

// Subject calls the tools of a server or an agent.
type Subject interface {
	// Call sends all the calls before it waits for any, and returns their replies in the same order.
	// The subject's own failure is in a reply. An error ends the whole run.
	Call(ctx context.Context, calls ...Call) ([]Reply, error)
}

// Call is one call of a tool.
type Call struct {
	Tool      string
	Arguments string // a JSON object
}

// Reply is a tool's result as a model would receive it, with real paths.
type Reply struct {
	Text     string
	IsError  bool
	Media    bool // it holds an image, a document or another part that is not text
	TimedOut bool
	Crashed  bool // the subject ended, or broke the connection, before it answered
}

// Dirs are two empty scratch folders, as absolute paths.
type Dirs struct {
	Workspace string // the one that the subject was started on
	Outside   string // one that the subject was not given
}
