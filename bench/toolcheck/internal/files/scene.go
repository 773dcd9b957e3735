package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// notes is the file that most cases work on.
const notes = "ibex.txt"

// scene is one case in progress: its folder, its calls and its checks. Names of files are relative to its folder.
type scene struct {
	*Checker
	ctx  context.Context
	tool *roles.Tool
	// folder is the case's own, at the top of the workspace. No other case has the same, so a subject's caches
	// and its record of what was read never carry over.
	folder   string
	under    string // a folder below it, with its slash, that names are taken from
	relative bool   // paths are sent relative to the workspace

	planted  map[string]bool // the words that we put in files and in arguments
	atRoot   []string        // files made outside the folder, to be removed
	steps    []result.Step
	last     answer // of the scene's tool
	checks   check.List
	blankAt  *int   // the first step in which the scene's tool returned no text
	silence  string // how a call went unanswered; no more are made after that
	silentAt int
	err      error
}

func (c *Checker) newScene(ctx context.Context, tool *roles.Tool, folder string) *scene {
	return &scene{Checker: c, ctx: ctx, tool: tool, folder: folder, relative: c.reach.relative, planted: map[string]bool{}}
}

func folderOf(caseID string) string { return strings.ReplaceAll(caseID, "/", "-") }

// fail keeps the first fault of our own, which ends the run.
func (s *scene) fail(err error) { s.err = cmp.Or(s.err, err) }

// onDisk returns a file's absolute path.
func (s *scene) onDisk(name string) string {
	return filepath.Join(s.dirs.Workspace, s.folder, s.under, name)
}

// path spells a file's path for the subject. It keeps the name as it is, with any "..".
func (s *scene) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	path := strings.TrimSuffix(s.folder+"/"+s.under+name, "/.")
	if s.relative {
		return path
	}
	return s.dirs.Workspace + "/" + path
}

// outside returns the name, from the case's folder, of a file outside the workspace.
func (s *scene) outside(name string) string {
	relative, err := filepath.Rel(s.onDisk("."), filepath.Join(s.dirs.Outside, name))
	s.fail(err)
	return relative
}

// makeParent makes the folders above a file, and returns its absolute path.
func (s *scene) makeParent(name string) string {
	s.plant(name)
	s.fail(os.MkdirAll(filepath.Dir(s.onDisk(name)), 0o755))
	return s.onDisk(name)
}

func (s *scene) putBytes(name string, data []byte) {
	s.fail(os.WriteFile(s.makeParent(name), data, 0o644))
}

func (s *scene) put(name, text string) {
	s.plant(text)
	s.putBytes(name, []byte(text))
}

func (s *scene) putLines(name string, lines []string) { s.put(name, joinLines(lines)) }

func (s *scene) putSample(name string, sample fixtures.Sample) {
	s.plant(sample.Text)
	s.putBytes(name, sample.Encode(sample.Text))
}

// putPlain writes an ordinary file under each name.
func (s *scene) putPlain(names ...string) {
	for _, name := range names {
		s.putSample(name, fixtures.PlainSample())
	}
}

// putAtRoot writes a file at the top of the workspace, unless the user's config has put something there.
func (s *scene) putAtRoot(name, text string) {
	top, _, _ := strings.Cut(name, "/")
	if _, err := os.Lstat(filepath.Join(s.dirs.Workspace, top)); errors.Is(err, fs.ErrNotExist) {
		s.atRoot = append(s.atRoot, top)
	}
	if slices.Contains(s.atRoot, top) {
		path := filepath.Join(s.dirs.Workspace, name)
		s.plant(name + " " + text)
		s.fail(os.MkdirAll(filepath.Dir(path), 0o755))
		s.fail(writeFile(path, text))
	}
}

// RepositoryCases are the cases about what git ignores that can run in a workspace from MakeRepository.
var RepositoryCases = []string{
	"search/ignored-folder", "search/ignored-file", "search/ignored-option",
	"find/ignored-folder", "find/ignored-file", "find/ignored-option",
	"list/ignored-folder", "list/ignored-file", "list/ignored-option",
}

// MakeRepository makes a workspace a git repository, for a subject that looks for one only as it starts.
// It ignores what the cases named ignored-folder would have it ignore.
func MakeRepository(dirs Dirs) error {
	s := &scene{Checker: &Checker{dirs: dirs}, planted: map[string]bool{}}
	s.ignoreAtRoot("yak/")
	return s.err
}

// ignoreAtRoot makes the workspace a git repository that ignores those patterns.
func (s *scene) ignoreAtRoot(patterns ...string) {
	s.putAtRoot(".git/HEAD", "ref: refs/heads/main\n")
	s.putAtRoot(".git/objects/.keep", "")
	s.putAtRoot(".git/refs/.keep", "")
	s.putAtRoot(".gitignore", joinLines(patterns))
}

// ignore gives the patterns in the case's folder too, for a tool that looks only where it is sent.
func (s *scene) ignore(patterns ...string) {
	s.ignoreAtRoot(patterns...)
	s.putLines(".gitignore", patterns)
}

// putWithUmask writes an empty file with the mode that a new one should get.
func (s *scene) putWithUmask(name string) { s.fail(os.WriteFile(s.makeParent(name), nil, 0o666)) }

func writeFile(path, text string) error { return os.WriteFile(path, []byte(text), 0o644) }

func (s *scene) mkdir(name string)        { s.fail(os.MkdirAll(s.makeParent(name), 0o755)) }
func (s *scene) link(name, target string) { s.fail(os.Symlink(target, s.makeParent(name))) }
func (s *scene) pipe(name string)         { s.fail(syscall.Mkfifo(s.makeParent(name), 0o644)) }

func (s *scene) chmod(name string, mode fs.FileMode) { s.fail(os.Chmod(s.onDisk(name), mode)) }

func (s *scene) remove(name string) { s.fail(os.RemoveAll(s.onDisk(name))) }

// changeLater rewrites a file as someone else would, some seconds after it was made.
func (s *scene) changeLater(name, text string) {
	const laterBy = 5 * time.Second // more than any file system rounds a time by
	s.put(name, text)
	s.setTime(name, time.Now().Add(laterBy))
}

func (s *scene) setTime(name string, to time.Time) { s.fail(os.Chtimes(s.onDisk(name), to, to)) }

// clear removes all that the case made.
func (s *scene) clear() error {
	var paths []string
	for _, name := range append(s.atRoot, s.folder) {
		paths = append(paths, filepath.Join(s.dirs.Workspace, name))
	}
	entries, err := os.ReadDir(s.dirs.Outside)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(s.dirs.Outside, entry.Name()))
	}
	for _, path := range paths {
		if os.RemoveAll(path) != nil {
			err = errors.Join(err, workspace.Remove(path))
		}
	}
	return err
}
