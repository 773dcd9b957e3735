package timing

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/benchbot/benchbot/internal/subject"
)

func TestOnlyACompiledProgramOfTheSidesOwnBringsABias(t *testing.T) {
	const program = "\x7fELF and the rest"
	for _, c := range []struct {
		path, text string
		want       float64
	}{
		{path: "target/release/hook", text: program, want: compiledBias},
		{path: "node_modules/bundler/bin", text: program},
		{path: "hook.sh", text: "#!/bin/sh\n"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, c.path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(c.text), 0o755); err != nil {
			t.Fatal(err)
		}
		if got := timeBias(subject.Checkout{Dir: dir}); got != c.want {
			t.Errorf("with %s the bias is %g, want %g", c.path, got, c.want)
		}
	}
}
