package files

import "github.com/benchbot/benchbot/internal/mcp"

// The names that package toolcheck still uses.
type (
	Call    = mcp.Call
	Reply   = mcp.Reply
	Subject = mcp.Caller
)
