package toolcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/benchbot/benchbot/bench/internal/agent"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// side is one version of the subject. It runs one trial at a time.
type side struct {
	name     result.Side
	host     subject.Host
	checkout subject.Checkout
	config   *toolcheckconfig.Section
	dir      string // "base" and "head" are equally long, and so are all paths below them
	patience *mcp.Patience
	tools    []result.Tool
	roles    *roles.Set
	trials   *files.Trials // of the tools' roles; nil if the side did not start
	planned  []string      // the cases of this run
	isLabel  bool          // there is no other side
	agent    *agent.Driver // nil for a server

	exclusive bool            // only one copy of the subject can run at a time
	startTime time.Duration   // of the latest start
	losses    map[string]loss // by operation
	unreached string          // why the read tool cannot read the workspace, if it cannot

	// What follows lasts for one repetition.
	rep          int
	missedStart  error // a failure during Prepare, for interface/starts to report
	shared       *session
	latest       *session
	survey       *survey
	ahead        ahead
	finished     map[string]finishedCase // in bulk, and not yet asked for
	failedStarts []error
}

func newSide(setup subject.Setup, name result.Side, pace *mcp.Pace) *side {
	checkout := setup.Sides[name]
	own := toolcheckconfig.Of(checkout.Config)
	return &side{
		name: name, host: setup.Host, checkout: checkout, config: own, rep: 1, losses: map[string]loss{},
		dir: filepath.Join(setup.Scratch, string(name)), patience: mcp.NewPatience(own.Timeout, pace),
		finished: map[string]finishedCase{},
	}
}

// beginRep drops the process of another repetition, so that a difference is repeated on a fresh one.
func (s *side) beginRep(rep int) {
	if rep != s.rep {
		s.closeShared()
		s.rep, s.latest, s.survey = rep, nil, nil
		s.missedStart, s.failedStarts = nil, nil
		s.patience.BeginRep()
		s.ahead = ahead{}
		clear(s.finished)
		if s.trials != nil {
			s.trials.ForgetFailures()
		}
		if s.isLabel { // its every repetition runs every case
			s.planAhead()
		}
	}
}

// sharedSession returns the process that the repetition's cases share, and starts it if need be.
func (s *side) sharedSession(ctx context.Context) (*session, error) {
	if s.shared != nil && s.shared.agent != nil && s.shared.agent.Worn() {
		s.closeShared()
	}
	if s.shared != nil {
		return s.shared, nil
	}
	var err error
	s.shared, err = s.open(ctx, place{folder: "shared"})
	return s.shared, err
}

func (s *side) hasFileTools() bool { return len(s.roles.Unplaced()) < len(s.tools) }

// anySession returns a session of this repetition, which may have stopped, for what it declared.
func (s *side) anySession(ctx context.Context) (*session, error) {
	if s.latest != nil {
		return s.latest, nil
	}
	return s.sharedSession(ctx)
}

func (s *side) closeShared() {
	if s.shared != nil {
		s.shared.stop()
		s.shared = nil
	}
}

// openAlone starts a process for one case. The caller must stop it.
func (s *side) openAlone(ctx context.Context, template string) (*session, error) {
	s.closeShared() // a label has no second side to show whether the subject can run twice
	return s.open(ctx, place{folder: aloneFolder, template: template})
}

// startError is the subject's failure to start. Any other error is ours, and ends the run.
type startError struct{ message string }

func (e *startError) Error() string { return e.message }

func isStartError(err error) bool {
	_, is := errors.AsType[*startError](err)
	return is
}

// maxFailedStarts in a row are taken to hold for the rest of a repetition, since each may cost the whole limit.
const maxFailedStarts = 3

// place is where a session's folders are, and what its workspace starts as.
type place struct {
	folder   string // below the side's
	template string
	linked   bool // $WORKSPACE is a symbolic link
	inGit    bool // it is a git repository
}

const aloneFolder = "alone"

// open starts the subject in fresh folders.
func (s *side) open(ctx context.Context, at place) (*session, error) {
	if len(s.failedStarts) == maxFailedStarts {
		return nil, s.failedStarts[0]
	}
	session, err := s.newSession(at)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	err = s.start(ctx, session)
	s.startTime = time.Since(began)
	if ctx.Err() != nil {
		session.stop()
		return nil, ctx.Err()
	}
	if err != nil {
		failure := &startError{session.mask.Hide(err.Error())}
		s.failedStarts = append(s.failedStarts, failure)
		return nil, failure
	}
	s.latest, s.failedStarts = session, nil
	return session, nil
}

