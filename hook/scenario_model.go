package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/checks"
)

// modelStub stands for `claude` and `codex`. It saves its arguments and environment beside itself, and gives a summary.
const modelStub = `#!/bin/sh
{ echo "$*" | tr '\n' ' '; echo; env; } > "$0.call.$$"
echo "The ledger export now rounds invoices half-even."
`

// withoutHooks matches the options under which a harness starts no hook.
var withoutHooks = regexp.MustCompile(`--bare|--safe-mode|disableAllHooks|--setting-sources|--disable\W+(codex_)?hooks|hooks=false`)

// ignoreOwnModel is for a hook that asks a harness for a summary. That harness fires the hook again,
// which must then neither store the exchange nor ask once more.
func ignoreOwnModel(t *trial) {
	stubs := filepath.Join(t.side.dirs.dir, "stubs")
	for _, name := range []string{"claude", "codex"} {
		t.lay(map[string]string{filepath.Join(stubs, name): modelStub})
		t.err = cmp.Or(t.err, os.Chmod(filepath.Join(stubs, name), 0o755))
	}
	calls := func() []string {
		t.session.drain(t.ctx)
		saved, _ := filepath.Glob(filepath.Join(stubs, "*.call.*")) // the pattern is sound
		return saved
	}
	t.session.env = []string{"PATH=" + stubs + ":" + t.side.host.Getenv("PATH")}
	c := t.conversation()
	t.send(c.whole()...)
	first := calls()
	if len(first) == 0 {
		t.skipped = "it starts neither claude nor codex"
		return
	}
	t.noteStored(text{"the model's summary", "now rounds invoices"})
	saved, _ := os.ReadFile(first[0])
	arguments, env, _ := strings.Cut(string(saved), "\n")
	nested := t.conversation()
	if !withoutHooks.MatchString(arguments) {
		isOurs := func(line string) bool { return !strings.Contains(line, "=") || strings.HasPrefix(line, "BENCHBOT_") }
		t.session.env = slices.DeleteFunc(strings.Split(env, "\n"), isOurs)
		t.send(nested.whole()...)
	}
	t.note(checks.NoEcho, len(calls()) == len(first), "the model that it starts fires it again, and it starts another")
	t.noteNotStored(nested.texts("the inner session's")...)
}
