package result

import "time"

// Revision is what a side measured: a commit, or a saved label.
type Revision struct {
	SHA   string `json:"sha"`
	Ref   string `json:"ref,omitempty"` // as the user named it
	Label string `json:"label,omitempty"`
}

// Shard is part Index, from 1, of Count. The zero value is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// PlannedCell is a cell and the size of its screen.
type PlannedCell struct {
	CellID
	Reps  int `json:"reps"`
	Shard int `json:"shard,omitempty"` // which shard measures it
}

// Run is a comparison's plan and how it ended. With the trials it determines the report.
type Run struct {
	Format     int           `json:"format"`
	Base       Revision      `json:"base"`
	Head       Revision      `json:"head"`
	ConfigHash string        `json:"config_hash"`
	Seed       uint64        `json:"seed"`
	Cells      []PlannedCell `json:"cells"` // of every shard
	Shard      Shard         `json:"shard,omitzero"`
	// Filter describes options that narrow or alter the config's plan. It is empty for a full run.
	Filter  string    `json:"filter,omitempty"`
	Command string    `json:"command"` // reproduces the run locally
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Flags   []Flag    `json:"flags"`
	// Error says why the run could not measure. Its first line stands alone.
	Error string `json:"error,omitempty"`
}