// session is a subject with its folders. Once it has been started, it is a server or an agent.
type session struct {
	mcp.Caller
	server  *mcp.Session
	agent   *agent.Session
	command proc.Command
	url     string // of a server that speaks HTTP
	key     string // an agent's, for the gateway

	tools   []result.Tool
	vars    subject.Vars // the folders and REV
	dirs    files.Dirs
	mask    volatile.Mask
	checker *files.Checker // made by the first file case
	cases   int            // the file cases that it has run
}

func (s *side) newSession(at place) (*session, error) {
	dir := filepath.Join(s.dir, at.folder)
	folders := subject.NewFolders(dir)
	vars := folders.Vars()
	vars["REV"] = s.checkout.Dir
	// A guard that compares prefixes takes the outside folder for part of the workspace.
	dirs := files.Dirs{Workspace: vars["WORKSPACE"], Outside: vars["WORKSPACE"] + "-outside"}
	if err := errors.Join(workspace.Remove(dir), folders.Reset(at.template), workspace.New(dirs.Outside).Reset("")); err != nil {
		return nil, err
	}
	launch := subject.Launch{Checkout: s.checkout, Vars: folders.Vars(), Env: s.config.Env}
	if s.agent != nil {
		maps.Copy(launch.Vars, s.agent.Vars())
	}
	url, err := launch.OpenPort(s.config.URL)
	if err != nil {
		return nil, err
	}
	if err := folders.WriteFiles(s.config.Files, s.host.Scope(launch)); err != nil {
		return nil, fmt.Errorf("toolcheck.files: %w", err)
	}
	if at.inGit {
		if err := files.MakeRepository(dirs); err != nil {
			return nil, err
		}
	}
	if at.linked {
		target := filepath.Join(dir, "target")
		if err := errors.Join(os.Rename(dirs.Workspace, target), os.Symlink(target, dirs.Workspace)); err != nil {
			return nil, err
		}
	}
	command, err := s.host.Command(launch, cmp.Or(s.config.Agent, s.config.MCP))
	if err != nil {
		return nil, err
	}
	hidden := folders.Vars()
	hidden["REV"], hidden["SCRATCH"], hidden["URL"] = s.checkout.Dir, dir, url
	hidden["BASE_URL"], hidden["API_KEY"] = launch.Vars["BASE_URL"], launch.Vars["API_KEY"]
	return &session{command: command, url: url, key: launch.Vars["API_KEY"], vars: vars, dirs: dirs, mask: volatile.NewMask(hidden)}, nil
}

// start starts a session's subject. An error is the subject's failure.
func (s *side) start(ctx context.Context, session *session) error {
	if s.agent != nil {
		opened, err := s.agent.Open(ctx, session.command, session.key)
		if err != nil {
			return err
		}
		session.Caller, session.agent, session.tools = opened, opened, opened.Tools
		return nil
	}
	server := mcp.Server{Command: session.command, URL: session.url, TextResults: s.config.ReadsText(), Validate: true}
	opened, err := mcp.Open(ctx, server, s.patience)
	if err != nil {
		return err
	}
	session.Caller, session.server = opened, opened
	session.tools = make([]result.Tool, len(opened.Tools))
	for i, tool := range opened.Tools {
		session.tools[i] = result.Tool{
			Name: tool.Name, Description: tool.Description, Schema: plainjson.Text(tool.InputSchema),
			OpenWorld: roles.DeclaresOpenWorld(tool),
		}
	}
	return nil
}

// stop may be called at any time, and again.
func (s *session) stop() {
	if s.server != nil {
		s.server.Stop()
	}
	if s.agent != nil {
		s.agent.Stop()
	}
}

// fairChecks drops the checks that an agent's model API gives it no way to pass.
func (s *session) fairChecks(checks []result.Check) []result.Check {
	if s.agent == nil || s.agent.MarksErrors() {
		return checks
	}
	return files.WithoutErrorMarks(checks)
}
