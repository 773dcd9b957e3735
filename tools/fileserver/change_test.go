package fileserver_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

// files maps a path to a file's bytes, to "-> TARGET" for a link, or to "/" for an empty folder.
type files map[string]string

func (f files) writeTo(t *testing.T, dir string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		target, isLink := strings.CutPrefix(text, "-> ")
		switch {
		case err != nil:
		case isLink:
			err = os.Symlink(target, path)
		case text == "/":
			err = os.Mkdir(path, 0o755)
		default:
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// readFiles returns all that is in dir's parent, by its path from dir.
func readFiles(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	err := filepath.WalkDir(filepath.Dir(dir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		name, _ := filepath.Rel(dir, path)
		if target, err := os.Readlink(path); err == nil {
			found[name] = "-> " + target
		} else if data, err := os.ReadFile(path); err == nil {
			found[name] = string(data)
		} else if entries, _ := os.ReadDir(path); len(entries) == 0 {
			found[name] = "/"
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func newWorkspace(t *testing.T, contents files) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "work")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	contents.writeTo(t, dir)
	return dir
}

func TestEdit(t *testing.T) {
	t.Parallel()
	type edits = []arguments
	latin1 := arguments{"encoding": "latin1"}
	dir := newWorkspace(t, nil)
	c := serve(t, dir)
	for name, test := range map[string]struct {
		before, old, new string
		more             arguments
		after            string // unchanged when empty
		says             string
	}{
		"diff":                   {before: "a\nb\n", old: "b", new: "c", after: "a\nc\n", says: "Edited f: 1 replacement.\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"},
		"plain text":             {before: "a.*b (", old: ".*b (", new: `$& $1 $$ \1 \n &amp;`, after: `a$& $1 $$ \1 \n &amp;`},
		"spacing":                {before: "\n\ta  \nb\n\n", old: "b", new: " c\t ", after: "\n\ta  \n c\t \n\n"},
		"deletion":               {before: "a\r\nb\r\nc", old: "b\n", new: "", after: "a\r\nc"},
		"CRLF":                   {before: "a\r\nb\r\nc\r\n", old: "a\nb", new: "x\ny\nz", after: "x\r\ny\r\nz\r\nc\r\n"},
		"CRLF, last line":        {before: "a\r\nb", old: "b", new: "b\nc\n", after: "a\r\nb\r\nc\r\n"},
		"CRLF, not doubled":      {before: "a\r\nb\r\n", old: "a", new: "x\r\ny", after: "x\r\ny\r\nb\r\n"},
		"from a line end":        {before: "a\r\nb\r\n", old: "\nb", new: "", after: "a\r\n"},
		"CRLF to LF":             {before: "a\r\nb\r\n", old: "\r\n", new: "\n", more: arguments{"replace_all": true}, after: "a\nb\n"},
		"CRLF asked of LF":       {before: "a\nb\n", old: "a\r\nb", new: "x\r\ny", after: "x\ny\n"},
		"mixed":                  {before: "a\r\nb\nc\r\nd\n", old: "a\nb\nc\nd", new: "a\nB\nnew\nc\nd", after: "a\r\nB\nnew\nc\r\nd\n"},
		"BOM":                    {before: "\ufeffa", old: "a", new: "b", after: "\ufeffb"},
		"UTF-16":                 {before: "\xfe\xff\x00a\x00\r\x00\n", old: "a", new: "é\nb", after: "\xfe\xff\x00\xe9\x00\r\x00\n\x00b\x00\r\x00\n"},
		"Latin-1":                {before: "caf\xe9 cr\xe8me", old: "café", new: "thé", more: latin1, after: "th\xe9 cr\xe8me"},
		"no encoding":            {before: "caf\xe9", old: "caf", new: "th", says: "error: f was not changed: it is not valid UTF-8; give encoding..."},
		"GBK":                    {before: "\xd6\xd0\xce\xc4 a", old: "文", new: "国", more: arguments{"encoding": "GBK"}, after: "\xd6\xd0\xb9\xfa a"},
		"undefined bytes":        {before: "\x81 \x8d \xe9 a", old: "a", new: "b", more: latin1, after: "\x81 \x8d \xe9 b"},
		"a stray byte":           {before: "éé \xff a", old: "a", new: "b", more: latin1, after: "éé \xff b"},
		"a stray byte, as UTF-8": {before: "éé \xff a", old: "a", new: "b", more: arguments{"encoding": "UTF-8"}, says: "error: ...not valid in its encoding..."},
		"all":                    {before: "aaaaa", old: "aa", new: "aaa", more: arguments{"replace_all": true}, after: "aaaaaaa", says: "Edited f: 2 replacements..."},
		"a list": {before: "a b b", after: "d e e", more: arguments{"edits": edits{
			{"old_text": "a", "new_text": "c"}, {"old_text": "c", "new_text": "d"}, {"old_text": "b", "new_text": "e", "replace_all": true}}}},
		"a list that fails": {before: "a b", says: "error: f was not changed: edit 2 of 2: old_text was not found", more: arguments{"edits": edits{
			{"old_text": "a", "new_text": "c"}, {"old_text": "z", "new_text": "d"}}}},
		"both forms":     {before: "a b", old: "a", new: "c", more: arguments{"edits": edits{{"old_text": "b", "new_text": "d"}}}, says: "error: ...not both"},
		"dry run":        {before: "a\n", old: "a", new: "b", more: arguments{"dry_run": true}, says: "Dry run: ...-a\n+b\n"},
		"ambiguous":      {before: "a\nb\r\na\nb\n", old: "a\nb", new: "c", says: "error: ...occurs 2 times, first on lines 1 and 3..."},
		"overlapping":    {before: "aaa", old: "aa", new: "b", says: "error: ...occurs 2 times..."},
		"other spacing":  {before: "x\n\tsay(“hi”)\n", old: `  say("hi")`, new: "b", says: "error: ...not found. Line 2 is like..."},
		"empty old text": {before: "a", new: "b", says: "error: ...old_text is empty..."},
		"no change":      {before: "a", old: "a", new: "a", says: "error: ...are the same"},
		"does not fit":   {before: "caf\xe9", old: "caf", new: "茶", more: latin1, says: "error: ...latin1, cannot hold the new text"},
		"damaged UTF-16": {before: "\xff\xfea\x00\x00\xd8", old: "a", new: "b", says: "error: ...not valid in its encoding..."},
		"binary":         {before: "a\x00\x00\x01", old: "a", new: "b", says: "error: f is a binary file..."},
		"repeated lines": {before: "a\n" + strings.Repeat("z\n", 9) + "a\n", old: "a", new: "b", more: arguments{"replace_all": true},
			after: "b\n" + strings.Repeat("z\n", 9) + "b\n", says: "...@@\n-a\n+b\n z\n z\n z\n@@ -8,4 +8,4 @@\n z\n z\n z\n-a\n+b\n"},
		"a long diff": {before: strings.Repeat("a\n", 5000), old: "a", new: "b", more: arguments{"replace_all": true}, after: strings.Repeat("b\n", 5000), says: "...more lines of the diff are left out.]"},
	} {
		files{"f": test.before}.writeTo(t, dir)
		given := arguments{"path": "f", "old_text": test.old, "new_text": test.new}
		maps.Copy(given, test.more)
		if test.says == "" {
			test.says = "Edited f: ..."
		}
		if got := c.do("edit_file", given); !matches(got, test.says) {
			t.Errorf("%s: got %.300q, want %q", name, got, test.says)
		}
		if test.after == "" {
			test.after = test.before
		}
		if diff := cmp.Diff(files{"f": test.after}, readFiles(t, dir)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAnEditOfACRLFFileIsThatOfTheLFFile(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, nil)
	c := serve(t, dir)
	withCRLF := strings.NewReplacer("\n", "\r\n").Replace
	lines := func(least int) *rapid.Generator[string] {
		return rapid.StringOfN(rapid.RuneFrom([]rune("ab\n")), least, 6, -1)
	}
	rapid.Check(t, func(r *rapid.T) {
		old, changed := lines(1).Draw(r, "old"), lines(0).Draw(r, "new")
		text := lines(0).Draw(r, "start") + old + lines(0).Draw(r, "end") + "\n"
		files{"f": withCRLF(text)}.writeTo(t, dir)
		c.do("edit_file", arguments{"path": "f", "old_text": old, "new_text": changed, "replace_all": true})
		if got, want := readFiles(t, dir)["f"], withCRLF(strings.ReplaceAll(text, old, changed)); got != want {
			r.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestWithoutKeepLineEndsAnEditConvertsTheWholeFile(t *testing.T) {
	dir := newWorkspace(t, files{"f": "a\r\nb\r\n"})
	serve(t, dir, "keep_line_ends").do("edit_file", arguments{"path": "f", "old_text": "a", "new_text": "c"})
	if got := readFiles(t, dir)["f"]; got != "c\nb\n" {
		t.Errorf("got %q", got)
	}
}

func TestWriteAndMove(t *testing.T) {
	t.Parallel()
	const gone = "(gone)"
	start := files{"a": "A", "b": "B", "dir/c": "C", "link": "-> a", "dangling": "-> new", "self": "-> self",
		"Re\u0301union/e\u0301": "NFD", "../secret": "S", "out": "-> ..", "escape": "-> ../made"}
	write := func(path string) arguments { return arguments{"path": path, "content": "é\r\nx"} }
	move := func(from, to string) arguments { return arguments{"source": from, "destination": to} }
	overwrite := func(from, to string) arguments {
		return arguments{"source": from, "destination": to, "overwrite": true}
	}
	for _, test := range []struct {
		tool    string
		given   arguments
		changes files
		says    string
	}{
		{tool: "write_file", given: write("x/[y]/-z"), changes: files{"x/[y]/-z": "é\r\nx"}, says: "Created x/[y]/-z (5 bytes)."},
		{tool: "write_file", given: arguments{"path": "a", "content": ""}, changes: files{"a": ""}, says: "Replaced a (0 bytes)."},
		{tool: "write_file", given: write("link"), changes: files{"a": "é\r\nx"}, says: "Replaced link..."},
		{tool: "write_file", given: write("dangling"), changes: files{"new": "é\r\nx"}, says: "Created dangling..."},
		{tool: "write_file", given: write("R\u00e9union/\u00e9"), changes: files{"Re\u0301union/e\u0301": "é\r\nx"}, says: "Replaced..."},
		{tool: "write_file", given: write("R\u00e9union/n"), changes: files{"Re\u0301union/n": "é\r\nx"}, says: "Created..."},
		{tool: "write_file", given: write("dir"), says: "error: dir is a folder, not a file"},
		{tool: "write_file", given: write("x/"), says: "error: x/ names a folder..."},
		{tool: "write_file", given: write("a/x"), says: "error: a/x: not a directory"},
		{tool: "write_file", given: write("self"), says: "error: self is a loop of links"},
		{tool: "write_file", given: write("../made"), says: "error: ...outside the workspace"},
		{tool: "write_file", given: write("out/secret"), says: "error: ...outside the workspace..."},
		{tool: "write_file", given: write("escape"), says: "error: ...outside the workspace..."},
		{tool: "write_file", given: arguments{"path": "a"}, says: "error: ...content..."},
		{tool: "edit_file", given: arguments{"path": "link", "old_text": "A", "new_text": "Z"}, changes: files{"a": "Z"}, says: "Edited link..."},
		{tool: "edit_file", given: arguments{"path": "a", "old_text": "A"}, says: "error: give old_text and new_text..."},
		{tool: "edit_file", given: arguments{"path": "unheard-of", "old_text": "A", "new_text": "Z"}, says: "error: unheard-of: no such file"},
		{tool: "edit_file", given: arguments{"path": "out/secret", "old_text": "S", "new_text": "Z"}, says: "error: ...outside the workspace..."},
		{tool: "move_file", given: move("b", "x/y"), changes: files{"b": gone, "x/y": "B"}, says: "Moved b to x/y."},
		{tool: "move_file", given: move("dir", "dir2"), changes: files{"dir/c": gone, "dir2/c": "C"}, says: "Moved..."},
		{tool: "move_file", given: move("dangling", "l"), changes: files{"dangling": gone, "l": "-> new"}, says: "Moved..."},
		{tool: "move_file", given: overwrite("b", "a"), changes: files{"b": gone, "a": "B"}, says: "Moved..."},
		{tool: "move_file", given: move("b", "a"), says: "error: a already exists..."},
		{tool: "move_file", given: move("b", "dangling"), says: "error: dangling already exists..."},
		{tool: "move_file", given: overwrite("link", "a"), says: "error: link and a are the same file"},
		{tool: "move_file", given: overwrite("a", "a"), says: "error: ...itself"},
		{tool: "move_file", given: overwrite("b", "dir"), says: "error: dir is a folder..."},
		{tool: "move_file", given: move("b", "x/"), says: "error: x/ names a folder..."},
		{tool: "move_file", given: move("dir", "dir/x/y"), says: "error: ...into itself"},
		{tool: "move_file", given: move("unheard-of", "x/y"), says: "error: unheard-of: no such file"},
		{tool: "move_file", given: move(".", "x"), says: "error: the workspace itself..."},
		{tool: "move_file", given: move("b", "out/b"), says: "error: ...outside the workspace..."},
		{tool: "move_file", given: move("out/secret", "x"), says: "error: ...outside the workspace..."},
	} {
		dir := newWorkspace(t, start)
		if got := serve(t, dir).do(test.tool, test.given); !matches(got, test.says) {
			t.Errorf("%s %q: got %q, want %q", test.tool, test.given, got, test.says)
		}
		want := maps.Clone(start)
		maps.Copy(want, test.changes)
		maps.DeleteFunc(want, func(_, text string) bool { return text == gone })
		if diff := cmp.Diff(want, readFiles(t, dir)); diff != "" {
			t.Errorf("%s %q: %s", test.tool, test.given, diff)
		}
	}
}

func TestChangesKeepModesAndHardLinks(t *testing.T) {
	for tool, given := range map[string]arguments{
		"edit_file":  {"old_text": "old", "new_text": "new"},
		"write_file": {"content": "new"},
	} {
		dir := newWorkspace(t, files{"script": "old", "private": "old", "read-only": "old", "linked": "old"})
		if err := os.Link(dir+"/linked", dir+"/twin"); err != nil {
			t.Fatal(err)
		}
		c := serve(t, dir)
		for name, mode := range map[string]fs.FileMode{"script": 0o775, "private": 0o600, "read-only": 0o444, "linked": 0o640} {
			if err := os.Chmod(filepath.Join(dir, name), mode); err != nil {
				t.Fatal(err)
			}
			given["path"] = name
			if got := c.do(tool, given); (got == "error: read-only is read-only") != (name == "read-only") {
				t.Errorf("%s on %s: %s", tool, name, got)
			}
			if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode() != mode {
				t.Errorf("%s on %s: %v, %v; want mode %v", tool, name, info, err, mode)
			}
		}
		want := files{"script": "new", "private": "new", "read-only": "old", "linked": "new", "twin": "new"}
		if diff := cmp.Diff(want, readFiles(t, dir)); diff != "" {
			t.Errorf("%s: %s", tool, diff)
		}

		if err := syscall.Mkfifo(dir+"/pipe", 0o644); err != nil {
			t.Fatal(err)
		}
		given["path"] = "pipe"
		if got := c.do(tool, given); !matches(got, "error: pipe is a named pipe...") {
			t.Errorf("%s on a FIFO: %s", tool, got)
		}
	}
}

func TestEditsInParallelAllLandAndNoReadSeesHalfAFile(t *testing.T) {
	t.Parallel()
	const count = 30
	var before, after strings.Builder
	for i := range count {
		fmt.Fprintf(&before, "old %d.\n", i)
		fmt.Fprintf(&after, "new %d.\n", i)
	}
	dir := newWorkspace(t, files{"f": before.String()})
	c := serve(t, dir)
	var calls sync.WaitGroup
	for i := range count {
		calls.Go(func() {
			c.do("edit_file", arguments{"path": "f", "old_text": fmt.Sprintf("old %d.", i), "new_text": fmt.Sprintf("new %d.", i)})
			if got := c.do("read_file", arguments{"path": "f"}); strings.Count(got, "\n") != count {
				t.Errorf("a read gave %q", got)
			}
		})
	}
	calls.Wait()
	if diff := cmp.Diff(files{"f": after.String()}, readFiles(t, dir)); diff != "" {
		t.Error(diff)
	}
}
