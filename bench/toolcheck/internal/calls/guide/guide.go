// Package guide learns how to call a subject's tools, and writes the scenes that test each.
//
// It guesses from names and schemas, and keeps a guess only if a call bears it out. No rule names a server or a tool.
// A wrong guess costs reach and raises no alarm, since both sides play the same scenes. Package facts judges them.
package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// Subject is what exploring starts from.
type Subject struct {
	// Tools are those that may be called.
	Tools []Tool
	Seed  uint64
	// Values are the config's, by argument or by tool.argument.
	Values map[string][]any
	// Files are some that the workspace holds.
	Files []string
	// Mask puts variables in the place of the side's own paths, so that a value from a result serves on either side.
	Mask volatile.Mask
	// CanUpgrade says that there is a base to make the state that head starts on.
	CanUpgrade bool
	// MayOnlyRead says that the subject is not contained.
	MayOnlyRead bool
}

// Guide is what has been learnt of one side's tools.
type Guide struct {
	Subject
	operations []*operation
	answers    bool
	api        api
}

// Answers reports whether any call has worked and returned something, or has sent a request that can be compared.
func (g *Guide) Answers() bool { return g.answers }

func (g *Guide) operationsOf(tool string) []*operation {
	return where(g.operations, len(g.operations), func(op *operation) bool { return op.tool.Name == tool })
}

// Has reports whether the side has the tool, and may have it called.
func (g *Guide) Has(tool string) bool { return len(g.operationsOf(tool)) > 0 }

// Works reports whether a call of the tool has worked.
func (g *Guide) Works(tool string) bool {
	return slices.ContainsFunc(g.operationsOf(tool), func(op *operation) bool { return op.works })
}

func (g *Guide) writes(tool string) bool {
	return slices.ContainsFunc(g.operationsOf(tool), func(op *operation) bool { return op.works && op.writes() })
}

// AsksForWrite reports whether a refusal by a tool that does work names another that adds something.
func (g *Guide) AsksForWrite(tool, refusal string) bool {
	return g.Works(tool) && slices.ContainsFunc(g.operations, func(op *operation) bool {
		isName := len(toolname.Words(op.tool.Name)) > 1 // and not a word that any sentence may have
		return op.effect <= unknown && op.tool.Name != tool && isName && strings.Contains(refusal, op.tool.Name)
	})
}

// Needs reports whether no call of the tool has worked without the argument.
func (g *Guide) Needs(tool, argument string) bool {
	doesWithout := func(op *operation) bool {
		return op.works && !slices.ContainsFunc(op.slots, func(s *slot) bool { return s.top == argument && s.required })
	}
	return g.Has(tool) && !slices.ContainsFunc(g.operationsOf(tool), doesWithout)
}

// Hint is a line of the config that might help a tool which never worked, or "".
func (g *Guide) Hint(tool string) string {
	for _, op := range g.operationsOf(tool) {
		if op.web != nil {
			return fmt.Sprintf("upstream: {replies: [{match: %q, file: REPLY.json}]}", op.web.last().Match)
		}
		if s := op.doubted; s != nil && op.render == nil {
			return fmt.Sprintf("values: {%q: [VALUE]}", tool+"."+s.name)
		}
	}
	return ""
}

// Form is that of the arguments of one of its tools.
func (g *Guide) Form(tool string) *schema.Form {
	return first(g.Tools, func(declared Tool) bool { return declared.Name == tool }).Form
}

// Scenes writes those of a tool, to be played in order on a fresh process.
func (g *Guide) Scenes(tool string) (scenes []scene.Scene) {
	for _, op := range g.operationsOf(tool) {
		if op.web != nil {
			scenes = append(scenes, g.webScenes(op)...)
		}
		switch {
		case op.web != nil && !op.hasLocalPart():
		case op.isForbidden || !op.works && op.render != nil && op.writes() && !g.writes(tool) && g.Works(tool):
			scenes = append(scenes, g.forbidden(op))
		case !op.works && op.render != nil && op.writes() && g.Works(tool):
		case !op.works || op.slow:
			b := g.newBuilder(op.name)
			b.call(op, draft{plain: true})
			scenes = append(scenes, b.scene)
		case op.writes():
			scenes = append(scenes, g.writerScenes(op)...)
		default:
			scenes = append(scenes, g.readerScenes(op)...)
		}
	}
	return inPlayingOrder(scenes)
}

// inPlayingOrder keeps the first scene that starts on base's build, and puts it first, as only a fresh process can play it.
func inPlayingOrder(scenes []scene.Scene) []scene.Scene {
	upgrades := where(scenes, 1, scene.Scene.Upgrades)
	scenes = append(upgrades, slices.DeleteFunc(scenes, scene.Scene.Upgrades)...)
	var distinct []scene.Scene
	for _, alike := range lists.GroupBy(scenes, func(s scene.Scene) string { return s.Name }) {
		if len(alike[0].Steps) > 0 {
			distinct = append(distinct, alike[0])
		}
	}
	return distinct
}

// SceneWithout is a plain call that lacks an argument, for a side whose schema no longer requires it.
func (g *Guide) SceneWithout(tool, argument string) (scene.Scene, bool) {
	op := first(g.operationsOf(tool), func(op *operation) bool { return op.works && op.render == nil && op.fixed == nil })
	if op == nil {
		return scene.Scene{}, false
	}
	b := g.newBuilder(op.name + " without " + argument)
	step := b.step(b.call(op, draft{plain: true}))
	delete(step.Arguments, argument)
	step.Plants, step.Ends, step.Look = nil, nil, scene.Look{}
	return b.scene, true
}
