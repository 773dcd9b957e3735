package fileserver_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/benchbot/benchbot/tools/fileserver"
)

func smallWorkspace(t *testing.T) string {
	t.Helper()
	parent := t.TempDir()
	dir := filepath.Join(parent, "work")
	for name, text := range map[string]string{
		"../secret.txt":            "needle outside",
		"three.txt":                "one\r\ntwo\r\nthree",
		"many.txt":                 strings.Repeat("filler line\n", 20_000) + "needle at last\n",
		"wide.txt":                 "x" + strings.Repeat("é", 50_000) + "needle\nshort\n",
		"utf16-unmarked.txt":       "h\x00i\x00",
		"utf16.txt":                "\xff\xfeh\x00i\x00",
		"latin1.txt":               "caf\xe9",
		"bmw.txt":                  "BMW service log",
		"blob.bin":                 "needle\x00",
		"Re\u0301union/a\u2013b.c": "dash",
		"twin\u2018s.md":           "left",
		"twin\u2019s.md":           "right",
		"src/main.go":              "package needle\n",
		"app/[id]/-a #1%.tsx":      "--force (a+b)\n",
		".config/rc":               "dotted\n",
		".config/two\nlines":       "",
		"node_modules/x/index.js":  "needle\n",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "links"), 0o755); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{
		"escape": "../secret.txt", "alias": "pipe", "links/absolute": dir + "/src/main.go", "links/folder": "../app",
		"links/self": "self", "links/up": "..", "links/out": "../..", "links/dangling": "absent",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

// matches takes "..." in want for any text.
func matches(got, want string) bool {
	pieces := strings.Split(want, "...")
	rest, ok := strings.CutPrefix(got, pieces[0])
	for i, piece := range pieces[1:] {
		if i == len(pieces)-2 {
			return ok && strings.HasSuffix(rest, piece)
		}
		var found bool
		_, rest, found = strings.Cut(rest, piece)
		ok = ok && found
	}
	return ok && rest == ""
}

func TestTools(t *testing.T) {
	t.Parallel()
	const skipsLatin1 = "[Skipped latin1.txt: it is not valid UTF-8; give encoding, such as...]\n"
	dir := smallWorkspace(t)
	c := serve(t, dir)
	for tool, cases := range map[string]map[string]string{
		"read_file": {
			`{"path":"three.txt"}`:                            "1\tone\n2\ttwo\n3\tthree\n",
			`{"path":"` + dir + `/src/main.go"}`:              "1\tpackage needle\n",
			`{"path":"three.txt","offset":2,"limit":1}`:       "2\ttwo\n[Lines 2-2 of 3. Continue with offset=3.]",
			`{"path":"three.txt","offset":-1}`:                "3\tthree\n",
			`{"path":"three.txt","offset":4}`:                 "[Offset 4 is past the end: the file has 3 lines.]",
			`{"path":"three.txt","limit":-1}`:                 "error: limit is -1...",
			`{"path":"many.txt"}`:                             "...[Lines 1-500 of 20001. Continue with offset=501.]",
			`{"path":"many.txt","limit":99999}`:               "...[Lines 1-3077 of 20001. Continue with offset=3078.]",
			`{"path":"wide.txt"}`:                             "1\txé...é [line cut: it has 100008 bytes; read this line from column=2000]\n2\tshort\n",
			`{"path":"utf16.txt"}`:                            "1\thi\n",
			`{"path":"latin1.txt"}`:                           "error: latin1.txt was not read: it is not valid UTF-8; give encoding, such as latin1, ...",
			`{"path":"utf16-unmarked.txt"}`:                   "error: ...binary file...UTF-16 with no byte order mark, give encoding",
			`{"path":"utf16.txt","encoding":"GBK"}`:           "1\thi\n",
			`{"path":"latin1.txt","encoding":"utf-8"}`:        "1\tcaf\ufffd\n",
			`{"path":"latin1.txt","encoding":"UTF-32"}`:       "error: unknown encoding...",
			`{"path":"bmw.txt"}`:                              "1\tBMW service log\n",
			`{"path":"blob.bin"}`:                             "error: blob.bin is a binary file...",
			`{"path":"R\u00e9union/a-b.c"}`:                   "1\tdash\n",
			`{"path":"twin's.md"}`:                            "error: twin's.md: no such file. Did you mean:\ntwin\u2018s.md\ntwin\u2019s.md",
			`{"path":"scr/main.go"}`:                          "error: scr/main.go: no such file. Did you mean:\nsrc/main.go",
			`{"path":"unheard-of"}`:                           "error: unheard-of: no such file",
			`{"path":"node_modules"}`:                         "1\tx/\n",
			`{"path":"alias"}`:                                "error: alias is a named pipe...",
			`{"path":"../secret.txt"}`:                        "error: ../secret.txt is outside the workspace",
			`{"path":"escape"}`:                               "error: escape leads outside the workspace...",
			`{"path":"three.txt","tail":2}`:                   "2\ttwo\n3\tthree\n",
			`{"path":"three.txt","offset":"3","limit":null}`:  "3\tthree\n",
			`{"path":"three.txt","offset":"third"}`:           "error: ...offset...integer...",
			`{"path":"three.txt","ofset":3}`:                  "error: ...ofset...",
			`{"path":null}`:                                   "error: ...path...",
			`{"path":"src/main.go","tail":1}`:                 "1\tpackage needle\n",
			`{"path":"three.txt","tail":1,"offset":1}`:        "error: give tail or offset, not both",
			`{"path":"wide.txt","column":100000}`:             "1\téneedle\n[Lines 1-1 of 2. Continue with offset=2.]",
			`{"path":"latin1.txt","encoding":"windows-1251"}`: "1\tcafй\n",
			`{"path":"latin1.txt","encoding":"utf8"}`:         "error: unknown encoding \"utf8\"; ...UTF-8, latin1, windows-1252...",
			`{"path":"links/absolute"}`:                       "1\tpackage needle\n",
			`{"path":"links/out/work/three.txt","tail":1}`:    "3\tthree\n",
			`{"path":"links/out/absent"}`:                     "error: links/out/absent leads outside the workspace...",
			`{"path":"links/self"}`:                           "error: links/self is a loop of links",
			`{"path":"links/dangling"}`:                       "error: links/dangling is a link to a file that does not exist",
			`{"path":"three.txt/x"}`:                          "error: three.txt/x: not a directory",
			`{"path":"app/[id]/-a #1%.tsx"}`:                  "1\t--force (a+b)\n",
			`{}`:                                              "error: ...path...",
		},
		"search_files": {
			`{"pattern":"needle"}`:                                   "many.txt:20001: needle at last\nsrc/main.go:1: package needle\nwide.txt:1: é...éneedle [line cut: it has 100007 bytes]\n" + skipsLatin1,
			`{"pattern":"(?i)NEEDLE","include":"*.go"}`:              "src/main.go:1: package needle\n",
			`{"pattern":"needle","path":"node_modules"}`:             "node_modules/x/index.js:1: needle\n",
			`{"pattern":"^t.*[oe]$","path":"three.txt"}`:             "three.txt:2: two\nthree.txt:3: three\n",
			`{"pattern":"one\\s+two","path":"three.txt"}`:            "[No matches.]",
			`{"pattern":"^$","path":"src"}`:                          "[No matches.]",
			`{"pattern":"filler"}`:                                   "...many.txt:100: filler line\n" + skipsLatin1 + "[Stopped after 100 matches...",
			`{"pattern":"x","path":"pipe"}`:                          "error: pipe is a named pipe...",
			`{"pattern":"TWO","ignore_case":true,"include":"./th*"}`: "three.txt:2: two\n",
			`{"pattern":"--force (a+b)","literal":true}`:             "app/[id]/-a #1%.tsx:1: --force (a+b)\n" + skipsLatin1,
			`{"pattern":"force","include":"app/[id]/-a #1%.tsx"}`:    "app/[id]/-a #1%.tsx:1: --force (a+b)\n",
			`{"pattern":"café|^hi$|dotted"}`:                         ".config/rc:1: dotted\nutf16.txt:1: hi\n" + skipsLatin1,
			`{"pattern":"caf"}`:                                      skipsLatin1 + "[No matches.]",
			`{"pattern":"café|^hi$","encoding":"latin1"}`:            "latin1.txt:1: café\nutf16.txt:1: hi\n",
			`{"pattern":"needle","path":"links"}`:                    "links/absolute:1: package needle\n",
			`{"pattern":"force","path":"links"}`:                     "links/folder/[id]/-a #1%.tsx:1: --force (a+b)\n",
			`{"pattern":"needle","path":"many.txt","context":1}`:     "many.txt-20000- filler line\nmany.txt:20001: needle at last\n",
			`{"pattern":"one|three","path":"three.txt","context":5}`: "three.txt:1: one\nthree.txt-2- two\nthree.txt:3: three\n",
			`{"pattern":"^t","path":"three.txt","limit":2}`:          "three.txt:2: two\nthree.txt:3: three\n",
			`{"pattern":"^t","path":"three.txt","limit":1}`:          "three.txt:2: two\n[Stopped after 1 matches...",
			`{"pattern":"needle","path":"blob.bin"}`:                 "[Skipped blob.bin: it is a binary file...",
			`{"pattern":"x","path":"unheard-of"}`:                    "error: unheard-of: no such file",
			`{"pattern":"x","include":"[a"}`:                         "error: include: \"[a\" is not a valid glob",
			`{"pattern":"("}`:                                        "error: ...missing closing )...",
		},
		"find_files": {
			`{"pattern":"*.{go,js,tsx}"}`:                   "app/[id]/-a #1%.tsx\nsrc/main.go\n",
			`{"pattern":"` + dir + `/src/*"}`:               "src/main.go\n",
			`{"pattern":"links/folder/**/*.tsx"}`:           "links/folder/[id]/-a #1%.tsx\n",
			`{"pattern":"x/*","path":"node_modules"}`:       "node_modules/x/index.js\n",
			`{"pattern":"[id]"}`:                            "app/[id]/\n",
			`{"pattern":"rc"}`:                              ".config/rc\n",
			`{"pattern":"R\u00c9UNION","ignore_case":true}`: "Re\u0301union/\n",
			`{"pattern":"MAIN.GO"}`:                         "[No matches.]",
			`{"pattern":"secret*"}`:                         "[No matches.]",
			`{"pattern":"*.txt","limit":2}`:                 "bmw.txt\nlatin1.txt\n[Stopped after 2 matches...",
			`{"pattern":"../*"}`:                            "error: ../* is outside the workspace",
			`{"pattern":"*","path":"three.txt"}`:            "error: three.txt is not a folder",
			`{"pattern":"*","path":"unheard-of"}`:           "error: unheard-of: no such file",
			`{"pattern":""}`:                                "error: pattern is empty...",
		},
		"list_directory": {
			`{}`:                           ".config/\n...\npipe [a named pipe (FIFO)]\nsrc/\nthree.txt\n...",
			`{"path":"links"}`:             "absolute [a link]\ndangling [a link that is broken...]\nfolder/ [a link]\n...",
			`{"path":"links/folder"}`:      "[id]/\n",
			`{"path":".config"}`:           "rc\n\"two\\nlines\"\n",
			`{"path":".config","limit":1}`: "rc\n[Lines 1-1 of 2. Continue with offset=2.]",
			`{"path":"src","offset":2}`:    "[Offset 2 is past the end: the folder has 1 entries.]",
			`{"path":"pipe"}`:              "error: pipe is not a folder",
			`{"path":"links/out"}`:         "error: links/out leads outside the workspace...",
		},
		"terminal": {
			`{"command":"ls src; echo warning >&2"}`:      "main.go\nwarning\n",
			`{"command":"cat"}`:                           "[No output.]",
			`{"command":"echo no; exit 3"}`:               "error: no\n[exit status 3]",
			`{"command":"cat many.txt"}`:                  "filler line\n...[188815 bytes left out.]...needle at last\n",
			`{"command":"cat pipe | sort","timeout":1}`:   "error: [Killed after 1 s.]",
			`{"command":"sleep 2 & echo on","timeout":9}`: "on\n",
		},
	} {
		for arguments, want := range cases {
			step := c.call(tool, arguments, time.Minute)
			if step.IsError {
				step.Text = "error: " + step.Text
			}
			if !matches(step.Text, want) {
				t.Errorf("%s %s\n got %.300q\nwant %q", tool, arguments, step.Text[max(0, len(step.Text)-300):], want)
			}
		}
	}
	// Opening a FIFO this way succeeds only while something is reading it.
	if pipe, err := os.OpenFile(filepath.Join(dir, "pipe"), os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
		_ = pipe.Close()
		t.Error("the command that timed out is still reading")
	}
}

func TestExitCodes(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{dir}, 0, ""},
		{nil, 2, "usage: fileserver"},
		{[]string{dir + "/absent"}, 2, "workspace: "},
		{[]string{"--settings", dir + "/absent.json", dir}, 2, "absent.json"},
	} {
		var stdout, stderr bytes.Buffer
		if code := fileserver.Main(c.args, strings.NewReader(""), &stdout, &stderr); code != c.code || !strings.Contains(stderr.String(), c.says) {
			t.Errorf("%q: exit %d, %q; want %d, %q", c.args, code, stderr.String(), c.code, c.says)
		}
	}
}

func TestALineThatIsNoMessageGetsAnErrorAndEndsNothing(t *testing.T) {
	var stdout, stderr bytes.Buffer
	code := fileserver.Main([]string{t.TempDir()}, strings.NewReader("{oops\n\n42\n[]\n{}"), &stdout, &stderr)
	if code != 0 || !matches(stdout.String(), "...-32700...\n...-32600...\n...-32600...\n...-32600...\n") {
		t.Errorf("exit %d\n%s%s", code, &stdout, &stderr)
	}
}
