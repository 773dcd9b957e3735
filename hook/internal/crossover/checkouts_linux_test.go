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

// timedPair stands for a pair of trials that open these files.
func timedPair(t *testing.T, watched *crossover.Checkouts, crossed bool, paths ...string) {
	t.Helper()
	check(t, watched.BeforePair(crossed))
	for _, path := range paths {
		read(path)
	}
	watched.AfterPair()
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
		check(t, os.Chtimes(filepath.Dir(side.path), side.modified, side.modified))
	}
	first, watched := must(os.Stat(sides[0].path)), watch(t, base, head)
	holders := ""
	for rep := 1; rep <= 8; rep++ {
		timedPair(t, watched, crossover.Turn{Rep: rep, Reps: 8}.Crossed(), sides[0].path, sides[1].path)
		for i, side := range sides {
			info := must(os.Stat(side.path))
			if read(side.path) != side.content || info.Mode() != side.mode || !info.ModTime().Equal(side.modified) {
				t.Fatalf("in repetition %d, %s has changed", rep, side.path)
			}
			if !must(os.Stat(filepath.Dir(side.path))).ModTime().Equal(side.modified) {
				t.Fatalf("in repetition %d, the folder of %s looks changed", rep, side.path)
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

func TestOnlyLargeFilesThatBothSidesOpenWhileTimedAreExchanged(t *testing.T) {
	base, head := checkouts(t)
	both := []string{base, head}
	files := []struct {
		name, content  string
		untimed, timed []string // the sides that open it
		exchanged      bool
	}{
		{name: "dist/bundle.js", content: large, untimed: both, timed: both, exchanged: true},
		{name: "target/build-script", content: large},
		{name: "hook.sh", content: "#!/bin/sh\n", timed: both},
		{name: "cached-by-both", content: large, untimed: both},
		{name: "cached-by-head", content: large, untimed: both, timed: []string{base}},
		{name: "cached-by-base", content: large, untimed: both, timed: []string{head}},
	}
	for _, file := range files {
		put(t, filepath.Join(base, file.name), file.content, 0o644)
		put(t, filepath.Join(head, file.name), file.content, 0o644)
	}
	watched := watch(t, base, head)
	before := map[string]os.FileInfo{}
	var timed []string
	for _, file := range files {
		before[file.name] = must(os.Stat(filepath.Join(base, file.name)))
		for _, side := range file.untimed {
			read(filepath.Join(side, file.name))
		}
		for _, side := range file.timed {
			timed = append(timed, filepath.Join(side, file.name))
		}
	}
	timedPair(t, watched, false, timed...)
	timedPair(t, watched, true)
	for _, file := range files {
		if exchanged := isAt(before[file.name], filepath.Join(head, file.name)); exchanged != file.exchanged {
			t.Errorf("%s: exchanged is %t", file.name, exchanged)
		}
	}
}

func TestFileThatTheHookReplacesIsExchangedOnlyAtATurn(t *testing.T) {
	base, head := checkouts(t)
	for _, path := range []string{base + "/index", base + "/index.new", head + "/index"} {
		put(t, path, large, 0o644)
	}
	watched := watch(t, base, head)
	timedPair(t, watched, false, base+"/index", head+"/index")
	check(t, os.Rename(base+"/index.new", base+"/index"))
	replacement := must(os.Stat(base + "/index"))
	for _, turn := range []struct {
		crossed bool
		holder  string
	}{{false, base}, {true, head}, {true, head}, {false, base}} {
		if timedPair(t, watched, turn.crossed); !isAt(replacement, turn.holder+"/index") {
			t.Fatalf("with crossed %t, the file is not in %s", turn.crossed, turn.holder)
		}
	}
}

func TestFolderThatBecomesALinkIsLeftAlone(t *testing.T) {
	base, head := checkouts(t)
	outside := filepath.Dir(base) + "/outside"
	for _, folder := range []string{base + "/lib", head + "/lib", outside} {
		put(t, folder+"/data", large, 0o644)
	}
	before, watched := must(os.Stat(outside+"/data")), watch(t, base, head)
	timedPair(t, watched, false, base+"/lib/data", head+"/lib/data")
	check(t, os.RemoveAll(head+"/lib"))
	check(t, os.Symlink(outside, head+"/lib"))
	if timedPair(t, watched, true); !isAt(before, outside+"/data") {
		t.Error("a file outside the checkouts was exchanged")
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
	timedPair(t, watched, false, base+"/hard-link", head+"/hard-link", base+"/bin/behind-a-link", head+"/bin/behind-a-link")

	timedPair(t, watched, true)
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
	check(t, watched.BeforePair(false))
	check(t, running.Start())
	check(t, exec.Command(head+"/sh", "-c", "true").Run())
	watched.AfterPair()

	timedPair(t, watched, true)
	if !isAt(first, base+"/sh") {
		t.Error("it was exchanged while it ran")
	}
	must(input.Write([]byte("\n")))
	check(t, running.Wait())
	timedPair(t, watched, true)
	if !isAt(first, head+"/sh") {
		t.Error("it was not exchanged after it had run")
	}
	check(t, exec.Command(base+"/sh", "-c", "true").Run())
}
