package bench_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const module = "github.com/benchbot/benchbot"

func TestAnotherModuleCanMeasureJudgeAndRender(t *testing.T) {
	root, dir, temp := testbot.Root(t), t.TempDir(), t.TempDir()
	program, err := txtar.ParseFile("testdata/outside.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// With our own requirements and sums, the build needs nothing that is not in the module cache.
	requirements := strings.Replace(readFile(t, filepath.Join(root, "go.mod")), module, "example.com/outside", 1)
	requirements += "\nrequire " + module + " v0.0.0\nreplace " + module + " => " + root + "\n"
	program.Files = append(program.Files,
		txtar.File{Name: "go.mod", Data: []byte(requirements)},
		txtar.File{Name: "go.sum", Data: []byte(readFile(t, filepath.Join(root, "go.sum")))})
	if err := txtar.Write(program, dir); err != nil {
		t.Fatal(err)
	}

	command := exec.Command("go", "run", ".", filepath.Join(root, "internal/archive/testdata/format1/comparison"))
	command.Dir = dir
	path := filepath.Dir(testbot.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	command.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off", "PATH="+path, "TMPDIR="+temp)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, want := range []string{
		`^no_change: `,
		`\nregressed: 1 thing got worse\. .*gauge now fails.*\n`,
		`#### Words \(base → head\)`, `\| all words +\| british +\| right +\| 100% +\| 50% `, `<h2>Words \(base → head\)</h2>`,
		`\n(regressed|mixed): .* got worse.*empty file now fails \(empty_config\)\n`,
		`\n(regressed|mixed): .* got worse.*\(claude/failure\)\n`,
		`\nsaved: regressed judged again: regressed\n`,
	} {
		if !regexp.MustCompile(want).Match(output) {
			t.Errorf("no match for %s in:\n%s", want, output)
		}
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("the closed suites left %v", left)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
