package live

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/internal/agent"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Place is where a session's workspace is, and what it starts as. The zero Place is an ordinary empty folder.
type Place struct {
	Below    string // further folders in its path
	Template string
	Linked   bool // $WORKSPACE is a symbolic link
	InGit    bool // it is a git repository
}

// Session is a subject with its folders. Once it has been started, it is a server or an agent.
type Session struct {
	mcp.Caller
	Server *mcp.Session
	Agent  *agent.Session
	Tools  []result.Tool
	Vars   subject.Vars // the folders and REV
	// Mask hides what differs between the sides: the folders, the address and the key.
	Mask volatile.Mask
	// FileCases counts those that it has run.
	FileCases int

	side    *Side
	program subject.Program
	key     string // an agent's, for the gateway
	dirs    files.Dirs
	checker *files.Checker
}

func (s *Side) newSession(folder string, at Place) (*Session, error) {
	dir := filepath.Join(s.dir, folder, at.Below)
	folders := subject.NewFolders(dir)
	vars := folders.Vars()
	vars["REV"] = s.checkout.Dir
	// A tool that confines paths by their prefix takes the outside folder for part of the workspace.
	dirs := files.Dirs{Workspace: vars["WORKSPACE"], Outside: vars["WORKSPACE"] + "-outside"}
	if err := errors.Join(workspace.Remove(dir), folders.Reset(at.Template), workspace.New(dirs.Outside).Reset("")); err != nil {
		return nil, err
	}
	launch := subject.Launch{Checkout: s.checkout, Vars: folders.Vars(), Env: s.Config.Env}
	if s.Agent != nil {
		maps.Copy(launch.Vars, s.Agent.Vars())
	}
	recipe := subject.Recipe{Section: "toolcheck", Command: s.Config.Command(), URL: s.Config.URL, Files: s.Config.Files}
	program, err := s.host.Program(launch, folders, recipe)
	if err != nil {
		return nil, err
	}
	if err := at.arrange(dir, dirs); err != nil {
		return nil, err
	}
	hidden := maps.Clone(vars)
	hidden["SCRATCH"], hidden["URL"] = dir, program.URL
	hidden["BASE_URL"], hidden["API_KEY"] = launch.Vars["BASE_URL"], launch.Vars["API_KEY"]
	return &Session{
		Vars: vars, Mask: volatile.NewMask(hidden),
		side: s, program: program, key: launch.Vars["API_KEY"], dirs: dirs,
	}, nil
}

// arrange makes the workspace a repository or a link, if the place asks for that. Dir holds the session's folders.
func (at Place) arrange(dir string, dirs files.Dirs) error {
	if at.InGit {
		if err := files.MakeRepository(dirs); err != nil {
			return err
		}
	}
	if !at.Linked {
		return nil
	}
	target := filepath.Join(dir, "target")
	return errors.Join(os.Rename(dirs.Workspace, target), os.Symlink(target, dirs.Workspace))
}

// start starts the subject. An error is the subject's failure.
func (s *Session) start(ctx context.Context) error {
	if s.side.Agent != nil {
		opened, err := s.side.Agent.Open(ctx, s.program.Command, s.key)
		if err != nil {
			return err
		}
		s.Caller, s.Agent, s.Tools = opened, opened, opened.Tools
		return nil
	}
	server := mcp.Server{Command: s.program.Command, URL: s.program.URL, TextResults: s.side.Config.ReadsText(), Validate: true}
	opened, err := mcp.Open(ctx, server, s.side.Patience)
	if err != nil {
		return err
	}
	s.Caller, s.Server = opened, opened
	s.Tools = make([]result.Tool, len(opened.Tools))
	for i, tool := range opened.Tools {
		s.Tools[i] = result.Tool{
			Name: tool.Name, Description: tool.Description, Schema: plainjson.Text(tool.InputSchema),
			OpenWorld: roles.DeclaresOpenWorld(tool),
		}
	}
	return nil
}

// Stop may be called at any time, and again.
func (s *Session) Stop() {
	if s.Server != nil {
		s.Server.Stop()
	}
	if s.Agent != nil {
		s.Agent.Stop()
	}
}

// Checker returns what runs file cases on the session.
func (s *Session) Checker() *files.Checker {
	if s.checker == nil {
		s.checker = files.New(s, s.side.Roles, s.dirs)
		s.checker.Trials, s.checker.Secrets = s.side.Trials, s.side.Secrets
	}
	return s.checker
}
