package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func hookRepo(t *testing.T, script string) *testbot.Repo {
	repo := testbot.NewRepo(t)
	repo.Write(".github/benchbot.yml", "version: 1\nhook: {command: sh $REV/hook.sh, db: $HOME/notes.jsonl, scales: [5]}\n")
	repo.Write("hook.sh", script+"\n"+`{ tr -d '\n'; echo; } >> "$HOME/notes.jsonl"`)
	repo.Commit("Add a hook")
	return repo
}

func TestAHookMayLeaveWhatItsOwnerCannotRead(t *testing.T) {
	t.Parallel()
	repo := hookRepo(t, `for folder in "$HOME" "$TMPDIR" .; do
	[ -e "$folder/closed" ] || { mkdir "$folder/closed"; : > "$folder/closed/file"; : > "$folder/sealed"; : > "$folder/drop"
		chmod 000 "$folder/closed/file" "$folder/closed" "$folder/sealed"; chmod 200 "$folder/drop"; }
	echo >> "$folder/drop"
done`)
	cmd := repo.BotCommand("compare", "--base", "HEAD", "--tasks", "input/short-prompt,store/upgrade,machine/cleared-temporary")
	if os.Geteuid() == 0 { // who can read anything
		cmd.Path = filepath.Join(t.TempDir(), "bot")
		must(t, exec.Command("cp", testbot.Binary(t), cmd.Path).Run())
		testbot.GiveAway(t, filepath.Dir(repo.Dir))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: testbot.Nobody, Gid: testbot.Nobody}}
		cmd.Env = append(cmd.Env, "HOME="+repo.Dir)
	}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "no_change") {
		t.Errorf("%v\n%s", err, output)
	}
}
