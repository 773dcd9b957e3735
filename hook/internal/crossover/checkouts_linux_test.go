package crossover_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/hook/internal/crossover"
)

var large = strings.Repeat("x", crossover.MinSize)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), mode))
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func checkouts(t *testing.T) (base, head string) {
	root := must(filepath.EvalSymlinks(t.TempDir()))
	return root + "/base", root + "/head"
}

func watch(t *testing.T, base, head string) *crossover.Checkouts {
	watched := crossover.Watch(base, head)
	t.Cleanup(func() { check(t, watched.Close()) })
	return watched
}

func isAt(file os.FileInfo, path string) bool { return os.SameFile(file, must(os.Stat(path))) }

func TestEachSideHasEachFileEquallyOftenAndKeepsItsOwnContent(t *testing.T) {
	base, head := checkouts(t)
	same := strings.Repeat("same", 100_000)
	sides := []struct {
		path, content string
		mode          os.FileMode
		modified      time.Time
	}{
		{path: base + "/bin/hook", content: same + "short", mode: 0o555, modified: time.Unix(1e9, 0)},
		{path: head + "/bin/hook", content: same + strings.Repeat("long", 200_001), mode: 0o700, modified: time.Unix(15e8, 0)},
	}
	for _, side := range sides {
		put(t, side.path, side.content, side.mode)
		check(t, os.Chtimes(side.path, side.modified, side.modified))
	}
	first, watched := must(os.Stat(sides[0].path)), watch(t, base, head)
	holders := ""
	for rep := 1; rep <= 8; rep++ {
		check(t, watched.Arrange(crossover.Turn{Rep: rep, Reps: 8}.Crossed()))
		for i, side := range sides {
			info := must(os.Stat(side.path))
			if read(side.path) != side.content || info.Mode() != side.mode || !info.ModTime().Equal(side.modified) {
				t.Fatalf("in repetition %d, %s has changed", rep, side.path)
			}
			if os.SameFile(first, info) {
				holders += "AB"[i : i+1]
			}
		}
	}
	if holders != "ABBAABBA" || len(must(os.ReadDir(base+"/bin"))) != 1 {
		t.Errorf("base's first file was held by %s; bin has %v", holders, must(os.ReadDir(base+"/bin")))
	}
}

func TestOnlyLargeFilesThatAreUsedAreExchanged(t *testing.T) {
	base, head := checkouts(t)
	files := []struct {
		name, content   string
		mode            os.FileMode
		used, exchanged bool
	}{
		{name: "dist/bundle.js", content: large, mode: 0o644, used: true, exchanged: true},
		{name: "target/build-script", content: large, mode: 0o755},
		{name: "hook.sh", content: "#!/bin/sh\n", mode: 0o755, used: true},
	}
	for _, file := range files {
		put(t, filepath.Join(base, file.name), file.content, file.mode)
		put(t, filepath.Join(head, file.name), file.content, file.mode)
	}
	watched := watch(t, base, head)
	before := map[string]os.FileInfo{}
	for _, file := range files {
		before[file.name] = must(os.Stat(filepath.Join(base, file.name)))
		if file.used {
			read(filepath.Join(base, file.name))
		}
	}
	check(t, watched.Arrange(true))
	for _, file := range files {
		if exchanged := isAt(before[file.name], filepath.Join(head, file.name)); exchanged != file.exchanged {
			t.Errorf("%s: exchanged is %t", file.name, exchanged)
		}
	}
}

func TestNothingOutsideTheCheckoutsIsWritten(t *testing.T) {
	base, head := checkouts(t)
	cache, cached := filepath.Dir(base)+"/cache", large+"cached"
	for _, name := range []string{"hard-link", "bin/behind-a-link"} {
		put(t, filepath.Join(base, name), large+"base", 0o755)
		put(t, filepath.Join(cache, name), cached, 0o755)
	}
	check(t, os.Mkdir(head, 0o755))
	check(t, os.Link(cache+"/hard-link", head+"/hard-link"))
	check(t, os.Symlink(cache+"/bin", head+"/bin"))
	linked, behind := must(os.Stat(base+"/hard-link")), must(os.Stat(cache+"/bin/behind-a-link"))
	watched := watch(t, base, head)
	read(base + "/hard-link")
	read(base + "/bin/behind-a-link")

	check(t, watched.Arrange(true))
	if read(cache+"/hard-link") != cached || !isAt(behind, cache+"/bin/behind-a-link") {
		t.Error("the cache has changed")
	}
	if !isAt(linked, head+"/hard-link") || read(head+"/hard-link") != cached {
		t.Error("a copy of the hard link was not exchanged")
	}
}

func TestProgramIsExchangedOnceItHasRunButNotWhileItRuns(t *testing.T) {
	base, head := checkouts(t)
	shell := read("/bin/sh") + large
	put(t, base+"/sh", shell, 0o755)
	put(t, head+"/sh", shell+"more", 0o755)
	first, watched := must(os.Stat(base+"/sh")), watch(t, base, head)
	running := exec.Command(base+"/sh", "-c", "read -r line")
	input := must(running.StdinPipe())
	check(t, running.Start())

	check(t, watched.Arrange(true))
	if !isAt(first, base+"/sh") {
		t.Error("it was exchanged while it ran")
	}
	must(input.Write([]byte("\n")))
	check(t, running.Wait())
	check(t, watched.Arrange(true))
	if !isAt(first, head+"/sh") {
		t.Error("it was not exchanged after it had run")
	}
	check(t, exec.Command(base+"/sh", "-c", "true").Run())
}
