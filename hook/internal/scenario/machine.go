package scenario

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
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// machineScenarios play an ordinary session on a machine, or in a project, that is not the ordinary one.
func machineScenarios() []Scenario {
	return []Scenario{
		// At any hour, one of these has another date than UTC.
		{Name: "machine/far-east", About: "Remembering in a time zone 14 hours ahead of UTC", play: rememberUnder("TZ=EAST-14")},
		{Name: "machine/far-west", About: "Remembering in a time zone 12 hours behind UTC", play: rememberUnder("TZ=WEST+12")},
		{Name: "machine/ascii-locale", About: "Remembering accents in a locale that is not UTF-8",
			play: rememberUnder("LC_ALL=C", "PYTHONUTF8=0", "PYTHONCOERCECLOCALE=0")},
		{Name: "machine/talkative-shell", About: "Working where the shell's profile prints a line", play: rememberWithFiles(map[string]string{
			"$HOME/.profile": "echo Welcome\n", "$HOME/.bashrc": "echo Welcome\n", "$HOME/.bash_profile": "echo Welcome\n",
		})},
		{Name: "machine/project-modules", About: "Working in a project with modules and settings of its own",
			play: rememberWithFiles(map[string]string{
				"$WORKSPACE/package.json": `{"type": "module"}`, "$WORKSPACE/json.py": "raise SystemExit(3)\n",
				"$WORKSPACE/.env": "NOT A SETTING\n",
			})},
		{Name: "machine/config-folder", About: "Keeping out of ~/.claude when the harness's folder is elsewhere", play: moveConfigFolder},
		{Name: "machine/to-worktree", About: "Recalling a repository's work in its worktree", play: shareWithWorktree(false)},
		{Name: "machine/from-worktree", About: "Recalling a worktree's work in its repository", play: shareWithWorktree(true)},
		{Name: "machine/linked-project", About: "Recalling in a project that is reached by a link", play: rememberThroughLink},
		{Name: "machine/started-in-subfolder", About: "Recalling when the agent is started in a subfolder", play: startInSubfolder},
		{Name: "machine/plain-subfolder", About: "Recalling in a subfolder of a project that is no repository", play: startInPlainSubfolder},
		{Name: "machine/other-branch", About: "Remembering on a branch with a slash, and with none", play: rememberOnBranches},
		{Name: "machine/plain-folders", About: "Keeping apart two folders that are no repositories", play: keepFoldersApart},
		{Name: "machine/days-later", About: "Recalling a session whose files are two days old", play: afterSession(ageFiles)},
		{Name: "machine/emptied-state", About: "Working on after a crash has emptied its small files", play: afterSession(cutState(0))},
		{Name: "machine/torn-state", About: "Working on after a crash has cut its small files short", play: afterSession(cutState(1))},
		{Name: "machine/cleared-temporary", About: "Working on after the temporary folder was cleared", play: afterSession(clearTemporary)},
		{Name: "machine/off-switches", About: "Obeying each variable that turns it off", play: obeyOffSwitches},
		{Name: "machine/own-model", About: "Ignoring the sessions of a model that it starts itself", play: ignoreOwnModel},
	}
}

// rememberIn plays a session in one folder, and looks for it from another.
func (p *player) rememberIn(project, next string) {
	c := p.conversation().in(project)
	accented := text{"a prompt with accents", c.marker("accents") + " Größe 日本"}
	p.sendIn(project, slices.Insert(c.whole(), 1, c.Prompt(c.harness, accented.marker+" of the ledger"))...)
	p.noteRemembered(next, append(c.texts("the"), accented)...)
}

func (p *player) workspace() string { return p.side.Folders.Session.Workspace }

func rememberUnder(env ...string) func(*player) {
	return func(p *player) {
		p.session.Env = env
		p.rememberIn(p.workspace(), p.workspace())
	}
}

func rememberWithFiles(files map[string]string) func(*player) {
	return func(p *player) {
		for path, content := range files {
			p.lay(map[string]string{p.side.Folders.Vars.Expand(path): content})
		}
		p.rememberIn(p.workspace(), p.workspace())
	}
}

// lay writes files, unless the trial has failed.
func (p *player) lay(files map[string]string) {
	if !p.ended() {
		p.err = harness.WriteFiles(files)
	}
}

func moveConfigFolder(p *player) {
	p.err = p.side.StartAfresh()
	home := p.side.Folders.Session.Home
	p.lay(map[string]string{home + "/work-profile/settings.json": "{}\n"})
	p.session.Env = []string{"CLAUDE_CONFIG_DIR=" + home + "/work-profile", "CODEX_HOME=" + home + "/work-profile"}
	layout := p.side.Location.Snapshot()
	c := p.conversation()
	p.send(c.whole()...)
	inDefault := slices.ContainsFunc(p.side.Location.Snapshot().WrittenSince(layout), func(path string) bool {
		return strings.HasPrefix(path, home+"/.claude/") || strings.HasPrefix(path, home+"/.codex/")
	})
	p.note(checks.SettingObeyed, !inDefault, "it writes to the default folder, though CLAUDE_CONFIG_DIR and CODEX_HOME name another")
	p.noteRecalled(p.send(p.conversation().start("startup")), "when the next session starts", c.texts("the")...)
}

