package result

// ToolUse counts one trial's calls to one tool. With no calls, it says only that the side lists the tool.
type ToolUse struct {
	Calls  int `json:"calls"`
	Worked int `json:"worked"` // the calls that succeeded
	// LastError is what the last call that failed returned.
	LastError string `json:"last_error,omitempty"`
	// Hint is a line of the config that might make the tool work.
	Hint string `json:"hint,omitempty"`
}

// Reach says how much of head was run.
type Reach struct {
	Tools []ToolReach `json:"tools,omitempty"` // by name
}

// ToolReach sums a run's calls to one of head's tools. Only a tool that never worked has a LastError and a Hint.
type ToolReach struct {
	Name string `json:"name"`
	ToolUse
}
