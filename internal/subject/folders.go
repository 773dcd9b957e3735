package subject

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Folders is the workspace, home and temporary folder of a server or an agent, for one trial at a time.
type Folders struct {
	dir                  string
	workspace, home, tmp *workspace.Workspace
}

// NewFolders returns the folders below dir. The first Reset creates them.
func NewFolders(dir string) *Folders {
	f := &Folders{dir: dir}
	vars := f.Vars()
	f.workspace = workspace.New(vars["WORKSPACE"])
	f.home = workspace.New(vars["HOME"])
	f.tmp = workspace.New(vars["TMPDIR"])
	return f
}

// Vars returns WORKSPACE, HOME and TMPDIR.
func (f *Folders) Vars() Vars {
	return Vars{
		"WORKSPACE": filepath.Join(f.dir, "workspace"),
		"HOME":      filepath.Join(f.dir, "home"),
		"TMPDIR":    filepath.Join(f.dir, "tmp"),
	}
}

// Reset makes the workspace equal to a template, where "" is an empty one, and empties the other folders.
func (f *Folders) Reset(template string) error {
	return errors.Join(f.workspace.Reset(template), f.home.Reset(""), f.tmp.Reset(""))
}

// writeFiles writes the config's files. They stay inside the folders, since any other place is shared
// with trials that run beside this one.
func (f *Folders) writeFiles(files map[string]string, scope Vars) error {
	if len(files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, text := range files {
		inside, ok := f.locate(scope.Expand(name))
		if !ok {
			return fmt.Errorf("%q is outside $WORKSPACE, $HOME and $TMPDIR", name)
		}
		err := errors.Join(root.MkdirAll(filepath.Dir(inside), 0o755), root.WriteFile(inside, []byte(scope.Expand(text)), 0o644))
		if err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}

// locate returns a path relative to f.dir, and whether it is in one of the folders.
func (f *Folders) locate(path string) (string, bool) {
	vars := f.Vars()
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(vars["HOME"], rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(vars["WORKSPACE"], path)
	}
	path = filepath.Clean(path)
	for _, folder := range vars {
		if strings.HasPrefix(path, folder+"/") {
			return strings.TrimPrefix(path, f.dir+"/"), true
		}
	}
	return "", false
}

// Template returns the path of a workspace that the config names, in the checkout at root.
func Template(root, name string) (string, error) {
	// Through a Root, neither ".." nor a symlink leads out of the repository.
	folder, err := os.OpenInRoot(root, filepath.Clean(name)+"/.")
	if err != nil {
		return "", fmt.Errorf("workspace %q is not a folder of the repository: %w", name, errors.Unwrap(err))
	}
	defer folder.Close()
	return filepath.EvalSymlinks(filepath.Join(root, name))
}