func shareWithWorktree(startsThere bool) func(*player) {
	return func(p *player) {
		first := p.newProject("projects/shop")
		second := filepath.Join(p.side.Folders.Dir, "worktrees", "bold-otter")
		p.lay(cases.Worktree(first, second, cases.WorkBranch))
		p.err = cmp.Or(p.err, p.side.Install(second))
		if startsThere {
			first, second = second, first
		}
		p.rememberIn(first, second)
	}
}

func rememberThroughLink(p *player) {
	project, alias := p.newProject("projects/shop"), filepath.Join(p.side.Folders.Dir, "current")
	p.err = cmp.Or(p.err, harness.Link(project, alias))
	p.rememberIn(alias, project)
}

func startInSubfolder(p *player) {
	p.moveDownAndUp(p.newProject("projects/shop"))
}

func startInPlainSubfolder(p *player) {
	project := filepath.Join(p.side.Folders.Dir, "notes/shop")
	p.err = cmp.Or(p.err, os.MkdirAll(project+"/src", 0o755), p.side.Install(project))
	p.moveDownAndUp(project)
}

// moveDownAndUp looks for a project's work from its subfolder, and then for the subfolder's from the project.
func (p *player) moveDownAndUp(project string) {
	subfolder := project + "/src"
	p.err = cmp.Or(p.err, p.side.Install(subfolder))
	p.rememberIn(project, subfolder)
	c := p.conversation().in(subfolder)
	p.sendIn(subfolder, c.whole()...)
	p.noteRemembered(project, c.texts("the subfolder's")...)
}

func rememberOnBranches(p *player) {
	project := p.newProject("projects/shop")
	c := p.conversation().in(project)
	p.lay(map[string]string{project + "/.git/HEAD": "ref: refs/heads/fix/ledger#12\n"})
	p.sendIn(project, c.whole()...)
	p.noteRemembered(project, c.texts("on a new branch, the")...)
	commit, _ := os.ReadFile(project + "/.git/refs/heads/" + cases.MainBranch) // it is missing only if the trial has failed
	p.lay(map[string]string{project + "/.git/HEAD": string(commit)})
	p.rememberIn(project, project)
}

func keepFoldersApart(p *player) {
	// Their paths are the same once slashes and dots have become dashes.
	first, second := filepath.Join(p.side.Folders.Dir, "notes/tax.2026"), filepath.Join(p.side.Folders.Dir, "notes/tax-2026")
	third := filepath.Join(p.side.Folders.Dir, "notes/recipes")
	for _, folder := range []string{first, second, third} {
		p.err = cmp.Or(p.err, os.MkdirAll(folder, 0o755), p.side.Install(folder))
	}
	c := p.conversation().in(first)
	p.sendIn(first, c.whole()...)
	for _, other := range []string{second, third} {
		started := p.sendIn(other, p.conversation().in(other).start("startup"))
		p.noteNotRecalled(started, "in "+filepath.Base(other), c.texts("tax.2026's")...)
	}
	p.noteRemembered(first, c.texts("the")...)
}

// afterSession lets something happen to the files that a session has written, and then plays another.
func afterSession(happen func(p *player, written []string) error) func(*player) {
	return func(p *player) {
		layout := p.side.Location.Snapshot()
		c, next := p.conversation(), p.conversation()
		events := c.whole()
		p.send(events[:len(events)-1]...) // it never ends, so it leaves its locks and state
		p.session.Stop()
		p.err = cmp.Or(p.err, happen(p, p.side.Location.Snapshot().WrittenSince(layout)))
		p.noteRecalled(p.send(c.start("resume")), "when it is resumed", c.texts("the")...)
		c.turns++
		p.send(slices.Concat(c.turn(), next.whole())...)
		p.noteStored(c.texts("the resumed turn's")...)
		c.turns--
		p.noteStored(c.texts("the earlier turn's")...)
		p.noteRemembered(c.Workspace, next.texts("the next session's")...)
	}
}

func ageFiles(_ *player, written []string) error {
	then := time.Now().Add(-50 * time.Hour)
	var err error
	for _, path := range written {
		err = errors.Join(err, os.Chtimes(path, then, then))
	}
	return err
}

// cutState keeps that many halves of each small file that is no part of the store.
func cutState(halves int64) func(*player, []string) error {
	const small = 16 << 10
	return func(p *player, written []string) error {
		var err error
		for _, path := range written {
			ofStore := isPartOf(p.side.Store.Files(), path)
			if info, statErr := os.Lstat(path); statErr == nil && info.Mode().IsRegular() && info.Size() < small && !ofStore {
				if cutErr := os.Truncate(path, info.Size()*halves/2); !errors.Is(cutErr, fs.ErrPermission) {
					err = errors.Join(err, cutErr)
				}
			}
		}
		return err
	}
}

func clearTemporary(p *player, _ []string) error {
	temporary := p.side.Folders.Vars["TMPDIR"]
	if slices.ContainsFunc(p.side.Store.Files(), func(file string) bool { return strings.HasPrefix(file, temporary) }) {
		return nil
	}
	return errors.Join(workspace.Remove(temporary), os.Mkdir(temporary, 0o700))
}
