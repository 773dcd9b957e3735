package fileserver

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

const defaultNames = 500

type findInput struct {
	Pattern    string `json:"pattern" jsonschema:"Glob, such as *.go or src/**/*.{js,ts}. With no slash, it matches at any depth"`
	Path       string `json:"path,omitempty" jsonschema:"Folder. Default: the workspace"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Limit      int    `json:"limit,omitempty" jsonschema:"Most paths to return. Default: 500"`
}

func (w *workspace) find(ctx context.Context, input findInput) (string, error) {
	if input.Pattern == "" {
		return "", errors.New("pattern is empty; * matches every name")
	}
	found, err := newMatches(input.Limit, defaultNames)
	if err != nil {
		return "", err
	}
	start, err := w.resolve(input.Path)
	if err != nil {
		return "", err
	}
	if !start.mode.IsDir() {
		return "", fmt.Errorf("%s is not a folder", start.name)
	}
	pattern, err := w.newGlob(input.Pattern, start, input.IgnoreCase)
	if err != nil {
		return "", err
	}
	// A linked folder gives a file a second path. A link with a name of its own is another match.
	listed := map[[2]string]bool{}
	err = w.walk(ctx, start, found, func(file entry) error {
		key := [2]string{file.real, path.Base(file.name)}
		if !listed[key] && pattern.matches(file.name) {
			listed[key] = true
			found.add(shown(file.name) + w.kindSuffix(file.real, file.mode) + "\n")
		}
		return nil
	})
	return found.String(), err
}

// glob selects among the paths under the start of a search.
type glob struct {
	pattern, start string
	ignoreCase     bool
}

func (w *workspace) newGlob(pattern string, start entry, ignoreCase bool) (glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return glob{}, fmt.Errorf("%q is not a valid glob", pattern)
	}
	relative, err := w.relative(pattern)
	if err != nil {
		return glob{}, err
	}
	g := glob{ignoreCase: ignoreCase}
	g.pattern, g.start = g.fold(relative), g.fold(start.name)
	return g, nil
}

func (g glob) fold(name string) string {
	if g.ignoreCase {
		name = strings.ToLower(name)
	}
	return norm.NFC.String(name)
}

// matches tries the file's name, and its path from the workspace and from where the search started.
// Each also matches as plain text, since names such as [id].tsx are common.
func (g glob) matches(name string) bool {
	name = g.fold(name)
	for _, candidate := range []string{path.Base(name), name, strings.TrimPrefix(name, g.start+"/")} {
		if candidate == g.pattern || doublestar.MatchUnvalidated(g.pattern, candidate) {
			return true
		}
	}
	return false
}
