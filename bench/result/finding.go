package result

// Finding is one thing that got worse or better: all the changes that seem to have one cause.
type Finding struct {
	Status Status `json:"status"` // Worse or Better
	// Cause is what most of the changes have in common. Any others are tied to these by causes of their own.
	Cause Cause `json:"cause"`
	// Changes are in the order of the report's cells and totals. A total that only follows from a few cases is left out.
	Changes []Change `json:"changes"`
}

// Change names one metric of one cell or total.
type Change struct {
	CellID
	Metric Metric `json:"metric"`
}

// Cause is something that changes can have in common.
type Cause struct {
	Kind CauseKind `json:"kind"`
	// Name is the check, the diff's changed lines, the metric, the case's description or the case, as Kind says.
	Name string `json:"name,omitempty"`
	// Tool is the tool in whose call a check broke or was mended, where that is known.
	Tool string `json:"tool,omitempty"`
}

// CauseKind says what the changes have in common.
type CauseKind string

// The kinds of cause.
const (
	SameCheck       CauseKind = "check"
	SameDiff        CauseKind = "diff"
	SameMetric      CauseKind = "metric"
	AnyTime         CauseKind = "time" // one delay shows in each of a suite's times
	SameDescription CauseKind = "description"
	SameCase        CauseKind = "case"
)
