package hook

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// side is one version of the hook.
type side struct {
	name     result.Side
	config   *hookconfig.Section
	checkout subject.Checkout
	host     subject.Host
	dirs     *trialDirs
	plugin   *plugin // nil when one command takes every event
	location store.Location
	harness  string        // whose events make up a replayed corpus
	paths    volatile.Mask // those that differ between sides and runs
	secrets  secrets.Set
	bias     float64 // of its times

	// What building the corpora showed.
	store         store.Store
	corpora       map[int]*corpus // by size
	checksStore   bool            // the config names a store, whether or not this side made it
	storesNothing bool            // no side's first events left a record
	unreadStore   string          // where it keeps events, though the config names no store
	untimed       bool            // it lacks the corpora that the other side is timed on
	resident      bool            // a session's start leaves a daemon running
	reportsStages bool
	answersEvents bool          // it stopped one of its first events, or told the model something
	usualTime     time.Duration // of an event, on base

	// What the trials have shown.
	lateWrites map[string]lateWrite // by kind of event
	hangs      map[string]bool      // by kind of event
	runsText   map[string]bool      // by kind of call and its handlers
}

// handler is a process that an event starts.
type handler struct {
	command proc.Command
	timeout time.Duration
	async   bool // the harness does not wait for it
}

func newSide(name result.Side, checkout subject.Checkout, host subject.Host, d *trialDirs) (*side, error) {
	cfg := hookconfig.Of(checkout.Config)
	if cfg == nil {
		return nil, errors.New("the config has no hook section")
	}
	s := &side{
		name: name, config: cfg, checkout: checkout, host: host, dirs: d, harness: mainHarness(cfg), store: store.Nothing{},
		location: store.Location{Root: d.dir, Foreign: strings.TrimPrefix(d.transcripts, d.dir+"/")},
		corpora:  map[int]*corpus{}, lateWrites: map[string]lateWrite{}, hangs: map[string]bool{},
		runsText: map[string]bool{},
	}
	s.bias = timeBias(checkout)
	paths := maps.Clone(d.vars)
	paths["REV"] = checkout.Dir
	s.paths, s.secrets = volatile.NewMask(paths), host.TrialSecrets(checkout.Config)
	var err error
	if cfg.HooksJSON != "" {
		if s.plugin, err = loadPlugin(cfg, checkout.Dir); err != nil {
			return nil, err
		}
	}
	if !cfg.NamesStore() {
		return s, nil
	}
	// A store whose path names the harness is read under each harness's name.
	pattern := host.Scope(s.launch("*", place{})).Expand(cmp.Or(cfg.DB, "$DB"))
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(d.vars["WORKSPACE"], pattern)
	}
	relative, inside := strings.CutPrefix(filepath.Clean(pattern), d.dir+"/")
	if !inside || strings.Contains(relative, "$") || strings.Contains(relative, "/~/") {
		return nil, fmt.Errorf("hook.db is %q, but each trial needs a fresh copy: "+
			"it must be $DB or lie under $HOME, $WORKSPACE or $TMPDIR, and name no unset variable", cfg.DB)
	}
	s.location.Pattern = relative
	return s, nil
}

// hide puts placeholders for paths and secrets.
func (s *side) hide(text string) string { return s.secrets.Hide(s.paths.Hide(text)) }

// handles reports whether the case would start any of the side's handlers.
func (s *side) handles(c testCase) (bool, error) {
	if c.OddRoot && (s.plugin == nil || s.plugin.settings != "") {
		return false, nil // only a plugin is installed at a path of the harness's choosing
	}
	events := []fixtures.Event{c.Event}
	if c.scenario != nil {
		events = c.scenario.events(s.dirs.session, c.Harness)
	} else if c.sweep != nil {
		events = sweepEvents(*c.sweep, s.dirs.session, c.Harness)
	}
	for _, event := range events {
		if handlers, err := s.handlersOf(event, place{}); err != nil || len(handlers) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// place is where a harness runs a hook. The zero value is the workspace, and the plugin in the checkout.
type place struct{ project, pluginRoot string }

func (s *side) handlersOf(event fixtures.Event, at place) ([]handler, error) {
	launch := s.launch(event.Harness, at)
	if event.Harness == fixtures.ClaudeCode {
		launch.Env["CLAUDE_CODE_SESSION_ID"] = fmt.Sprint(event.Payload["session_id"])
		if event.Name() == "SessionStart" {
			launch.Env["CLAUDE_ENV_FILE"] = filepath.Join(s.dirs.transcripts, "sessionstart-hook-0.sh")
		}
	}
	var handlers []handler
	var err error
	if s.plugin != nil {
		handlers, err = s.plugin.handlers(event, s.host, launch, s.config.Timeout)
	} else {
		handlers = []handler{{timeout: s.config.Timeout}}
		handlers[0].command, err = s.host.Command(launch, s.config.Command)
	}
	for i := range handlers {
		handlers[i].command.Sockets = event.Harness == fixtures.ClaudeCode
		// A hook starts where the agent is, which may be below the project's root.
		if cwd := scalar(event.Payload["cwd"]); strings.HasPrefix(cwd, launch.Vars["WORKSPACE"]+"/") && isFolder(cwd) {
			handlers[i].command.Dir = cwd
		}
	}
	return handlers, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// launch gives the hook the variables that the harness would set, and then the config's.
func (s *side) launch(harness string, at place) subject.Launch {
	vars, env := maps.Clone(s.dirs.vars), map[string]string{}
	vars["HARNESS"], vars["WORKSPACE"] = harness, cmp.Or(at.project, vars["WORKSPACE"])
	if harness != fixtures.Codex {
		env["CLAUDECODE"], env["CLAUDE_CODE_ENTRYPOINT"], env["CLAUDE_PROJECT_DIR"] = "1", "cli", vars["WORKSPACE"]
	}
	if s.plugin != nil {
		maps.Copy(env, s.plugin.env(vars["HOME"], cmp.Or(at.pluginRoot, s.plugin.root)))
	}
	maps.Copy(vars, env)
	maps.Copy(env, s.config.Env)
	return subject.Launch{Checkout: s.checkout, Vars: vars, Env: env}
}

// install adds to a project's folder, and to the home, what the harness's user would have.
func (s *side) install(project string) error {
	if s.plugin == nil {
		return nil
	}
	return s.plugin.install(s.dirs.vars["HOME"], project)
}
