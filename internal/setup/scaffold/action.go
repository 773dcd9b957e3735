package scaffold

import (
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// PlaceholderRef names no commit, so a workflow that still has it fails instead of running unreviewed code.
const PlaceholderRef = "PIN-A-RELEASE"

var (
	releasePattern = lazy.Pattern(`^v\d+\.\d+\.\d+(-(alpha|beta|rc)[.\d]*)?$`)
	usesPattern    = lazy.Pattern(`^[\w.-]+/[\w.-]+@[\w./+-]+$`)
)

// Action is the copy of benchbot that the workflows run.
type Action struct {
	Uses string // owner/repo@ref
}

// ActionOf returns the action that matches a build of the bot, or a placeholder when the build is no release.
func ActionOf(repository, version string) Action {
	if !releasePattern().MatchString(version) {
		version = PlaceholderRef
	}
	return Action{repository + "@" + version}
}

// ParseAction checks a reference that the user gave.
func ParseAction(uses string) (Action, error) {
	if !usesPattern().MatchString(uses) {
		return Action{}, fmt.Errorf("%q is not an action; write it as owner/repo@ref, with a release tag or a commit", uses)
	}
	return Action{uses}, nil
}

func (a Action) isPlaceholder() bool { return strings.HasSuffix(a.Uses, "@"+PlaceholderRef) }

// schemaURL is empty for a placeholder.
func (a Action) schemaURL() string {
	if a.isPlaceholder() {
		return ""
	}
	return "https://raw.githubusercontent.com/" + strings.Replace(a.Uses, "@", "/", 1) + "/docs/benchbot.schema.json"
}
