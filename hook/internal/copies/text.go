package copies

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// documentGain is for a file that is one JSON document.
type documentGain struct {
	file, before string
	containers   []container
}

// container is an array or an object of a JSON document, with the members that it gained.
type container struct {
	path    string // for gjson
	members []member
}

type member struct{ key, value gjson.Result }

// BeginText notes what a text file holds.
func BeginText(_ context.Context, file string) (Gain, error) {
	if strings.HasSuffix(file, ".json") {
		data, err := os.ReadFile(file)
		if err != nil || gjson.ValidBytes(data) {
			return &documentGain{file: file, before: string(data)}, err
		}
	}
	return beginLines(file)
}

func (g *documentGain) End(context.Context) error {
	data, err := os.ReadFile(g.file)
	if err != nil {
		return err
	}
	if !gjson.ValidBytes(data) {
		return errors.New("its store is no longer one JSON document")
	}
	g.findContainers("@this", gjson.Parse(g.before), gjson.ParseBytes(data))
	return nil
}

func (g *documentGain) findContainers(path string, before, after gjson.Result) {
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

func (g *documentGain) Repeat(_ context.Context, each []Copy) error {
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
