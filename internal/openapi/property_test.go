package openapi

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/internal/mcp/schema"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

// spoil replaces a few parts of a value with junk.
func spoil(t *rapid.T, value any) any {
	if rapid.IntRange(0, 60).Draw(t, "spoil") == 30 {
		return clone(rapid.SampledFrom([]any{
			nil, true, 7.0, "", "array", "object", []any{}, []any{object{}}, object{}, object{"type": "array"},
			object{"$ref": "#"}, object{"$ref": "#/components/schemas/Order"}, object{"$ref": "#/paths/~1orders"},
		}).Draw(t, "junk"))
	}
	for i, item := range asList(value) {
		asList(value)[i] = spoil(t, item)
	}
	for _, name := range sortedKeys(asObject(value)) {
		asObject(value)[name] = spoil(t, asObject(value)[name])
	}
	return value
}

// However faulty the rest of a file is, a sound operation is found, schemas stand alone and objections are short.
func TestFaultsStayWhereTheyAre(t *testing.T) {
	root := t.TempDir()
	data, err := os.ReadFile("testdata/shop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		decoded, _ := decode("shop.yaml", data, new(int))
		document := asObject(decoded)
		document["components"] = spoil(t, document["components"])
		paths := asObject(document["paths"])
		for _, path := range sortedKeys(paths) {
			paths[path] = spoil(t, paths[path])
		}
		paths["/sound"] = object{"get": object{"responses": object{"202": object{}}}}
		text, _ := json.Marshal(document)
		if err := os.WriteFile(filepath.Join(root, "api.json"), text, 0o666); err != nil {
			t.Fatal(err)
		}
		spec, err := Load(root, "api.json")
		if err != nil {
			t.Fatal(err)
		}
		if status, _, _ := spec.Reply("GET", "/v2/sound"); status != 202 {
			t.Fatalf("the sound operation gives %d", status)
		}
		query := url.Values{"state": {"open"}}
		query.Add(rapid.SampledFrom([]string{"ids", "limit", "filter", "q"}).Draw(t, "name"), rapid.String().Draw(t, "value"))
		header := http.Header{"Content-Type": {rapid.SampledFrom([]string{jsonType, formType, multipartType}).Draw(t, "type")}}
		for method, query := range map[string]url.Values{"GET": query, "POST": nil} {
			_, body, _ := spec.Reply(method, "/v2/orders")
			err := schema.NewValidator(body).Check(nil)
			if body != nil && errors.Is(err, schema.ErrUnchecked) && !strings.Contains(err.Error(), "circle") {
				t.Fatalf("%v: %v", body, err)
			}
			objection := spec.Objection(method, "/v2/orders", query, header, []byte(`{"count": 1}`))
			if strings.Contains(objection, "\n") || len([]rune(objection)) > maxObjectionLength+1 {
				t.Fatalf("the objection is %q", objection)
			}
		}
	})
}
