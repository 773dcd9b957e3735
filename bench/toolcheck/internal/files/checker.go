// Package files checks a subject's file tools against files that it makes itself, so the truth comes from the
// files and needs no stored snapshot.
//
// A case is a trait of a file crossed with an operation. Package fixtures has the traits, package output reads
// results in any format, and package roles says which tool does what. Package toolcheck starts the subject.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/secrets"
)

// Case is a case's name, and what it does in plain words.
type Case struct{ ID, Sentence string }

// testCase is a Case with its steps.
type testCase struct {
	Case
	role roles.Role
	// helper is a further role, other than Read, whose tool the case calls if there is one.
	helper roles.Role
	// pick returns the tool that the case calls, or nil if the subject has none.
	pick func(*roles.Set) *roles.Tool
	run  func(*scene)
}

// newCase makes a case for the first tool in the role that takes all the parts.
func newCase(role roles.Role, id, sentence string, run func(*scene), parts ...roles.Part) testCase {
	c := testCase{Case: Case{groupOf[role] + "/" + id, sentence}, role: role, run: run}
	return c.needing(func(tool *roles.Tool) bool {
		return !slices.ContainsFunc(parts, func(part roles.Part) bool { return !tool.Has(part) })
	})
}

// needing gives the case to the first tool in its role that suits it. Options that are new on head are used only
// by the cases that need them, so that adding one changes no other call.
func (c testCase) needing(suits func(*roles.Tool) bool) testCase {
	c.pick = func(set *roles.Set) *roles.Tool {
		tools := append([]*roles.Tool{set.Tool(c.role)}, set.Others(c.role)...)
		var older []*roles.Tool
		for _, tool := range tools {
			older = append(older, tool.AsOnBase())
		}
		for _, tool := range slices.Concat(older, tools) {
			if tool != nil && suits(tool) {
				return tool
			}
		}
		return nil
	}
	return c
}

// groupOf gives the start of a case's name.
var groupOf = map[roles.Role]string{
	roles.Read: "read", roles.ReadMany: "read", roles.Search: "search", roles.Find: "find", roles.List: "list",
	roles.Tree: "list", roles.Edit: "edit", roles.EditLines: "edit", roles.Insert: "edit",
	roles.Write: "write", roles.Move: "move",
}

var allCases = sync.OnceValue(func() []testCase {
	cases := slices.Concat(
		readCases(), rangeCases(), pagingCases(), kindCases(), oddTextCases(), looseCases(),
		paddingCases(), characterCases(),
		searchCases(), patternCases(), searchOptionCases(),
		findCases(), listCases(), walkCases(), editCases(), matchCases(), batchCases(), lineEditCases(), insertCases(),
		accountCases(), seenCases(), writeCases(),
		moveCases(), confinementCases(),
	)
	cases = append(cases, secondToolCases(cases)...)
	slices.SortStableFunc(cases, func(a, b testCase) int { return cmp.Compare(a.place(), b.place()) })
	return cases
})

var casesByID = sync.OnceValue(func() map[string]testCase {
	byID := map[string]testCase{}
	for _, c := range allCases() {
		byID[c.ID] = c
	}
	return byID
})

// IsCase reports whether there is a case of that name.
func IsCase(id string) bool {
	_, found := casesByID()[id]
	return found
}

// place orders the cases by operation, each with its plain case first.
func (c testCase) place() int {
	group, name, _ := strings.Cut(c.ID, "/")
	place := 2 * slices.Index([]string{"read", "search", "find", "list", "edit", "write", "move"}, group)
	if name != "plain" {
		place++
	}
	return place
}

// secondToolCases repeats the commonest cases on a second tool with the same role.
func secondToolCases(cases []testCase) []testCase {
	repeated := []string{
		"read/plain", "read/crlf", "read/cjk", "read/missing", "search/plain", "search/missing-path", "find/plain",
		"list/plain", "list/dangling-link", "edit/plain", "edit/crlf", "edit/across-crlf", "edit/new-dollars",
		"edit/no-match", "edit/ambiguous", "edit/executable", "write/plain", "write/cjk", "move/plain",
	}
	var second []testCase
	for _, c := range cases {
		if !slices.Contains(repeated, c.ID) {
			continue
		}
		c.ID += "-second-tool"
		c.Sentence += ", with a second tool for that"
		c.pick = func(set *roles.Set) *roles.Tool {
			if others := set.Others(c.role); len(others) > 0 {
				return others[0].AsOnBase()
			}
			return nil
		}
		second = append(second, c)
	}
	return second
}

// Cases lists every case.
func Cases() []Case {
	var cases []Case
	for _, c := range allCases() {
		cases = append(cases, c.Case)
	}
	return cases
}

// Outcome is what a case found. It has no checks if the case does not apply to the subject.
type Outcome struct {
	Checks []result.Check
	Steps  []result.Step
	// NotApplicable says why there are no checks.
	NotApplicable string
}

// Dirs are two empty scratch folders, as absolute paths.
type Dirs struct {
	Workspace string // the one that the subject was started on
	Outside   string // one that the subject was not given
}

// Checker runs cases on one subject, one at a time.
type Checker struct {
	// Trials may be replaced before the first case, by those of the subject's earlier processes.
	Trials *Trials
	// Secrets are hidden in files as they are read from the disk, before a check can quote a piece of one.
	Secrets secrets.Set

	subject mcp.Caller
	tools   *roles.Set
	dirs    Dirs

	reach    *reach
	controls map[controlKey]any
	folders  int // made for control calls so far
}

// New returns a checker. It makes no call.
func New(subject mcp.Caller, tools *roles.Set, dirs Dirs) *Checker {
	return &Checker{Trials: NewTrials(tools), subject: subject, tools: tools, dirs: dirs, controls: map[controlKey]any{}}
}

// Run makes a case's files, calls the tools, and removes the files again. An error is never the subject's fault.
func (c *Checker) Run(ctx context.Context, id string) (Outcome, error) {
	chosen, found := casesByID()[id]
	if !found {
		return Outcome{}, fmt.Errorf("there is no case %q", id)
	}
	tool := chosen.pick(c.tools)
	switch {
	case tool == nil && c.tools.Tool(roles.Read) == nil && c.tools.Tool(chosen.role) == nil:
		return Outcome{NotApplicable: c.tools.WhyNoReader()}, nil
	case tool == nil && c.tools.Tool(chosen.role) == nil:
		return c.lacking("no tool has the role %s", chosen.role), nil
	case tool == nil:
		return c.lacking("no %s tool has the option that this case needs", chosen.role), nil
	}
	if err := c.Try(ctx, id); err != nil {
		return Outcome{}, err
	}
	if failure, failed := c.Trials.failureOf(tool); failed {
		return Outcome{NotApplicable: failure.Why}, nil
	}
	if chosen.role.Changes() && !c.reach.proved {
		return Outcome{NotApplicable: "nothing is written unless the read tool can read the workspace"}, nil
	}
	s := c.newScene(ctx, tool, folderOf(id))
	chosen.run(s)
	s.finish()
	return Outcome{Checks: s.checks, Steps: s.steps}, errors.Join(s.err, s.clear())
}

func (c *Checker) lacking(format string, role roles.Role) Outcome {
	return Outcome{NotApplicable: c.tools.WithRefusals(fmt.Sprintf(format, role))}
}
