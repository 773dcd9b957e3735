package workspace_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// scratch returns a folder that holds "template", and "outside" for links to point at.
func scratch(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Cleanup(func() { _ = workspace.Remove(dir) })
	shell(t, dir, `mkdir -p outside template/src/deep template/locked; echo precious >outside/a.txt
		cd template; echo one >a.txt; echo two >src/b.txt; echo three >src/deep/c.txt; echo four >locked/d.txt
		mkfifo src/pipe; ln -s a.txt link; chmod 755 src/b.txt; chmod 555 locked
		find . ../outside -exec touch -h -t 202603142130 {} +`)
	return dir
}

func describe(t *testing.T, dir string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(path)
		}
		target, _ := os.Readlink(path)
		tree[strings.TrimPrefix(path, dir)] = fmt.Sprint(info.Mode(), info.ModTime().UTC(), string(data), target)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func reset(t *testing.T, w *workspace.Workspace, template string) {
	t.Helper()
	if err := w.Reset(template); err != nil {
		t.Fatal(err)
	}
}

// Each is a script that a subject runs in its folder.
var subjectActs = map[string]string{
	"nothing":                   `true`,
	"edit":                      `echo ONE >a.txt; echo more >>src/deep/c.txt; echo FOUR >locked/d.txt`,
	"edit and backdate":         `sleep 0.02; echo ONE >a.txt; touch -t 202603142130 a.txt`,
	"delete":                    `rm -rf a.txt src/pipe src/deep link`,
	"add":                       `mkdir -p new/er; touch new/er/x src/deep/y; mkfifo z`,
	"lock":                      `mkdir -p new/er; touch new/er/x; chmod 0 new/er new a.txt src/deep src .`,
	"rename":                    `mv a.txt x; mv src/b.txt a.txt; mv x src/b.txt`,
	"file for folder":           `rm -r src a.txt; touch src; mkdir a.txt`,
	"file for FIFO":             `rm -f src/pipe; touch src/pipe`,
	"links to the outside":      `rm -r src a.txt; ln -s ../outside src; ln -s ../outside/a.txt a.txt; ln -s ../outside new`,
	"hard link":                 `rm src/b.txt; cp ../outside/a.txt ../twin; ln ../twin src/b.txt`,
	"link for the root":         `cd ..; mv work moved; ln -s outside work`,
	"no root":                   `cd ..; chmod -R u+w work; rm -r work`,
	"write through a hard link": `ln src/b.txt ../twin; echo changed >src/b.txt`,
	"other link":                `ln -sf src/b.txt link`,
	"shorten and lengthen":      `: >a.txt; seq 9000 >>src/b.txt`,
}

func TestResetUndoesWhatASubjectDid(t *testing.T) {
	for name, script := range subjectActs {
		t.Run(name, func(t *testing.T) {
			dir := scratch(t)
			template, work, outside := filepath.Join(dir, "template"), filepath.Join(dir, "work"), filepath.Join(dir, "outside")
			want, wantOutside := describe(t, template), describe(t, outside)
			w := workspace.New(work)
			reset(t, w, template)
			shell(t, work, script)
			reset(t, w, template)
			if diff := cmp.Diff(want, describe(t, work)) + cmp.Diff(want, describe(t, template)) +
				cmp.Diff(wantOutside, describe(t, outside)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestResetCopiesOnlyWhatChanged(t *testing.T) {
	dir := scratch(t)
	template := filepath.Join(dir, "template")
	w := workspace.New(filepath.Join(dir, "work"))
	reset(t, w, template)
	// Copying b.txt again would now fail.
	shell(t, dir, `rm template/src/b.txt; echo changed >work/src/deep/c.txt; touch work/src/new`)
	reset(t, w, template)
	shell(t, dir, `grep -q two work/src/b.txt; grep -q three work/src/deep/c.txt`)
}

func TestResetSwitchesTemplates(t *testing.T) {
	dir := scratch(t)
	work := filepath.Join(dir, "work")
	w := workspace.New(work)
	for _, name := range []string{"template", "outside", "template"} {
		reset(t, w, filepath.Join(dir, name))
		if diff := cmp.Diff(describe(t, filepath.Join(dir, name)), describe(t, work)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	reset(t, w, "")
	if tree := describe(t, work); len(tree) != 1 {
		t.Errorf("the empty template left %v", tree)
	}
}

func TestBadTemplatesAreNamed(t *testing.T) {
	dir := scratch(t)
	for _, name := range []string{"absent", "template/a.txt", "template/link"} {
		err := workspace.New(filepath.Join(dir, "work")).Reset(filepath.Join(dir, name))
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
