package weakening

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
)

// rule notes what may check less between two values of a key.
type rule func(c *comparer, at path, before, after reflect.Value)

// ruleFor classes a key, which is given without the user's own names. It returns nil for one that has no class.
func ruleFor(key string) rule {
	const subject, expect = "{readtool,toolcheck}.", "{readtool.tasks,toolcheck.scripts.calls}.expect"
	const conditions = "{contains,matches,not_matches}"
	classes := []struct {
		rule rule
		keys []string
	}{
		{(*comparer).harmless, []string{
			"version", "readtool.{share,parallel}", "providers.{key_env,models.price}",
			"budget", // a run that spends it is no pass
			"build",  // both sides get it, and the repository's own scripts could do whatever it does
			"base",   // it is applied before the comparison
			"{readtool.tasks,toolcheck.scripts,hook.events}.id",
			"hook.expect.skip", // lostHookCases sees its effect
		}},
		{(*comparer).mustStay, []string{
			subject + "{mcp,agent,env,files,url,tool_results}", "roles",
			"readtool.provider", "providers.{base_url,api,params}", "providers.models.{api,params,pin}",
			"readtool.tasks.{prompt,allow_read}", "toolcheck.scripts.calls.{tool,arguments,expect.error}", expect + ".files.exists",
			"hook.{command,hooks_json,harness,env,db,rows,fill,settle}",
			"hook.expect.{exit,stored,marker,link,decision}", "hook.events.{harness,payload}",
			// A longer limit lets a hang pass, and a shorter one can fail a case on both sides, where it then shows nothing.
			"{readtool,toolcheck,hook}.timeout", "readtool.tool_timeout",
		}},
		{(*comparer).mayGrow, []string{
			"{readtool,toolcheck,hook,keep_env}", "providers", "providers.models",
			"readtool.{models,tasks}", "toolcheck.scripts", "toolcheck.scripts.calls", "toolcheck.scripts.calls.expect.same",
			expect, expect + "." + conditions, expect + ".files", expect + ".files.equals", expect + ".files." + conditions,
			"hook.{scales,observation,links,ceilings,events}", "hook.ceilings.{prompt,response}", "hook.events.contains",
			"hook.expect.{fields,output}", "hook.expect.output." + conditions,
		}},
		{(*comparer).mayRise, []string{"readtool.{reps,max_turns}", "hook.trials"}},
		{(*comparer).workspace, []string{"{readtool.tasks,toolcheck.scripts}.workspace"}},
		{(*comparer).paths, []string{"paths"}},
		{(*comparer).skip, []string{"toolcheck.skip"}},
		{(*comparer).volatile, []string{"volatile"}},
		{(*comparer).thresholds, []string{"thresholds"}},
		{(*comparer).expectations, []string{"hook.expect"}},
	}
	for _, class := range classes {
		if slices.ContainsFunc(class.keys, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, key) }) {
			return class.rule
		}
	}
	return nil
}

// workspace wants every file that a case started from to be there still, unchanged, under whatever folder it now names.
func (c *comparer) workspace(at path, before, after reflect.Value) {
	if before.IsZero() || after.IsZero() {
		c.mustStay(at, before, after)
		return
	}
	old, now := filesIn(c.before.files, before.String()), filesIn(c.after.files, after.String())
	for _, name := range slices.Sorted(maps.Keys(old)) {
		file := strings.TrimSuffix(strings.Trim(before.String(), "/")+"/"+name, "/")
		switch now[name] {
		case old[name]:
		case "":
			c.note(at.entry(name), "", "`%s` is gone from `%s`", file, at.place)
		default:
			c.note(at.entry(name), now[name], "`%s` has changed in `%s`", file, at.place)
		}
	}
}

// paths goes by the files that head has, so that a folder may be renamed.
func (c *comparer) paths(at path, _, after reflect.Value) {
	for _, file := range slices.Sorted(maps.Keys(c.after.files)) {
		if c.before.config.Touches([]string{file}) && !c.after.config.Touches([]string{file}) {
			c.note(at, encode(after), "`paths` now leaves out files such as `%s`, so a change to them would not be measured", file)
			return
		}
	}
}

func (c *comparer) skip(at path, before, after reflect.Value) {
	for _, pattern := range after.Interface().([]string) {
		covers := func(old string) bool { return config.MatchesEvent(old, pattern) }
		if !slices.ContainsFunc(before.Interface().([]string), covers) {
			c.note(at.entry(pattern), "", "it now skips `%s`", pattern)
		}
	}
}

func (c *comparer) volatile(at path, before, after reflect.Value) {
	for _, pattern := range after.Interface().([]string) {
		if !slices.Contains(before.Interface().([]string), pattern) {
			c.note(at.entry(pattern), "", "text that matches %s is no longer compared", brief(pattern))
		}
	}
}

func (c *comparer) thresholds(at path, before, after reflect.Value) {
	texts := after.Interface().(map[string]string)
	for _, metric := range slices.Sorted(maps.Keys(texts)) {
		old, given := config.ParseThreshold(before.Interface().(map[string]string)[metric])
		if !given {
			old = config.Threshold{Band: result.Band}
		}
		now, _ := config.ParseThreshold(texts[metric])
		switch {
		case old.Off:
		case now.Off:
			c.note(at.entry(metric), "off", "`%s` no longer decides", metric)
		case now.Band > old.Band:
			c.note(at.entry(metric), fmt.Sprint(now.Band),
				"`%s` may now move by %.4g%%, up from %.4g%%", metric, 100*now.Band, 100*old.Band)
		}
	}
}

// expectations takes an entry that is absent for an empty one, since a new entry overrides what a case expects by itself.
func (c *comparer) expectations(at path, before, after reflect.Value) {
	old, now := before.Interface().(map[string]config.EventExpect), after.Interface().(map[string]config.EventExpect)
	for _, pattern := range keysOf(before, after) {
		isNewEvent := hasEvent(c.after.config.Hook, pattern) && !hasEvent(c.before.config.Hook, pattern)
		if isNewEvent || old[pattern].Skip {
			continue
		}
		was, is := old[pattern], now[pattern]
		// A case takes its fields and its output from one entry alone, so new ones may displace another entry's.
		for _, other := range keysOf(before) {
			if mayOverlap(pattern, other) && is.Output != nil && was.Output == nil {
				was.Output = old[other].Output
			}
			if mayOverlap(pattern, other) && is.Fields != nil && was.Fields == nil {
				was.Fields = old[other].Fields
			}
		}
		c.fields(at.entry(pattern), reflect.ValueOf(was), reflect.ValueOf(is))
	}
}

func mayOverlap(a, b string) bool {
	bothGlobs := strings.ContainsAny(a, "*?[") && strings.ContainsAny(b, "*?[")
	return bothGlobs || config.MatchesEvent(a, b) || config.MatchesEvent(b, a)
}
