package subject

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/contain"
)

// Box returns a box in which only the folders can be written to, and what is written to /tmp lands in the temporary one.
func (f *Folders) Box() *contain.Box {
	vars := f.Vars()
	return &contain.Box{Writable: []string{vars["WORKSPACE"], vars["HOME"], vars["TMPDIR"]}, Tmp: vars["TMPDIR"]}
}

// MadeUp returns what a contained subject gets in place of a keep_env variable's value. It is of the value's kind,
// since many servers check that as they start, and holds nothing else of it but an address's scheme.
func MadeUp(name, value string) string {
	if value == "" {
		return ""
	}
	if _, err := strconv.ParseBool(value); err == nil { // a switch is no secret
		return value
	}
	if _, err := strconv.ParseUint(value, 10, 64); err == nil {
		return "4242"
	}
	if address, err := url.Parse(value); err == nil && address.Scheme != "" && address.Host != "" {
		return address.Scheme + "://made-up.example"
	}
	if strings.HasPrefix(value, "{") {
		return "{}"
	}
	return "made-up-" + strings.ToLower(strings.ReplaceAll(name, "_", "-"))
}

// box returns the launch's box, with its checkout in sight and the caller's credentials out of it.
func (h Host) box(launch Launch) *contain.Box {
	if launch.Box == nil {
		return nil
	}
	box := *launch.Box
	box.Readable = slices.Clone(box.Readable)
	for _, folder := range []string{launch.Checkout.Dir, launch.Checkout.Programs} {
		if _, err := os.Stat(folder); err == nil {
			box.Readable = append(box.Readable, folder)
		}
	}
	box.Hidden = slices.Concat(box.Hidden, h.homeCredentials(), h.runnerCredentials())
	return &box
}

// credentialFiles are where common programs keep credentials, below the home folder.
var credentialFiles = []string{
	".aws", ".azure", ".claude/.credentials.json", ".codex/auth.json", ".config/gcloud", ".config/gh", ".docker/config.json",
	".git-credentials", ".gnupg", ".kube", ".netrc", ".npmrc", ".pypirc", ".ssh",
}

func (h Host) homeCredentials() []string {
	home := h.Getenv("HOME")
	if home == "" {
		return nil
	}
	var paths []string
	for _, name := range credentialFiles {
		paths = append(paths, filepath.Join(home, name))
	}
	return paths
}

// runnerCredentials lists the files in which a GitHub runner leaves secrets.
func (h Host) runnerCredentials() []string {
	temp := h.Getenv("RUNNER_TEMP")
	if temp == "" {
		return nil
	}
	// The folder holds each step's $GITHUB_ENV and $GITHUB_OUTPUT. Older checkouts keep their token in git's config.
	paths := []string{filepath.Join(temp, "_runner_file_commands"), filepath.Join(h.Getenv("GITHUB_WORKSPACE"), ".git", "config")}
	// The files are steps' scripts, with secrets filled in, and newer checkouts' tokens. The folders hold programs.
	entries, _ := os.ReadDir(temp) // what we cannot list is not the runner's
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			paths = append(paths, filepath.Join(temp, entry.Name()))
		}
	}
	return paths
}
