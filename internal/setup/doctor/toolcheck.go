package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/suite"
)

const toolcheckSuite = "toolcheck"

// caseGroup is a set of toolcheck's cases that the doctor tries, and reports on together.
type caseGroup struct {
	topic  string
	has    func(name string) bool
	remedy string // for a check that fails
}

// caseGroups leaves out the hard file cases: a comparison shows those that fail, and some take a whole timeout.
var caseGroups = []caseGroup{
	{
		topic:  "interface",
		has:    func(name string) bool { return strings.HasPrefix(name, "interface/") },
		remedy: "Correct the server, since real clients may refuse it. Until then, comparisons show this as a known gap.",
	},
	{
		topic: "files",
		has: func(name string) bool {
			return strings.HasSuffix(name, "/plain") && !strings.HasPrefix(name, "script/") && !isCall(name)
		},
		remedy: "These are the simplest cases, so check the roles above. If a tool or an argument is in the wrong one,\n" +
			"correct it under `roles`.",
	},
	{
		topic:  "scripts",
		has:    func(name string) bool { return strings.HasPrefix(name, "script/") },
		remedy: "Correct the script or the server. A check that fails on both sides catches nothing.",
	},
	{
		topic:  "calls",
		has:    isCall,
		remedy: "Correct the server. Until then, comparisons show this as a known gap.",
	},
}

func isCall(name string) bool { return strings.HasPrefix(name, toolcheckconfig.CallsPrefix) }

// checkToolcheck starts the subject, shows its tools' roles and tries the simplest cases and every tool's calls.
func (e *examination) checkToolcheck(ctx context.Context, definition suite.Definition) {
	if !toolcheckconfig.SharesSubject(e.config) {
		e.shown = shown{}
	}
	if e.shown.failedStart {
		return
	}
	plan, err := definition.Plan(e.config, suite.Selection{})
	var opened *suite.Running
	if err == nil {
		opened, err = definition.Start(e.setup)
	}
	if err != nil {
		e.fail("toolcheck", err.Error(), "Correct the toolcheck section.")
		return
	}
	defer opened.Close()
	assigned, ok := e.startToolcheck(ctx, opened, idsOf(plan.Cells))
	if !ok {
		return
	}
	e.showRoles(assigned)
	cells := idsOf(suite.Expand(plan.Cells, toolcheckSuite, "", opened.Outlook().Found, 0))
	for _, group := range caseGroups {
		passed := e.tryCases(ctx, opened, group, cells)
		if readtoolconfig.Of(e.config) == nil && slices.Contains(passed, "read/plain") {
			e.note("readtool", assigned.Tool(roles.Read).Name+" reads files, so the readtool suite applies too. To add it, move\n"+
				"the command and its env, files and url to a section named readtool. toolcheck then shares them.")
		}
	}
	e.reportReach(opened.Outlook().Flags)
}

func idsOf(cells []result.PlannedCell) []result.CellID {
	return lists.Keys(cells, func(cell result.PlannedCell) result.CellID { return cell.CellID })
}

func (e *examination) startToolcheck(ctx context.Context, opened *suite.Running, cells []result.CellID) (*roles.Set, bool) {
	err := opened.Prepare(ctx, cells)
	tools := opened.Outlook().Tools
	var assigned *roles.Set
	if err == nil {
		assigned, err = roles.Assign(tools, e.config.Roles)
	}
	if err != nil {
		own := toolcheckconfig.Of(e.config)
		remedy := startRemedy(toolcheckSuite, own.Subject)
		if len(e.config.Roles) > 0 || len(own.Scripts) > 0 {
			remedy = "If that names an entry of `roles` or a script, correct it. Otherwise:\n" + remedy
		}
		if own.Setup != "" && strings.Contains(err.Error(), "toolcheck.setup") {
			remedy = "Correct toolcheck.setup. It runs in $WORKSPACE, so name the repository's files as \"$REV/path\"."
		}
		e.fail("start", err.Error(), remedy)
		return nil, false
	}
	e.showTools(tools)
	return assigned, true
}

// tryCases runs a group's cases, reports on them, and returns those that passed.
func (e *examination) tryCases(ctx context.Context, opened *suite.Running, group caseGroup, cells []result.CellID) []string {
	var passed, broken []string
	var said []result.Flag
	for _, cell := range cells {
		if !group.has(cell.Case) {
			continue
		}
		trial, err := runOnce(ctx, opened, cell)
		if err != nil {
			e.fail(group.topic, cell.Case+": "+err.Error(), "A comparison would end here too. Correct what the message names.")
			return nil
		}
		e.reach.Add(trial.Called)
		// Cases that have one cause carry the same flag.
		flags := slices.DeleteFunc(trial.Flags, func(flag result.Flag) bool { return slices.Contains(said, flag) })
		said = append(said, flags...)
		if e.reportUnseen(group.topic, flags) {
			return nil
		}
		if fault := firstFault(trial); fault != "" {
			broken = append(broken, fmt.Sprintf("%s: %.400s", cell.Case, fault))
		} else if len(trial.Checks) > 0 && !neverWorked(cell.Case, trial) {
			passed = append(passed, cell.Case)
		}
	}
	if len(broken) > 0 {
		e.warn(group.topic, strings.Join(broken, "\n"), group.remedy)
	} else if len(passed) > 0 {
		e.pass(group.topic, "passed "+strings.ReplaceAll(strings.Join(passed, ", "), group.topic+"/", ""))
	}
	return passed
}

// neverWorked reports whether the case is that of a tool whose generated calls all failed. Its checks pass all the same,
// since they need a base to fail.
func neverWorked(name string, trial result.Trial) bool {
	return isCall(name) && trial.Called[strings.TrimPrefix(name, toolcheckconfig.CallsPrefix)].LastError != ""
}

// reportUnseen reports the flags which say that the suite cannot see what it should.
// It returns whether the group's other cases would show nothing more.
func (e *examination) reportUnseen(topic string, flags []result.Flag) bool {
	remedy := "Pass what it needs in env, files or keep_env."
	switch topic {
	case "files":
		remedy = `To have its file tools checked, pass "$WORKSPACE" in the argument or variable that names its root folder.` +
			"\nIf the tool is not for files on disk, turn its role off, as in roles: {read: {tool: none}}."
	case "scripts":
		remedy = "Correct the script, or pass what the server needs in env, files or keep_env."
	}
	for _, flag := range flags {
		switch {
		case flag.Code == result.Unseen: // no comparison could pass
			e.fail(topic, flag.Message, remedy)
			return true
		case flag.Code == result.NotCompared && topic == "files":
			seen, _, _ := strings.Cut(flag.Message, `. Give "$WORKSPACE"`) // the remedy says that more fully
			e.fail(topic, seen, remedy)
			return true
		case flag.Code == result.NothingWorked:
			seen, advice, _ := strings.Cut(flag.Message, ". ")
			e.fail("calls", seen, advice+".")
		case flag.Code == result.Listed && topic == "files":
			e.warn(topic, flag.Message, remedy)
		}
	}
	return false
}

// firstFault returns why a trial did not pass, or "".
func firstFault(trial result.Trial) string {
	if trial.Error != "" {
		return trial.Error
	}
	for _, check := range trial.Checks {
		if !check.Passed && !check.Choice {
			return check.Name + ": " + check.Detail
		}
	}
	return ""
}
