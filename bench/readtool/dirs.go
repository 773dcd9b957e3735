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

// trialDirs is the folders that a pair's trials use in turn.
type trialDirs struct {
	dir                  string
	workspace, home, tmp *workspace.Workspace
}

// dirPool lends folders to each pair that is running, and keeps them, since restoring is cheaper than copying.
type dirPool struct {
	scratch   string
	templates map[string]string // by a task's workspace

	mu   sync.Mutex
	made int
	idle []*trialDirs
}

func (p *dirPool) take() *trialDirs {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		d := p.idle[last]
		p.idle = p.idle[:last]
		return d
	}
	p.made++
	d := &trialDirs{dir: filepath.Join(p.scratch, fmt.Sprintf("trial%02d", p.made))}
	vars := d.vars()
	d.workspace, d.home, d.tmp = workspace.New(vars["WORKSPACE"]), workspace.New(vars["HOME"]), workspace.New(vars["TMPDIR"])
	return d
}

func (p *dirPool) give(d *trialDirs) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, d)
}

// addTemplate makes a task's workspace ready: a folder under root, or the hostile one for "".
func (p *dirPool) addTemplate(root, name string) error {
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

// reset gives the folders fresh contents.
func (p *dirPool) reset(d *trialDirs, name string) error {
	return errors.Join(d.workspace.Reset(p.templates[name]), d.home.Reset(""), d.tmp.Reset(""))
}

func (d *trialDirs) vars() subject.Vars {
	return subject.Vars{"WORKSPACE": filepath.Join(d.dir, "workspace"), "HOME": filepath.Join(d.dir, "home"),
		"TMPDIR": filepath.Join(d.dir, "tmp")}
}

// writeFiles writes the config's files. They stay inside the trial's folders, since any other place is shared
// with pairs that run beside this one.
func (d *trialDirs) writeFiles(files map[string]string, scope subject.Vars) error {
	if len(files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(d.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, text := range files {
		inside, ok := d.locate(scope.Expand(name))
		if !ok {
			return fmt.Errorf("readtool.files: %q is outside $WORKSPACE, $HOME and $TMPDIR", name)
		}
		err := errors.Join(root.MkdirAll(filepath.Dir(inside), 0o755), root.WriteFile(inside, []byte(scope.Expand(text)), 0o644))
		if err != nil {
			return fmt.Errorf("readtool.files: %q: %w", name, err)
		}
	}
	return nil
}

// locate returns a path relative to d.dir, and whether it is in one of the trial's folders.
func (d *trialDirs) locate(path string) (string, bool) {
	vars := d.vars()
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(vars["HOME"], rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(vars["WORKSPACE"], path)
	}
	path = filepath.Clean(path)
	for _, folder := range vars {
		if strings.HasPrefix(path, folder+"/") {
			return strings.TrimPrefix(path, d.dir+"/"), true
		}
	}
	return "", false
}
