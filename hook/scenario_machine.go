package hook

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// machineScenarios play an ordinary session on a machine, or in a project, that is not the ordinary one.
func machineScenarios() []scenario {
	return []scenario{
		// At any hour, one of these has another date than UTC.
		{name: "machine/far-east", about: "Remembering in a time zone 14 hours ahead of UTC", play: rememberUnder("TZ=EAST-14")},
		{name: "machine/far-west", about: "Remembering in a time zone 12 hours behind UTC", play: rememberUnder("TZ=WEST+12")},
		{name: "machine/ascii-locale", about: "Remembering accents in a locale that is not UTF-8",
			play: rememberUnder("LC_ALL=C", "PYTHONUTF8=0", "PYTHONCOERCECLOCALE=0")},
		{name: "machine/talkative-shell", about: "Working where the shell's profile prints a line", play: rememberWithFiles(map[string]string{
			"$HOME/.profile": "echo Welcome\n", "$HOME/.bashrc": "echo Welcome\n", "$HOME/.bash_profile": "echo Welcome\n",
		})},
		{name: "machine/project-modules", about: "Working in a project with modules and settings of its own",
			play: rememberWithFiles(map[string]string{
				"$WORKSPACE/package.json": `{"type": "module"}`, "$WORKSPACE/json.py": "raise SystemExit(3)\n",
				"$WORKSPACE/.env": "NOT A SETTING\n",
			})},
		{name: "machine/config-folder", about: "Keeping out of ~/.claude when the harness's folder is elsewhere", play: moveConfigFolder},
		{name: "machine/to-worktree", about: "Recalling a repository's work in its worktree", play: shareWithWorktree(false)},
		{name: "machine/from-worktree", about: "Recalling a worktree's work in its repository", play: shareWithWorktree(true)},
		{name: "machine/linked-project", about: "Recalling in a project that is reached by a link", play: rememberThroughLink},
		{name: "machine/started-in-subfolder", about: "Recalling when the agent is started in a subfolder", play: startInSubfolder},
		{name: "machine/plain-subfolder", about: "Recalling in a subfolder of a project that is no repository", play: startInPlainSubfolder},
		{name: "machine/other-branch", about: "Remembering on a branch with a slash, and with none", play: rememberOnBranches},
		{name: "machine/plain-folders", about: "Keeping apart two folders that are no repositories", play: keepFoldersApart},
		{name: "machine/days-later", about: "Recalling a session whose files are two days old", play: afterSession(ageFiles)},
		{name: "machine/emptied-state", about: "Working on after a crash has emptied its small files", play: afterSession(cutState(0))},
		{name: "machine/torn-state", about: "Working on after a crash has cut its small files short", play: afterSession(cutState(1))},
		{name: "machine/cleared-temporary", about: "Working on after the temporary folder was cleared", play: afterSession(clearTemporary)},
		{name: "machine/off-switches", about: "Obeying each variable that turns it off", play: obeyOffSwitches},
		{name: "machine/own-model", about: "Ignoring the sessions of a model that it starts itself", play: ignoreOwnModel},
	}
}

// rememberIn plays a session in one folder, and looks for it from another.
func (t *trial) rememberIn(project, next string) {
	c := t.conversation().in(project)
	accented := text{"a prompt with accents", c.marker("accents") + " Größe 日本"}
	t.sendIn(project, slices.Insert(c.whole(), 1, c.Prompt(c.harness, accented.marker+" of the ledger"))...)
	t.noteRemembered(next, append(c.texts("the"), accented)...)
}

func (t *trial) workspace() string { return t.side.dirs.session.Workspace }

func rememberUnder(env ...string) func(*trial) {
	return func(t *trial) {
		t.session.env = env
		t.rememberIn(t.workspace(), t.workspace())
	}
}

func rememberWithFiles(files map[string]string) func(*trial) {
	return func(t *trial) {
		for path, content := range files {
			t.lay(map[string]string{t.side.dirs.vars.Expand(path): content})
		}
		t.rememberIn(t.workspace(), t.workspace())
	}
}

// lay writes files, unless the trial has failed.
func (t *trial) lay(files map[string]string) {
	if !t.ended() {
		t.err = writeFiles(files)
	}
}

func moveConfigFolder(t *trial) {
	t.startAfresh()
	home := t.side.dirs.session.Home
	t.lay(map[string]string{home + "/work-profile/settings.json": "{}\n"})
	t.session.env = []string{"CLAUDE_CONFIG_DIR=" + home + "/work-profile", "CODEX_HOME=" + home + "/work-profile"}
	layout := t.side.location.Snapshot()
	c := t.conversation()
	t.send(c.whole()...)
	inDefault := slices.ContainsFunc(t.side.location.Snapshot().WrittenSince(layout), func(path string) bool {
		return strings.HasPrefix(path, home+"/.claude/") || strings.HasPrefix(path, home+"/.codex/")
	})
	t.note(checks.SettingObeyed, !inDefault, "it writes to the default folder, though CLAUDE_CONFIG_DIR and CODEX_HOME name another")
	t.noteRecalled(t.send(t.conversation().start("startup")), "when the next session starts", c.texts("the")...)
}

