package scenario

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
func ignoreOwnModel(p *player) {
	stubs := filepath.Join(p.side.Folders.Dir, "stubs")
	for _, name := range []string{"claude", "codex"} {
		p.lay(map[string]string{filepath.Join(stubs, name): modelStub})
		p.err = cmp.Or(p.err, os.Chmod(filepath.Join(stubs, name), 0o755))
	}
	calls := func() []string {
		p.session.Drain(p.ctx)
		saved, _ := filepath.Glob(filepath.Join(stubs, "*.call.*")) // the pattern is sound
		return saved
	}
	p.session.Env = []string{"PATH=" + stubs + ":" + p.side.Scope(p.Harness)["PATH"]}
	c := p.conversation()
	p.send(c.whole()...)
	first := calls()
	if len(first) == 0 {
		p.Skip("it starts neither claude nor codex")
		return
	}
	p.noteStored(text{"the model's summary", "now rounds invoices"})
	saved, _ := os.ReadFile(first[0])
	arguments, env, _ := strings.Cut(string(saved), "\n")
	nested := p.conversation()
	if !withoutHooks.MatchString(arguments) {
		isOurs := func(line string) bool { return !strings.Contains(line, "=") || strings.HasPrefix(line, "BENCHBOT_") }
		p.session.Env = slices.DeleteFunc(strings.Split(env, "\n"), isOurs)
		p.send(nested.whole()...)
	}
	p.note(checks.NoEcho, len(calls()) == len(first), "the model that it starts fires it again, and it starts another")
	p.noteNotStored(nested.texts("the inner session's")...)
}
