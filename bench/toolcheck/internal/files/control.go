package files

import (
	"fmt"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

type controlKey struct {
	tool *roles.Tool
	name string
}

const controlPrefix = "control-"

func (c *Checker) controlFolder() string {
	c.folders++
	return controlPrefix + fixtures.Word(c.folders)
}

// control makes calls on ordinary files, to learn how the scene's tool answers when nothing is special. It does so
// once for each tool and name, in a folder of its own, and leaves no step in the case's transcript.
func control[T any](s *scene, name string, learn func(*scene) T) T {
	key := controlKey{s.tool, name}
	if known, ok := s.controls[key]; ok {
		return known.(T)
	}
	// The calls below may ask for this very control, as a plain edit that fails does. They then get an empty one.
	var empty T
	s.controls[key] = empty
	aside := s.newScene(s.ctx, s.tool, s.controlFolder())
	learnt := learn(aside)
	s.fail(aside.err)
	s.fail(workspace.Remove(aside.onDisk(".")))
	s.controls[key] = learnt
	if aside.silence == "" {
		return learnt
	}
	delete(s.controls, key) // it is tried again on the next process
	if s.silence == "" {
		s.silence, s.silentAt = fmt.Sprintf("%s, in a control call on an ordinary file", aside.silence), len(s.steps)-1
	}
	return learnt
}

// needsControl is the problem of a tool that fails on an ordinary file. Its refusals then show nothing.
func (s *scene) needsControl() problem {
	works := control(s, "works", func(s *scene) bool {
		s.runPlainCase()
		return s.checks[0].Passed
	})
	return unless(works, "the tool fails on an ordinary file too")
}

// runPlainCase runs the plainest case of the tool's role. Its first check says whether the tool works at all.
func (s *scene) runPlainCase() {
	switch s.tool.Role {
	case roles.Search:
		s.searchFor(notes)
	case roles.Find:
		s.findFile("yak", notes)
	case roles.List, roles.Tree:
		s.listFile(".", notes)
	case roles.Edit:
		s.editPlain(notes)
	case roles.EditLines:
		s.replaceLines(fixtures.PlainSample(), 2, 3)
	case roles.Insert:
		s.insertAfter(fixtures.PlainSample(), 2)
	case roles.Write:
		s.writeNew(notes, fixtures.PlainSample().Text)
	case roles.Move:
		s.moveFile(notes, "emu.txt")
	default:
		s.readPlain(notes)
	}
}
