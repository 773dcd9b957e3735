package files

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/phrase"
)

// answer is a reply as the checks read it.
type answer struct {
	// Output has no path of the machine in it, and "~case" for the case's folder. Their digits and words would
	// pass for the tool's own.
	output.Output
	reply mcp.Reply
}

// caseFolder stands for the case's folder in an answer.
const caseFolder = "~case"

// summary says in a few words what came back.
func (a answer) summary() string {
	text := strings.Join(strings.Fields(strings.ReplaceAll(a.Text(), caseFolder, "…")), " ")
	switch {
	case text == "" && a.reply.IsError:
		return "the call failed with no message"
	case text == "":
		return "the result is empty"
	case a.reply.IsError:
		return "the call failed with " + quote(text)
	}
	return "the result is " + quote(text)
}

// edges returns the lines at the start and the end of a long answer, which is where a tool's remarks stand.
func (a answer) edges() string {
	const width = 1000
	text := a.Text()
	if len(text) <= 2*width {
		return text
	}
	start, end := text[:width], text[len(text)-width:]
	return start[:strings.LastIndexByte(start, '\n')+1] + end[strings.IndexByte(end, '\n')+1:]
}

// hasNumber reports whether the number stands in the answer, outside its ids and times.
func (a answer) hasNumber(number int) bool {
	lastDigits := strconv.Itoa(number % 1000) // a comma may stand before them
	for line := range strings.Lines(a.Text()) {
		if strings.Contains(line, lastDigits) && slices.Contains(output.NumbersIn(withoutIDs(line)), number) {
			return true
		}
	}
	return false
}

// quote shows the start of a text.
func quote(text string) string { return strconv.Quote(phrase.Clip(text, 90)) }

func callOf(tool *roles.Tool, values roles.Values, items ...roles.Values) mcp.Call {
	return mcp.Call{Tool: tool.Name, Arguments: tool.Arguments(values, items...)}
}

// with lays options over values.
func with(values, options roles.Values) roles.Values {
	maps.Copy(values, options)
	return values
}

// call calls the scene's tool.
func (s *scene) call(values roles.Values, items ...roles.Values) answer {
	s.last = s.send(callOf(s.tool, values, items...))[0]
	return s.last
}

// send makes the calls at once, and records them as steps.
func (s *scene) send(calls ...mcp.Call) []answer {
	answers := make([]answer, len(calls))
	for i, reply := range s.exchange(calls...) {
		reply = s.awaitSearch(calls[i], reply)
		s.plantArguments(calls[i].Arguments)
		if s.blankAt == nil && calls[i].Tool == s.tool.Name && s.isBlank(reply) {
			s.blankAt = new(len(s.steps))
		}
		s.steps = append(s.steps, calls[i].Step(reply))
		answers[i] = answer{output.Read(s.withoutPaths(reply.Text, caseFolder)), reply}
	}
	return answers
}

// blank matches no text, also as the one member of a structured result. Unlike a script's tool, a file tool
// has no empty field to give as its data, so the member may have any name.
var blank = lazy.Pattern(`^\s*(\{\s*"\w+":\s*"(\s|\\n)*"\s*\}\s*)?$`)

// isBlank reports whether a reply holds nothing. White space from a read may be just what the file holds.
func (s *scene) isBlank(reply mcp.Reply) bool {
	switch {
	case reply.Media:
		return false
	case s.tool.Role == roles.Read:
		return reply.Text == ""
	}
	return blank().MatchString(reply.Text)
}

// withoutPaths drops the machine's paths from a text, and puts a name for the case's folder.
func (s *scene) withoutPaths(text, name string) string {
	text = strings.ReplaceAll(text, s.dirs.Workspace+"/"+s.folder, name)
	for _, dir := range []string{s.dirs.Outside, s.dirs.Workspace, filepath.Dir(s.dirs.Workspace)} {
		text = strings.ReplaceAll(text, dir, "")
	}
	return strings.ReplaceAll(text, s.folder, name)
}

// exchange gives no replies once the subject has left a call unanswered, so that a hang costs a case only once.
func (s *scene) exchange(calls ...mcp.Call) []mcp.Reply {
	if s.err != nil || s.silence != "" {
		return nil
	}
	replies, err := s.subject.Call(s.ctx, calls...)
	if err != nil {
		s.fail(err)
		return nil
	}
	for i, reply := range replies {
		switch {
		case s.silence != "":
		case reply.TimedOut:
			s.silence, s.silentAt = calls[i].Tool+" did not answer in time", len(s.steps)+i
		case reply.Crashed:
			s.silence, s.silentAt = "the subject crashed in "+calls[i].Tool, len(s.steps)+i
		}
	}
	return replies
}

// awaitSearch follows a search that runs in the background, and returns its last reply.
func (s *scene) awaitSearch(call mcp.Call, reply mcp.Reply) mcp.Reply {
	const maxPolls, longestPause = 500, 40 * time.Millisecond
	poller := s.tools.Tool(roles.Results)
	searches := s.tool.Role == roles.Search || s.tool.Role == roles.Find
	if poller == nil || !searches || call.Tool != s.tool.Name || reply.IsError {
		return reply
	}
	id := roles.SearchID(reply.Text)
	for poll := 0; id != "" && (poll == 0 || roles.StillRunning(reply.Text)); poll++ {
		if poll == maxPolls {
			s.silence, s.silentAt = "the search never finished", len(s.steps)
			break
		}
		time.Sleep(min(time.Duration(poll)*2*time.Millisecond, longestPause))
		replies := s.exchange(callOf(poller, roles.Values{roles.Session: id}))
		if len(replies) == 0 {
			break
		}
		reply = replies[0]
	}
	return reply
}

// plantArguments plants the texts in a call, since a tool may echo them.
func (s *scene) plantArguments(arguments string) {
	var walk func(value any)
	walk = func(value any) {
		switch value := value.(type) {
		case string:
			s.plant(s.withoutPaths(value, ""))
		case []any:
			for _, item := range value {
				walk(item)
			}
		case map[string]any:
			for _, item := range value {
				walk(item)
			}
		}
	}
	var decoded any
	s.fail(json.Unmarshal([]byte(arguments), &decoded))
	walk(decoded)
}

// read reads a file with the scene's tool if that is a read tool, and else with the subject's.
func (s *scene) read(name string) answer {
	reader := s.tool
	if reader.Role != roles.Read {
		reader = s.tools.Tool(roles.Read)
	}
	return s.send(callOf(reader, roles.Values{roles.Path: s.path(name)}))[0]
}
