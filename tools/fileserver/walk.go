package fileserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// matches collects the result of a search for contents or names, up to a limit.
type matches struct {
	text         strings.Builder
	count, limit int
	// more is set by the first match that does not fit, so a result never claims a cut that was not made.
	more bool
	// skipped holds what could not be searched, and why.
	skipped []string
}

func newMatches(limit, byDefault int) (*matches, error) {
	if limit < 0 {
		return nil, fmt.Errorf("limit is %d, and must be positive", limit)
	}
	return &matches{limit: cmp.Or(limit, byDefault)}, nil
}

func (m *matches) add(lines string) {
	if m.count >= m.limit || m.text.Len() >= resultBytes {
		m.more = true
		return
	}
	m.count++
	m.text.WriteString(lines)
}

func (m *matches) String() string {
	const maxSkipped = 5
	result := m.text.String()
	for _, reason := range m.skipped[:min(len(m.skipped), maxSkipped)] {
		result += "[Skipped " + reason + "]\n"
	}
	if len(m.skipped) > maxSkipped {
		result += fmt.Sprintf("[Skipped %d more.]\n", len(m.skipped)-maxSkipped)
	}
	switch {
	case m.more:
		result += fmt.Sprintf("[Stopped after %d matches. Narrow the search for more.]", m.count)
	case m.count == 0:
		result += "[No matches.]"
	}
	return result
}

// walk visits what is under start, or start itself if it is a file, until found has no more room.
//
// Links come last, so that a file is first seen under its own name. A linked folder is entered once, and never
// if it holds the link. A link that is broken or leaves the workspace is visited with fs.ModeSymlink as its mode.
func (w *workspace) walk(ctx context.Context, start entry, found *matches, visit func(entry) error) error {
	k := walker{workspace: w, found: found, visit: visit}
	if start.mode.IsDir() {
		k.enter(ctx, start)
	} else {
		k.try(start)
	}
	entered := map[string]bool{}
	for i := 0; i < len(k.links) && !k.done(ctx); i++ {
		link := k.links[i]
		target, err := w.stat(link.real)
		if err != nil {
			k.try(link)
			continue
		}
		target.name = link.name
		k.try(target)
		loops := target.real == "." || strings.HasPrefix(link.real, target.real+"/")
		if isSearched(target) && !loops && !entered[target.real] {
			entered[target.real] = true
			k.enter(ctx, target)
		}
	}
	return ctx.Err()
}

type walker struct {
	*workspace
	found *matches
	visit func(entry) error
	links []entry // still to visit
}

func (k *walker) done(ctx context.Context) bool { return k.found.more || ctx.Err() != nil }

func (k *walker) try(file entry) { k.noteFailure(file, k.visit(file)) }

func (k *walker) noteFailure(file entry, err error) {
	if err == nil {
		return
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	k.found.skipped = append(k.found.skipped, fmt.Sprintf("%s: %v", shown(file.name), err))
}

func (k *walker) enter(ctx context.Context, dir entry) {
	entries, err := k.readDir(dir.real)
	k.noteFailure(dir, err)
	for _, each := range entries {
		if k.done(ctx) {
			return
		}
		child := entry{name: path.Join(dir.name, each.Name()), real: path.Join(dir.real, each.Name()), mode: each.Type()}
		if child.mode&fs.ModeSymlink != 0 {
			k.links = append(k.links, child)
			continue
		}
		k.try(child)
		if isSearched(child) {
			k.enter(ctx, child)
		}
	}
}

// isSearched is true for a folder, but for the two that would flood a result. A search can still start in those.
func isSearched(e entry) bool {
	base := path.Base(e.name)
	return e.mode.IsDir() && base != ".git" && base != "node_modules"
}
