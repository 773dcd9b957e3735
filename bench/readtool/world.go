package readtool

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// world is the folders that a pair's trials use in turn.
type world struct {
	dir                  string
	workspace, home, tmp *workspace.Workspace
}

// worlds lends a world to each pair that is running, and keeps it, since restoring is cheaper than copying.
type worlds struct {
	scratch   string
	templates map[string]string // by a task's workspace

	mu   sync.Mutex
	made int
	idle []*world
}

func (p *worlds) take() *world {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w
	}
	p.made++
	w := &world{dir: filepath.Join(p.scratch, fmt.Sprintf("world%02d", p.made))}
	vars := w.vars()
	w.workspace, w.home, w.tmp = workspace.New(vars["WORKSPACE"]), workspace.New(vars["HOME"]), workspace.New(vars["TMPDIR"])
	return w
}

func (p *worlds) give(w *world) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

// addTemplate makes a task's workspace ready: a folder under root, or the hostile one for "".
func (p *worlds) addTemplate(root, name string) error {
	if _, ok := p.templates[name]; ok {
		return nil
	}
	if name == "" {
		p.templates[name] = filepath.Join(p.scratch, "hostile")
		return fixtures.WriteWorkspace(p.templates[name])
	}
	// Through a Root, neither ".." nor a symlink leads out of the repository.
	folder, err := os.OpenInRoot(root, filepath.Clean(name)+"/.")
	if err != nil {
		return fmt.Errorf("workspace %q is not a folder of the repository: %w", name, errors.Unwrap(err))
	}
	defer folder.Close()
	p.templates[name], err = filepath.EvalSymlinks(filepath.Join(root, name))
	return err
}

// reset gives the world fresh contents.
func (p *worlds) reset(w *world, name string) error {
	return errors.Join(w.workspace.Reset(p.templates[name]), w.home.Reset(""), w.tmp.Reset(""))
}

func (w *world) vars() subject.Vars {
	return subject.Vars{"WORKSPACE": filepath.Join(w.dir, "workspace"), "HOME": filepath.Join(w.dir, "home"), "TMPDIR": filepath.Join(w.dir, "tmp")}
}

// writeFiles writes the config's files. They stay inside the world, since any other place is shared with pairs that run beside this one.
func (w *world) writeFiles(files map[string]string, scope subject.Vars) error {
	if len(files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, text := range files {
		inside, ok := w.locate(scope.Expand(name))
		if !ok {
			return fmt.Errorf("readtool.files: %q is outside $WORKSPACE, $HOME and $TMPDIR", name)
		}
		if err := errors.Join(root.MkdirAll(filepath.Dir(inside), 0o755), root.WriteFile(inside, []byte(scope.Expand(text)), 0o644)); err != nil {
			return fmt.Errorf("readtool.files: %q: %w", name, err)
		}
	}
	return nil
}

// locate returns a path relative to the world, and whether it is in one of the world's folders.
func (w *world) locate(path string) (string, bool) {
	vars := w.vars()
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(vars["HOME"], rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(vars["WORKSPACE"], path)
	}
	path = filepath.Clean(path)
	for _, folder := range vars {
		if strings.HasPrefix(path, folder+"/") {
			return strings.TrimPrefix(path, w.dir+"/"), true
		}
	}
	return "", false
}
