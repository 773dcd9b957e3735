package readtool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/probe"
)

// planted is the file of the hostile workspace on which the probe tries the tools.
var planted = probe.Planted{Path: "config/default.yaml", Word: "tracking_url", Beside: "v2/scans"}

// toolTrials is how one side's tools did on the planted file.
type toolTrials struct {
	tried probe.Tried
	// unread explains the failure of the control read, if there was one.
	unread string
}

// scoutScript makes the control read, and then tries the tools of the roles that no side has passed in yet.
func (s *instance) scoutScript(side result.Side) gateway.Script {
	return func(t result.Transcript) result.Step {
		control, rest := splitAtControl(t)
		if next := controlScript(s.probes[side].Next)(control); next.Tool != "" {
			return next
		}
		next, _ := s.probes[side].Try(rest, planted, s.dueRoles(controlIn(&control)))
		return next
	}
}

// splitAtControl parts the steps of the control read from those after it.
func splitAtControl(t result.Transcript) (control, rest result.Transcript) {
	at := slices.IndexFunc(t.Steps, func(step result.Step) bool { return !strings.Contains(step.Arguments, controlFile) })
	if at < 0 {
		at = len(t.Steps)
	}
	control, rest = t, t
	control.Steps, rest.Steps = t.Steps[:at], t.Steps[at:]
	return control, rest
}

// dueRoles lists the roles to try. A control read that worked was the read tool's trial.
func (s *instance) dueRoles(read control) []roles.Role {
	if !s.usesProbe {
		return nil
	}
	due := []roles.Role{roles.Search, roles.Find, roles.List}
	if read.failed {
		due = slices.Insert(due, 0, roles.Read)
	}
	return slices.DeleteFunc(due, s.passedOnAnySide)
}

func (s *instance) passedOnAnySide(role roles.Role) bool {
	for _, trials := range s.toolTrials {
		if trials.tried[role] {
			return true
		}
	}
	return false
}

// noteScouting keeps what the steps of scoutScript showed.
func (s *instance) noteScouting(r *run, transcript result.Transcript) {
	control, rest := splitAtControl(transcript)
	read := controlIn(&control)
	s.controls[r.side] = read
	if len(control.Steps) == 0 {
		return
	}
	_, tried := s.probes[r.side].Try(rest, planted, s.dueRoles(read))
	trials := toolTrials{tried: tried}
	if read.failed {
		failure := fmt.Errorf("%s cannot read a file in $WORKSPACE: it returned %.300q", control.Steps[0].Tool, read.text)
		trials.unread = cmp.Or(r.refusal(&control), failure).Error()
	} else if tried != nil {
		tried[roles.Read] = true
	}
	s.toolTrials[r.side] = trials
}

// withholdFailedRoles keeps the probe from the tools that have shown nothing of the workspace on any side.
// One that works on a side is a file tool which the other has broken, so both still call it.
func (s *instance) withholdFailedRoles() {
	for side, trials := range s.toolTrials {
		for role := range trials.tried {
			if !s.passedOnAnySide(role) {
				s.probes[side].Withheld = append(s.probes[side].Withheld, role)
			}
		}
	}
}

// whyUnreadable says why a built-in task is not given to the probe, or "".
func (r *run) whyUnreadable() string {
	if !r.isProbe() || !r.task.BuiltIn || !slices.Contains(r.suite.probes[r.side].Withheld, roles.Read) {
		return ""
	}
	return r.suite.toolTrials[r.side].unread
}

// withHints lets a script see which tools the server declares open-world, which no model API carries.
func (r *run) withHints(script gateway.Script) gateway.Script {
	return func(t result.Transcript) result.Step {
		t.Tools = r.hinted(t.Tools)
		return script(t)
	}
}

func (r *run) hinted(tools []result.Tool) []result.Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		tools[i].OpenWorld = slices.ContainsFunc(r.offered, func(offered offeredTool) bool {
			return offered.alias == tool.Name && roles.DeclaresOpenWorld(offered.Tool)
		})
	}
	return tools
}
