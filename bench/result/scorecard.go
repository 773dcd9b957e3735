package result

// Scorecard sets any number of labels side by side, and gives no verdict. It is the contents of scorecard.json.
type Scorecard struct {
	Format  int            `json:"format"`
	Command string         `json:"command"`
	Labels  []Revision     `json:"labels"`
	Rows    []ScorecardRow `json:"rows"`
	// Flags say which labels were not measured to the end.
	Flags  []Flag `json:"flags,omitempty"`
	Suites Suites `json:"suites"`
}

// ScorecardRow is one case, or a group of scripted cases.
type ScorecardRow struct {
	CellID
	// Group says that Case is what the names of its cases start with, such as "edit".
	Group bool `json:"group,omitempty"`
	// Overhead names the metric that the row gives, when it is about no case.
	Overhead Metric `json:"overhead,omitempty"`
	// Marks has one entry for each label.
	Marks []Mark `json:"marks"`
}

// Mark is how one label did in one row.
type Mark struct {
	// Cases counts those that apply to the label and were measured, and Passed those with no failure.
	Cases  int `json:"cases"`
	Passed int `json:"passed"`
	// Score and Tokens are means over a single case's trials.
	Score  *float64 `json:"score,omitempty"`
	Tokens *float64 `json:"tokens,omitempty"`

	Failures []Evidence `json:"failures,omitempty"`
	// Differences are the design choices that the label makes otherwise, in the cases that pass.
	Differences []Evidence `json:"differences,omitempty"`
}

// Evidence is a check that did not hold, and the calls that show it.
type Evidence struct {
	Case   string `json:"case"`
	Check  string `json:"check,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Failed counts the case's Trials in which it did not hold.
	Failed int    `json:"failed"`
	Trials int    `json:"trials"`
	Steps  []Step `json:"steps,omitempty"`
}
