package harness

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Install adds to a project's folder, and to the home, what the harness's user would have. A project's hooks then
// find their scripts from that folder. The settings folder is copied, since such hooks often keep their store there.
func (h *Hook) Install(project string) error {
	p := h.plugin
	if p == nil {
		return nil
	}
	err := os.MkdirAll(pluginData(h.Folders.Session.Home), 0o755)
	if p.settings == "" || err != nil {
		return err
	}
	// Cases put worktrees in .claude, whichever harness the hooks are for.
	ownFolders := []string{p.settings}
	if isFolder(filepath.Join(p.root, ".claude")) {
		ownFolders = append(ownFolders, ".claude")
	}
	for _, name := range ownFolders {
		if err := makeOwnFolder(filepath.Join(project, name)); err != nil {
			return err
		}
	}
	if err := os.CopyFS(filepath.Join(project, p.settings), os.DirFS(filepath.Join(p.root, p.settings))); err != nil {
		return err
	}
	return linkMissing(p.root, project)
}

// makeOwnFolder makes a folder in place of any link, so that what is written there cannot reach the checkout.
func makeOwnFolder(path string) error {
	if _, err := os.Readlink(path); err == nil {
		return errors.Join(os.Remove(path), os.Mkdir(path, 0o755))
	}
	return os.MkdirAll(path, 0o755)
}

// Uninstall removes from a project what Install put there, and leaves what the hooks have added.
func (h *Hook) Uninstall(project string) error {
	p := h.plugin
	if p == nil || p.settings == "" {
		return nil
	}
	return filepath.WalkDir(project, func(path string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrPermission) {
			return nil // a folder that the hook has closed, and that Install did not make
		}
		if err != nil || entry.IsDir() {
			return err
		}
		source := p.root + strings.TrimPrefix(path, project)
		target, _ := os.Readlink(path)
		_, missing := os.Lstat(source)
		if target == source || missing == nil && strings.HasPrefix(path, filepath.Join(project, p.settings)+"/") {
			return os.Remove(path)
		}
		return nil
	})
}

// linkMissing links each name that the folder lacks. It enters no link, which may lead into the checkout.
func linkMissing(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		source, link := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		existing, statErr := os.Lstat(link)
		if errors.Is(statErr, fs.ErrNotExist) && entry.Name() != ".git" {
			err = errors.Join(err, os.Symlink(source, link))
		} else if statErr == nil && existing.IsDir() && isFolder(source) {
			err = errors.Join(err, linkMissing(source, link))
		}
	}
	return err
}
