package hook

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/mask"
)

// side is one version of the hook.
type side struct {
	name     result.Side
	config   *config.Hook
	checkout subject.Checkout
	host     subject.Host
	dirs     *trialDirs
	plugin   *plugin // nil when one command takes every event
	store    store
	harness  string               // whose events make up a replayed corpus
	handlers map[string][]handler // by case
	paths    mask.Mask            // those that differ between sides and runs
	secrets  secrets.Set

	// What building the corpora showed.
	corpora       map[int]*corpus // by size
	storeless     bool            // it made no store, so it has no corpus to be timed on
	resident      bool            // a session's start leaves a daemon running
	reportsStages bool
}

// handler is a process that an event starts.
type handler struct {
	command proc.Command
	timeout time.Duration
	async   bool // the harness does not wait for it
}

func newSide(name result.Side, checkout subject.Checkout, host subject.Host, d *trialDirs) (*side, error) {
	cfg := checkout.Config.Hook
	if cfg == nil {
		return nil, errors.New("the config has no hook section")
	}
	s := &side{name: name, config: cfg, checkout: checkout, host: host, dirs: d, corpora: map[int]*corpus{}}
	paths := maps.Clone(d.vars)
	paths["REV"] = checkout.Dir
	s.paths, s.secrets = mask.New(paths), host.TrialSecrets(checkout.Config)
	var err error
	if cfg.HooksJSON != "" {
		if s.plugin, err = loadPlugin(cfg, checkout.Dir); err != nil {
			return nil, err
		}
	}
	// A store whose path names the harness is read under each harness's name.
	pattern := host.Scope(s.launch("*")).Expand(cmp.Or(cfg.DB, "$DB"))
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(d.vars["WORKSPACE"], pattern)
	}
	relative, inside := strings.CutPrefix(filepath.Clean(pattern), d.dir+"/")
	if !inside || strings.Contains(relative, "$") || strings.Contains(relative, "/~/") {
		return nil, fmt.Errorf("hook.db is %q, but each trial needs a fresh copy: "+
			"it must be $DB or lie under $HOME, $WORKSPACE or $TMPDIR, and name no unset variable", cfg.DB)
	}
	s.store = store{root: d.dir, pattern: relative}
	return s, nil
}

// hide puts placeholders for paths and secrets.
func (s *side) hide(text string) string { return s.secrets.Hide(s.paths.Hide(text)) }

// register finds each case's handlers.
func (s *side) register(cases []testCase) error {
	s.handlers, s.harness = map[string][]handler{}, fixtures.Codex
	for _, c := range cases {
		handlers, err := s.handlersOf(c.Event)
		if err != nil {
			return err
		}
		s.handlers[c.Case] = handlers
		if len(handlers) > 0 && c.Harness == fixtures.ClaudeCode {
			s.harness = fixtures.ClaudeCode
		}
	}
	return nil
}

func (s *side) handlersOf(event fixtures.Event) ([]handler, error) {
	launch := s.launch(event.Harness)
	if event.Harness == fixtures.ClaudeCode {
		launch.Env["CLAUDE_CODE_SESSION_ID"] = fmt.Sprint(event.Payload["session_id"])
	}
	if s.plugin != nil {
		return s.plugin.handlers(event, s.host, launch, s.config.Timeout)
	}
	command, err := s.host.Command(launch, s.config.Command)
	return []handler{{command: command, timeout: s.config.Timeout}}, err
}

// launch gives the hook the variables that the harness would set, and then the config's.
func (s *side) launch(harness string) subject.Launch {
	vars, env := maps.Clone(s.dirs.vars), map[string]string{}
	vars["HARNESS"] = harness
	if harness != fixtures.Codex {
		env["CLAUDECODE"], env["CLAUDE_CODE_ENTRYPOINT"], env["CLAUDE_PROJECT_DIR"] = "1", "cli", vars["WORKSPACE"]
	}
	if s.plugin != nil {
		maps.Copy(env, s.plugin.env(vars["HOME"]))
	}
	maps.Copy(vars, env)
	maps.Copy(env, s.config.Env)
	return subject.Launch{Checkout: s.checkout, Vars: vars, Env: env}
}
