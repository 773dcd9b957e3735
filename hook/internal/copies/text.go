package copies

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// textGain is for a file of lines, or one JSON document.
type textGain struct {
	file, before string
	// lines were put in after heading, or at the end if atEnd is set.
	heading, lines string
	atEnd          bool
	containers     []container
}

// container is an array or an object of a JSON document, with the members that it gained.
type container struct {
	path    string // for gjson
	members []member
}

type member struct{ key, value gjson.Result }

// BeginText notes what a text file holds.
func BeginText(_ context.Context, file string) (Gain, error) {
	data, err := os.ReadFile(file)
	return &textGain{file: file, before: string(data)}, err
}

func (g *textGain) End(context.Context) error {
	data, err := os.ReadFile(g.file)
	if err != nil {
		return err
	}
	after := string(data)
	if strings.HasSuffix(g.file, ".json") && gjson.Valid(g.before) && gjson.Valid(after) {
		g.findContainers("@this", gjson.Parse(g.before), gjson.Parse(after))
		return nil
	}
	old, now := slices.Collect(strings.Lines(g.before)), slices.Collect(strings.Lines(after))
	if len(now) <= len(old) {
		return nil // such as a summary that is written over
	}
	kept := 0
	for kept < len(old) && old[kept] == now[kept] {
		kept++
	}
	end := kept + len(now) - len(old)
	if !slices.Equal(old[kept:], now[end:]) {
		return errors.New("it rewrites its store as it adds to it")
	}
	g.heading, g.lines, g.atEnd = strings.Join(old[:kept], ""), strings.Join(now[kept:end], ""), kept == len(old)
	return nil
}

func (g *textGain) findContainers(path string, before, after gjson.Result) {
	known, grown := map[string]gjson.Result{}, container{path: path}
	identity := func(key, value gjson.Result) string {
		if after.IsArray() {
			return value.Raw
		}
		return key.Str
	}
	before.ForEach(func(key, value gjson.Result) bool {
		known[identity(key, value)] = value
		return true
	})
	after.ForEach(func(key, value gjson.Result) bool {
		if old, held := known[identity(key, value)]; !held {
			grown.members = append(grown.members, member{key, value})
		} else if after.IsObject() && value.Type == gjson.JSON && old.Type == gjson.JSON {
			g.findContainers(path+"."+gjson.Escape(key.Str), old, value)
		}
		return true
	})
	if len(grown.members) > 0 {
		g.containers = append(g.containers, grown)
	}
}

func (g *textGain) Repeat(_ context.Context, each []Copy) error {
	data, err := os.ReadFile(g.file)
	if err != nil {
		return err
	}
	text := string(data)
	for _, grown := range g.containers {
		if text, err = grown.repeat(text, each); err != nil {
			return err
		}
	}
	if g.lines != "" {
		var added strings.Builder
		for _, c := range each {
			added.WriteString(c.Renamer.Replace(g.lines))
		}
		at := len(text)
		if !g.atEnd && strings.HasPrefix(text, g.heading) {
			at = len(g.heading)
		}
		text = text[:at] + added.String() + text[at:]
	}
	return os.WriteFile(g.file, []byte(text), 0o644)
}

// repeat returns the document with the copies before the container's closing bracket.
func (c container) repeat(document string, each []Copy) (string, error) {
	found := gjson.Get(document, c.path)
	raw := strings.TrimSpace(found.Raw)
	start := strings.Index(document, raw)
	if found.Type != gjson.JSON || start < 0 || strings.TrimSpace(raw[1:len(raw)-1]) == "" {
		return "", errors.New("it rearranges the JSON of its store")
	}
	var added strings.Builder
	for _, one := range each {
		for _, m := range c.members {
			added.WriteString(",")
			if found.IsObject() {
				added.WriteString(strconv.Quote(one.unique(m.key.Str)) + ":")
			}
			added.WriteString(one.Renamer.Replace(m.value.Raw))
		}
	}
	end := start + len(raw) - 1
	return document[:end] + added.String() + document[end:], nil
}
