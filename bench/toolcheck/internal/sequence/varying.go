package sequence

import (
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// varying is what is known to vary in a script's results. Each tool has its own filter, or
// one that tells the time would hide the answer of one that converts a time.
type varying struct {
	patterns *volatile.Filter
	byTool   map[string]*volatile.Filter
	byStep   map[int]*volatile.Clocks
}

// lessons is varying as a trial stores it.
type lessons struct {
	ByTool map[string]volatile.Lesson `json:"by_tool,omitempty"`
	ByStep map[int]volatile.Clocks    `json:"by_step,omitempty"`
}

func newVarying(patterns *volatile.Filter) varying {
	return varying{patterns: patterns, byTool: map[string]*volatile.Filter{}, byStep: map[int]*volatile.Clocks{}}
}

func (v varying) filterOf(tool string) *volatile.Filter {
	if v.byTool[tool] == nil {
		v.byTool[tool] = v.patterns.Fresh()
	}
	return v.byTool[tool]
}

func (v varying) clocksAt(step int) *volatile.Clocks {
	if v.byStep[step] == nil {
		v.byStep[step] = new(volatile.Clocks)
	}
	return v.byStep[step]
}

// readings gives the times in a result, less those that the config's patterns hide.
func (v varying) readings(a answer) []volatile.Reading {
	return volatile.ReadingsIn(v.patterns.Hide(a.text), a.ran)
}

// learn takes two runs of one script on one side.
func (v varying) learn(first, second run) {
	for step := range min(len(first.steps), len(second.steps)) {
		one, other := first.answer(step), second.answer(step)
		v.filterOf(one.tool).Learn(one.digest, other.digest)
		if one.text != other.text {
			v.filterOf(one.tool).Learn(one.text, other.text)
			v.clocksAt(step).Learn(v.readings(one), v.readings(other))
		}
	}
}

// learnFromSide takes all the trials of one side: what each has stored, and how they differ from each other.
func (v varying) learnFromSide(runs []run) {
	for i, r := range runs {
		v.add(r.Lessons)
		if i > 0 {
			v.learn(runs[0], r)
		}
	}
}

func (v varying) lessons() *lessons {
	learnt := &lessons{ByTool: map[string]volatile.Lesson{}, ByStep: map[int]volatile.Clocks{}}
	for tool, filter := range v.byTool {
		learnt.ByTool[tool] = filter.Lesson()
	}
	for step, clocks := range v.byStep {
		learnt.ByStep[step] = *clocks
	}
	return learnt
}

// add takes over stored lessons, which may be nil.
func (v varying) add(learnt *lessons) {
	if learnt == nil {
		return
	}
	for tool, lesson := range learnt.ByTool {
		v.filterOf(tool).Add(lesson)
	}
	for step, clocks := range learnt.ByStep {
		v.clocksAt(step).Add(clocks)
	}
}
