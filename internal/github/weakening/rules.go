package weakening

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
)

// rule notes what may check less between two values of a key.
type rule func(c *comparer, at path, before, after reflect.Value)

// ruleNamed returns the rule that a key's weaker tag names, or nil.
// A time limit is "changed": a longer one lets a hang pass, and a shorter one can fail a case on both sides.
func ruleNamed(name string) rule {
	return map[string]rule{
		"never":      (*comparer).harmless,
		"changed":    (*comparer).mustStay,
		"shrunk":     (*comparer).mayGrow,
		"lowered":    (*comparer).mayRise,
		"workspace":  (*comparer).workspace,
		"skip":       (*comparer).skip,
		"paths":      (*comparer).paths,
		"volatile":   (*comparer).volatile,
		"thresholds": (*comparer).thresholds,
		"suites":     (*comparer).suites,
	}[name]
}

// suites compares the section of each suite that ran before.
func (c *comparer) suites(_ path, before, after reflect.Value) {
	for _, suite := range plan.ConfigFormat {
		old, now := before.Interface().(config.Sections)[suite.Key], after.Interface().(config.Sections)[suite.Key]
		if old == nil {
			continue
		}
		if now != nil && suite.Align != nil {
			suite.Align(old, now)
		}
		c.mayGrow(path{}.field(suite.Key), reflect.ValueOf(old).Elem(), reflect.Indirect(reflect.ValueOf(now)))
	}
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

// skip is for a list of globs of cases to leave out.
func (c *comparer) skip(at path, before, after reflect.Value) {
	for _, pattern := range after.Interface().([]string) {
		covers := func(old string) bool { return config.MatchesCase(old, pattern) }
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

// filesIn returns the ids of a folder's files, by their paths below it. A submodule stands for all that it holds.
// The repository's root gives none, since every pull request changes that.
func filesIn(files map[string]string, folder string) map[string]string {
	folder = filepath.Clean(folder) + "/"
	found := map[string]string{}
	for file, id := range files {
		if name, inside := strings.CutPrefix(file, folder); inside {
			found[name] = id
		} else if strings.HasPrefix(folder, file+"/") {
			found[""] = id
		}
	}
	return found
}
