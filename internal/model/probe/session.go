package probe

import (
	"path"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// workspace stands for the workspace's absolute path. The gateway swaps it in both directions.
const workspace = "$WORKSPACE"

// session replays the plan. Each call is answered by the next recorded result.
// The first call that has none is the next step, and the plan then runs out on blanks.
type session struct {
	box      toolbox
	recorded []result.Step
	used     int
	next     *result.Step
	absolute bool // a tool has refused a relative path
}

func newSession(box toolbox, steps []result.Step) *session {
	s := &session{box: box}
	for _, step := range steps {
		if step.Tool != "" {
			s.recorded = append(s.recorded, step)
		}
	}
	return s
}

func (s *session) over() bool { return s.next != nil || s.used >= maxCalls }

func (s *session) call(t *roles.Tool, values roles.Values) outcome {
	if s.over() {
		return outcome{}
	}
	if s.used < len(s.recorded) {
		step := s.recorded[s.used]
		s.used++
		return outcome{text: step.Text, isError: step.IsError || step.TimedOut}
	}
	s.next = &result.Step{Tool: t.Name, Arguments: t.Arguments(values)}
	return outcome{}
}

// callOn gives the tool a relative path, unless it is known to want an absolute one.
func (s *session) callOn(t *roles.Tool, target string, values roles.Values) outcome {
	if !t.Has(roles.Path) {
		return s.call(t, values)
	}
	if !s.absolute && !t.Absolute || path.IsAbs(target) {
		values[roles.Path] = target
		if got := s.call(t, values); path.IsAbs(target) || !got.wantsAbsolute() {
			return got
		}
		s.absolute = true
	}
	values[roles.Path] = path.Join(workspace, target)
	return s.call(t, values)
}

func (s *session) read(file string, lines span) outcome {
	return s.callOn(s.box.reader.Tool, file, s.box.reader.lineValues(lines))
}

// search calls a search or list tool, if there is one, and waits for one that works in the background.
func (s *session) search(t *roles.Tool, where, query string) outcome {
	const maxPolls = 10
	if t == nil {
		return outcome{}
	}
	got := s.callOn(t, where, roles.Values{roles.Pattern: query})
	if s.box.poller == nil {
		return got
	}
	id := got.sessionID()
	for poll := 0; id != "" && poll < maxPolls && (poll == 0 || got.running()); poll++ {
		got = s.call(s.box.poller, roles.Values{roles.Session: id})
	}
	return got
}
