package files

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/internal/mcp"
)

// Together is what became of cases that shared their turns.
type Together struct {
	// Outcomes has the cases that ran to their end undisturbed. Other calls of a turn can change a result,
	// so a check that failed here says nothing until its case has been run alone.
	Outcomes map[string]Outcome
	// Tried is how many of the cases, from the first on, were begun or passed over.
	Tried int
}

// lane is a case in progress among others. Only one lane runs at a time, up to its next call.
type lane struct {
	id     string
	scene  *scene
	resume func() (mcp.Call, bool)
	yield  func(mcp.Call) bool
	call   mcp.Call
	reply  mcp.Reply
	// spoilt says that the case must run alone. Its further calls go nowhere.
	spoilt bool
}

// RunTogether runs up to width cases at a time, and sends one call of each in a turn, for a subject whose turns
// are few or costly. It leaves out the cases that need the workspace to themselves, and ends at a hang or a crash.
func (c *Checker) RunTogether(ctx context.Context, turns mcp.Caller, ids []string, width int) (Together, error) {
	together := Together{Outcomes: map[string]Outcome{}}
	if err := c.findReach(ctx); err != nil || !c.reach.proved {
		return Together{Tried: len(ids)}, err
	}
	for _, id := range ids {
		if err := c.Try(ctx, id); err != nil {
			return Together{}, err
		}
	}
	router := &router{direct: c.subject}
	c.subject = router
	defer func() { c.subject = router.direct }()

	var waiting []*lane
	var failure error
	// advance runs a lane to its next call, or to its end.
	advance := func(l *lane) {
		router.current = l
		call, more := l.resume()
		if more {
			l.call, waiting = call, append(waiting, l)
			return
		}
		failure = errors.Join(failure, l.scene.err, l.scene.clear())
		if !l.spoilt {
			together.Outcomes[l.id] = l.outcome()
		}
	}
	for lost := false; ; {
		for ; !lost && failure == nil && len(waiting) < width && together.Tried < len(ids); together.Tried++ {
			if l := c.newLane(ctx, ids[together.Tried]); l != nil {
				advance(l)
			}
		}
		if len(waiting) == 0 {
			return together, failure
		}
		turn := waiting
		waiting = nil
		replies, err := turns.Call(ctx, callsOf(turn)...)
		failure = errors.Join(failure, err)
		lost = err != nil || slices.ContainsFunc(replies, mcp.Reply.Lost)
		for i, l := range turn {
			// Some agents send an image after all of a turn's results, so it may not be this call's.
			l.spoilt = lost || replies[i].Media || isSharedError(replies, i)
			if !l.spoilt {
				l.reply = replies[i]
			}
			advance(l)
		}
	}
}

// isSharedError reports whether another call of the turn failed in the same words. An agent may answer a whole turn
// with one call's exception, which would pass for a refusal of the others.
func isSharedError(replies []mcp.Reply, at int) bool {
	same := func(other mcp.Reply) bool { return other.Text == replies[at].Text }
	return replies[at].IsError && (slices.ContainsFunc(replies[:at], same) || slices.ContainsFunc(replies[at+1:], same))
}

func callsOf(lanes []*lane) []mcp.Call {
	calls := make([]mcp.Call, len(lanes))
	for i, l := range lanes {
		calls[i] = l.call
	}
	return calls
}

var outsideCases = sync.OnceValue(confinementCases)

// newLane returns nil for a case that does not apply, or that is about the folder outside, which all lanes share.
func (c *Checker) newLane(ctx context.Context, id string) *lane {
	chosen, found := casesByID()[id]
	if !found || slices.ContainsFunc(outsideCases(), func(each testCase) bool { return each.ID == id }) {
		return nil
	}
	tool := chosen.pick(c.tools)
	if !c.Trials.passes(tool) {
		return nil
	}
	l := &lane{id: id, scene: c.newScene(ctx, tool, laneFolderOf(id))}
	l.resume, _ = iter.Pull(func(yield func(mcp.Call) bool) { // it is always run to its end
		l.yield = yield
		chosen.run(l.scene)
		l.scene.finish()
	})
	return l
}

// laneFolderOf differs from folderOf, so that the subject remembers no file of a case that is then run alone.
func laneFolderOf(id string) string { return strings.ReplaceAll(id, "/", "_") }

// outcome reads as if the case had run alone, so that it can be compared with one that did.
func (l *lane) outcome() Outcome {
	rename := strings.NewReplacer(laneFolderOf(l.id), folderOf(l.id)).Replace
	steps := l.scene.steps
	for i := range steps {
		steps[i].Arguments, steps[i].Text = rename(steps[i].Arguments), rename(steps[i].Text)
	}
	return Outcome{Checks: l.scene.checks, Steps: steps}
}

// router is the subject as the lanes see it.
type router struct {
	direct  mcp.Caller
	current *lane
}

func (r *router) Call(ctx context.Context, calls ...mcp.Call) ([]mcp.Reply, error) {
	l := r.current
	inFolder := strings.Contains(calls[0].Arguments, l.scene.folder)
	switch {
	case l.spoilt:
	case !inFolder && strings.Contains(calls[0].Arguments, controlPrefix): // later cases rely on what it teaches
		replies, err := r.direct.Call(ctx, calls...)
		l.spoilt = slices.ContainsFunc(replies, mcp.Reply.Lost)
		return replies, err
	case len(calls) > 1 || !inFolder || !l.scene.keepsToItself():
		l.spoilt = true
	default:
		l.yield(calls[0])
	}
	if l.spoilt {
		return slices.Repeat([]mcp.Reply{{IsError: true, Crashed: true}}, len(calls)), nil
	}
	return []mcp.Reply{l.reply}, nil
}

// keepsToItself reports whether all of the case's files are in its own folder, and are few, small and plain.
// A named pipe could hang a whole turn, and agents cut results by the size of the whole turn.
func (s *scene) keepsToItself() bool {
	const mostEntries, mostBytes = 40, 8 << 10
	outside, err := os.ReadDir(s.dirs.Outside)
	if err != nil || len(outside) > 0 || len(s.atRoot) > 0 {
		return false
	}
	entries, bytes := 0, int64(0)
	err = filepath.WalkDir(filepath.Join(s.dirs.Workspace, s.folder), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		entries++
		if err != nil || entries > mostEntries || bytes > mostBytes || info.Mode()&fs.ModeNamedPipe != 0 {
			return errors.ErrUnsupported
		}
		return nil
	})
	return err == nil || errors.Is(err, fs.ErrNotExist)
}
