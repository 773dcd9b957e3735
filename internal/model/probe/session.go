package probe

import (
	"encoding/json"
	"maps"
	"path"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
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

type arguments map[string]any

func (s *session) call(t *tool, args arguments) outcome {
	if s.over() {
		return outcome{}
	}
	if s.used < len(s.recorded) {
		step := s.recorded[s.used]
		s.used++
		return outcome{text: step.Text, isError: step.IsError || step.TimedOut}
	}
	all := arguments{}
	maps.Copy(all, t.fixed)
	maps.Copy(all, args)
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(all) // only strings, numbers and decoded JSON
	s.next = &result.Step{Tool: t.name, Arguments: strings.TrimSpace(encoded.String())}
	return outcome{}
}

// callOn gives the tool a relative path, unless it is known to want an absolute one.
func (s *session) callOn(t *tool, target string, args arguments) outcome {
	if !t.takesPath() {
		return s.call(t, args)
	}
	if !s.absolute && !t.absolute || path.IsAbs(target) {
		args[t.path] = target
		if got := s.call(t, args); path.IsAbs(target) || !got.wantsAbsolute() {
			return got
		}
		s.absolute = true
	}
	args[t.path] = path.Join(workspace, target)
	return s.call(t, args)
}

func (s *session) read(file string, lines span) outcome {
	return s.callOn(s.box.reader.tool, file, s.box.reader.lineArguments(lines))
}

// search calls a search or list tool, if there is one, and waits for one that works in the background.
func (s *session) search(t *tool, where, query string) outcome {
	const maxPolls = 10
	if t == nil {
		return outcome{}
	}
	args := arguments{}
	if t.query != "" {
		args[t.query] = query
	}
	got := s.callOn(t, where, args)
	if s.box.poller == nil {
		return got
	}
	id := got.sessionID()
	for poll := 0; id != "" && poll < maxPolls && (poll == 0 || got.running()); poll++ {
		got = s.call(s.box.poller, arguments{s.box.poller.query: id})
	}
	return got
}
