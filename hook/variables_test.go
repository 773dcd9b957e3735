package hook_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestACommandThatNamesClaudeCodesProjectIsToldWhyItIsUnset(t *testing.T) {
	t.Parallel()
	repo := testbot.NewRepo(t)
	repo.Write(config.DefaultPath, `hook: {command: 'sh "$REV/hook" "$CLAUDE_PROJECT_DIR"'}`)
	repo.Write("hook", "cat >/dev/null")
	repo.Commit("Add the hook")
	done := repo.Bot("compare", "--base", "main", "--tasks", "codex/prompt", "--reps", "1")
	if !strings.Contains(done.Stdout+done.Stderr, "Codex does not set it, so write $WORKSPACE") {
		t.Errorf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
}
