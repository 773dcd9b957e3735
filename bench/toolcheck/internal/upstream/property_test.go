package upstream_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/standin"
)

type object = map[string]any

func TestALearntRouteCoversItsOwnRequest(t *testing.T) {
	book := bookOf(t, t.TempDir(), toolcheckconfig.Upstream{})
	usual := []string{"v1", "things", "42", "bakoremix", "a%20b", "a%2Fb", "*", "a,b", "a:b", ":id", "x.json", "@me", "!a", "(a)", "$top"}
	for name, parts := range map[string][]string{
		"usual parts":            usual,
		"empty parts, and a URL": append([]string{"", "https://page.example"}, usual...), // as a reader of pages or an archive takes one
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			request := standin.Request{
				Method: rapid.SampledFrom([]string{"GET", "POST", "PROPFIND"}).Draw(t, "method"),
				Host:   rapid.SampledFrom([]string{"api.example", "bakoremix.api.example", "api.example:8443", "[::1]:81", "wiki"}).Draw(t, "host"),
				Path:   "/" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 4).Draw(t, "parts"), "/"),
			}
			arguments := object{"a": rapid.SampledFrom([]any{"things", "a b", 42.0, "", nil, []any{}}).Draw(t, "argument")}
			if route := routeOf(book, request, arguments); !route.Covers(request) {
				t.Fatalf("%q does not cover %s", route.Match, request)
			}
		}))
	}
}

var (
	plainNames = []string{"id", "title", "items", "total", "created_at", "url", "email", "status", "is_open", "page", "a.b"}
	// A plain reply keeps quiet about these.
	signalNames = []string{"error", "errors", "next", "next_cursor", "has_more"}

	plainLeaves = []object{
		{"type": "string"}, {"type": "integer"}, {"type": "number"}, {"type": "boolean"}, {"type": []any{"string", "null"}}, {},
		{"type": "string", "format": "date-time"}, {"type": "string", "format": "uuid"}, {"type": "array"}, {"type": "object"},
	}
	choiceLeaves = []object{
		{"type": "string", "enum": []any{"open", "closed"}}, {"type": "integer", "enum": []any{1, 2}}, {"const": "thing"},
		{"type": "string", "enum": []any{"pending", "failed"}},
	}
	boundedLeaves = []object{
		{"type": "integer", "minimum": 1, "maximum": 5}, {"type": "string", "maxLength": 2}, {"type": "string", "pattern": "^[A-Z]{3}$"},
		{"type": "array", "items": object{"type": "string"}, "maxItems": 1}, {"type": "object", "additionalProperties": false},
	}
)

// schemas gives those of objects and lists, to that depth.
func schemas(names []string, leaves []object, depth int) *rapid.Generator[object] {
	member := rapid.SampledFrom(leaves)
	if depth > 1 {
		member = rapid.OneOf(member, schemas(names, leaves, depth-1))
	}
	return rapid.Custom(func(t *rapid.T) object {
		properties, required := object{}, []string{}
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 1, 4, rapid.ID).Draw(t, "names") {
			properties[name] = member.Draw(t, name)
			if rapid.Bool().Draw(t, "required") {
				required = append(required, name)
			}
		}
		record := object{"type": "object", "properties": properties, "required": required}
		if rapid.Bool().Draw(t, "is a list") {
			return object{"type": "array", "items": record}
		}
		return record
	})
}

// routeBySchema returns the route of an operation whose reply has that schema.
func routeBySchema(t failer, root string, declared object) *upstream.Route {
	const form = `{"openapi": "3.1.0", "paths": {"/things": {"get": {"responses": {"200": {"content": {"application/json": {"schema": %s}}}}}}}}`
	must(t, os.WriteFile(filepath.Join(root, "api.json"), fmt.Appendf(nil, form, plainjson.Text(declared)), 0o644))
	return routeOf(bookOf(t, root, toolcheckconfig.Upstream{OpenAPI: "api.json"}), getThings, nil)
}

func asJSON(t failer, value any) (text string, decoded any) {
	data, err := json.Marshal(value)
	must(t, err)
	must(t, json.Unmarshal(data, &decoded))
	return string(data), decoded
}

func TestAReplyFromAnOpenAPISchemaIsValidForIt(t *testing.T) {
	root := t.TempDir()
	for name, generator := range map[string]*rapid.Generator[object]{
		"types":            schemas(plainNames, plainLeaves, 3),
		"errors and pages": schemas(slices.Concat(plainNames, signalNames), plainLeaves, 3),
		"choices":          schemas(plainNames, choiceLeaves, 2),
		"bounds":           schemas(plainNames, boundedLeaves, 2),
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			declared := generator.Draw(t, "schema")
			body, _ := routeBySchema(t, root, declared).Shape.Fill(upstream.Filling{})
			text, reply := asJSON(t, body)
			wanted, decoded := asJSON(t, declared)
			if err := schema.NewValidator(decoded).Check(reply); err != nil {
				t.Fatalf("%s is not valid for %s: %v", text, wanted, err)
			}
		}))
	}
}

func TestAFillingGivesTheSameJSONEachTimeWithEveryWordInIt(t *testing.T) {
	root := t.TempDir()
	generator := schemas(slices.Concat(plainNames, signalNames), slices.Concat(plainLeaves, choiceLeaves), 3)
	rapid.Check(t, func(t *rapid.T) {
		shape := routeBySchema(t, root, generator.Draw(t, "schema")).Shape
		how := upstream.Filling{
			Salt: rapid.String().Draw(t, "salt"), Paging: rapid.Bool().Draw(t, "paging"), Failing: rapid.Bool().Draw(t, "failing"),
			Items: rapid.Ptr(rapid.IntRange(0, 3), true).Draw(t, "items"), InnerItems: rapid.Ptr(rapid.IntRange(0, 3), true).Draw(t, "inner items"),
		}
		lacking := rapid.SampledFrom(plainNames).Draw(t, "lacking")
		lack := rapid.SampledFrom([]any{nil, upstream.Omitted{}}).Draw(t, "lack")
		how.Twist = func(s *upstream.Shape, usual any) any {
			if s.Name == lacking {
				return lack
			}
			return usual
		}
		body, given := shape.Fill(how)
		again, _ := shape.Fill(how)
		text, _ := asJSON(t, body)
		if second, _ := asJSON(t, again); second != text {
			t.Fatalf("first %s, then %s", text, second)
		}
		for _, value := range given {
			if value.Word != "" && strings.Count(text, value.Word) != 1 {
				t.Fatalf("want %q, of %s, once in %s", value.Word, value.Path, text)
			}
		}
	})
}

// The objects are of a type that == cannot compare.
func TestASchemaMayOfferObjectsAsChoices(t *testing.T) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("panic: %v", cause)
		}
	}()
	root := t.TempDir()
	routeBySchema(t, root, object{"type": "object", "properties": object{"size": object{"enum": []any{object{"w": 1}, object{"w": 2}}}}})
	study := upstream.NewStudy()
	desk := upstream.NewDesk(bookOf(t, root, toolcheckconfig.Upstream{OpenAPI: "api.json"}), nil)
	study.Learn(asking(desk, study, getThings, nil, func([]byte) upstream.Outcome { return upstream.Outcome{Text: "no"} }), true)
}
