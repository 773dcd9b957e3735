package hook_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

// filing is a hook that stores a line for each call. It runs "rule.sh" first, which may change $failed or save.
const filing = `#!/bin/sh
read -r event
case $event in *'"SessionStart"'*) echo started >> "$HOME/calls.log" ;; esac
case $event in *mark*) ;; *) exit ;; esac
text=mark${event##*mark}; text=${text%%\"*}
failed=false
case $event in *'"PostToolUseFailure"'*) failed=true ;; esac
guess() { case $text in *[Ee]rror*) failed=true ;; esac; }
save() { echo "{\"text\": \"$text\", \"failed\": $failed$more}"; }
. "${0%/*}/rule.sh"
save >> "$HOME/calls.log"
`

func TestCallsAreFiledByOutcomeAndEventsNeedNoOptionalField(t *testing.T) {
	t.Parallel()
	const (
		asSign     = `save() { $failed && echo "- ✗ $text" || echo "- $text"; }; `
		asNumber   = `save() { $failed && n=0 || n=1; echo "{\"text\": \"$text\", \"meta\": {\"ok\": $n}}"; }; `
		onlyFailed = `save() { ! $failed || echo "$text"; }; `
		onlyWorked = `! $failed || exit 0; `
		withError  = `case $event in *'"Exit code'*) text='Exit code 1\\n'$text ;; esac; `
		unmarked   = "a failed command is stored like one that worked"
		misfiled   = "a command that works and mentions an error is filed as failed"
	)
	sides := files{"hook.sh": filing, "rule.sh": ""}
	f := preparedFor(t, shellConfig+"\n  db: $HOME/calls.log", sides, sides, 5, "session/outcomes")
	for _, test := range []struct{ base, head, in, want string }{
		{head: "guess", want: misfiled},
		{base: asSign, head: asSign + "guess", want: misfiled},
		{base: asNumber, head: asNumber + "guess", want: misfiled},
		{base: onlyFailed, head: onlyFailed + "guess", want: misfiled},
		{base: onlyWorked, head: onlyWorked + "guess", want: misfiled},
		{head: `case $event in *'"stderr":"m'*) failed=true; esac`, want: "writes to stderr is filed as failed"},
		{head: `$failed && failed=false && guess`, want: "is filed as having worked"},
		{head: "failed=false", want: unmarked},
		{head: "failed=true", want: unmarked},
		{base: asSign, head: asSign + "failed=false", want: unmarked},
		{base: withError, head: withError + "failed=false", want: unmarked},
		{base: "failed=false"},
		{head: `save() { $failed && echo "$text" || echo "✓ $text"; }`},
		{head: `save() { $failed && echo "bad $text" || echo "good $text"; }`},
		{base: "guess"},
		{base: onlyFailed + "guess", head: onlyFailed},
		{head: asSign},
		{head: `more=", \"size\": ${#text}, \"words\": [\"$(echo "${text#* }" | sed 's/ /", "/g')\"]"`},
		{head: `case $text in *Error*) more=', "importance": "high"' ;; *) more=', "importance": "low"' ;; esac`},
		{head: `case $event in *'"cwd"'*) ;; *) exit ;; esac`, in: "session/no-cwd", want: "with no cwd, the prompt is not stored"},
		{base: `case $event in *'"cwd"'*) ;; *) exit 1 ;; esac`, head: `case $event in *'"cwd"'*'"permission_mode"'*) ;; *) exit ;; esac`,
			in: "session/absent-fields", want: "with no permission_mode, the prompt is not stored"},
		{base: `case $event in *'"cwd"'*) ;; *) exit 1 ;; esac`, in: "session/absent-fields"},
	} {
		f.change(result.Base, files{"rule.sh": test.base})
		f.change(result.Head, files{"rule.sh": test.head})
		got := broken(f.pair(cmp.Or(test.in, "session/outcomes"), 5))
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("from %q to %q: got %q, want %q", test.base, test.head, got, test.want)
		}
	}
}