func shareWithWorktree(startsThere bool) func(*trial) {
	return func(t *trial) {
		first := t.newProject("projects/shop")
		second := filepath.Join(t.side.dirs.dir, "worktrees", "bold-otter")
		t.lay(cases.Worktree(first, second, cases.WorkBranch))
		t.err = cmp.Or(t.err, t.side.install(second))
		if startsThere {
			first, second = second, first
		}
		t.rememberIn(first, second)
	}
}

func rememberThroughLink(t *trial) {
	project, alias := t.newProject("projects/shop"), filepath.Join(t.side.dirs.dir, "current")
	t.err = cmp.Or(t.err, link(project, alias))
	t.rememberIn(alias, project)
}

func startInSubfolder(t *trial) {
	t.moveDownAndUp(t.newProject("projects/shop"))
}

func startInPlainSubfolder(t *trial) {
	project := filepath.Join(t.side.dirs.dir, "notes/shop")
	t.err = cmp.Or(t.err, os.MkdirAll(project+"/src", 0o755), t.side.install(project))
	t.moveDownAndUp(project)
}

// moveDownAndUp looks for a project's work from its subfolder, and then for the subfolder's from the project.
func (t *trial) moveDownAndUp(project string) {
	subfolder := project + "/src"
	t.err = cmp.Or(t.err, t.side.install(subfolder))
	t.rememberIn(project, subfolder)
	c := t.conversation().in(subfolder)
	t.sendIn(subfolder, c.whole()...)
	t.noteRemembered(project, c.texts("the subfolder's")...)
}

func rememberOnBranches(t *trial) {
	project := t.newProject("projects/shop")
	c := t.conversation().in(project)
	t.lay(map[string]string{project + "/.git/HEAD": "ref: refs/heads/fix/ledger#12\n"})
	t.sendIn(project, c.whole()...)
	t.noteRemembered(project, c.texts("on a new branch, the")...)
	commit, _ := os.ReadFile(project + "/.git/refs/heads/" + cases.MainBranch) // it is missing only if the trial has failed
	t.lay(map[string]string{project + "/.git/HEAD": string(commit)})
	t.rememberIn(project, project)
}

func keepFoldersApart(t *trial) {
	// Their paths are the same once slashes and dots have become dashes.
	first, second := filepath.Join(t.side.dirs.dir, "notes/tax.2026"), filepath.Join(t.side.dirs.dir, "notes/tax-2026")
	third := filepath.Join(t.side.dirs.dir, "notes/recipes")
	for _, folder := range []string{first, second, third} {
		t.err = cmp.Or(t.err, os.MkdirAll(folder, 0o755), t.side.install(folder))
	}
	c := t.conversation().in(first)
	t.sendIn(first, c.whole()...)
	for _, other := range []string{second, third} {
		started := t.sendIn(other, t.conversation().in(other).start("startup"))
		t.noteNotRecalled(started, "in "+filepath.Base(other), c.texts("tax.2026's")...)
	}
	t.noteRemembered(first, c.texts("the")...)
}

// afterSession lets something happen to the files that a session has written, and then plays another.
func afterSession(happen func(t *trial, written []string) error) func(*trial) {
	return func(t *trial) {
		layout := t.side.location.Snapshot()
		c, next := t.conversation(), t.conversation()
		events := c.whole()
		t.send(events[:len(events)-1]...) // it never ends, so it leaves its locks and state
		t.session.stop()
		t.err = cmp.Or(t.err, happen(t, t.side.location.Snapshot().WrittenSince(layout)))
		t.noteRecalled(t.send(c.start("resume")), "when it is resumed", c.texts("the")...)
		c.turns++
		t.send(slices.Concat(c.turn(), next.whole())...)
		t.noteStored(c.texts("the resumed turn's")...)
		c.turns--
		t.noteStored(c.texts("the earlier turn's")...)
		t.noteRemembered(c.Workspace, next.texts("the next session's")...)
	}
}

func ageFiles(_ *trial, written []string) error {
	then := time.Now().Add(-50 * time.Hour)
	var err error
	for _, path := range written {
		err = errors.Join(err, os.Chtimes(path, then, then))
	}
	return err
}

// cutState keeps that many halves of each small file that is no part of the store.
func cutState(halves int64) func(*trial, []string) error {
	const small = 16 << 10
	return func(t *trial, written []string) error {
		var err error
		for _, path := range written {
			ofStore := slices.ContainsFunc(t.side.store.Files(), func(file string) bool { return strings.HasPrefix(path, file) })
			if info, statErr := os.Lstat(path); statErr == nil && info.Mode().IsRegular() && info.Size() < small && !ofStore {
				if cutErr := os.Truncate(path, info.Size()*halves/2); !errors.Is(cutErr, fs.ErrPermission) {
					err = errors.Join(err, cutErr)
				}
			}
		}
		return err
	}
}

func clearTemporary(t *trial, _ []string) error {
	temporary := t.side.dirs.vars["TMPDIR"]
	if slices.ContainsFunc(t.side.store.Files(), func(file string) bool { return strings.HasPrefix(file, temporary) }) {
		return nil
	}
	return errors.Join(workspace.Remove(temporary), os.Mkdir(temporary, 0o700))
}
