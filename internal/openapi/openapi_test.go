package openapi

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/benchbot/benchbot/internal/mcp/schema"
)

func mustLoad(t *testing.T, root, path string) *Spec {
	t.Helper()
	spec, err := Load(root, path)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestReplyFindsTheOperation(t *testing.T) {
	spec := mustLoad(t, "testdata", "shop.yaml")
	for request, want := range map[string]string{
		"GET /v2/orders":        "200 array",
		"GET /v2/orders/":       "200 array",
		"HEAD /v2/orders":       "200",
		"POST /v2/orders":       "201 object",
		"GET /v2/orders/a%2Fb":  "200 object",
		"GET /v2/orders/latest": "203",
		"GET /v2/orders/7.pdf":  "206",
		"DELETE /v2/orders/7":   "204",
		"PUT /files/uploads":    "200",
		"POST /v2/faulty":       "200",
		"GET /v2/faulty":        "not found",
		"PUT /v2/uploads":       "not found",
		"GET /orders":           "not found",
		"GET /v2/orders/a/b":    "not found",
	} {
		method, path, _ := strings.Cut(request, " ")
		status, body, found := spec.Reply(method, path)
		got := fmt.Sprint(status)
		if body != nil {
			got += " " + schema.FormOf(body).Type
		}
		if !found {
			got = "not found"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}

func TestReplySchemaStandsAlone(t *testing.T) {
	_, body, _ := mustLoad(t, "testdata", "shop.yaml").Reply("GET", "/v2/orders/7")
	form := schema.FormOf(body)
	if diff := cmp.Diff([]string{"id", "count", "note", "parent"}, form.Order); diff != "" {
		t.Error(diff)
	}
	if !form.Properties["note"].Nullable || form.Properties["parent"].Type != "object" {
		t.Errorf("the schema is %v", body)
	}
	if err := schema.NewValidator(body).Check(form.Fit(nil)); err != nil {
		t.Error(err)
	}
}

func TestObjection(t *testing.T) {
	const parts = "--b\r\nContent-Disposition: form-data; name=%q\r\n\r\n1\r\n--b--\r\n"
	shop, pets := mustLoad(t, "testdata", "shop.yaml"), mustLoad(t, "testdata", "swagger.json")
	for _, test := range []struct{ request, contentType, body, want string }{
		{request: "GET /v2/orders?state=open&limit=5&ids=1,2&filter[tag]=x&api_key=k&q="},
		{request: "GET /v2/order", want: "the API has no operation GET /v2/order"},
		{request: "GET /v2/orders", want: `the required query parameter "state" is missing`},
		{request: "GET /v2/orders?state=open&size=5", want: `the query parameter "size" is not declared`},
		{request: "GET /v2/orders?state=open&limit=x", want: `"limit" cannot be "x": it must be of type integer`},
		{request: "GET /v2/orders?state=open&limit=101", want: "at most 100"},
		{request: "GET /v2/orders?state=open&ids=1,x", want: "its items must be of type integer"},
		{request: "GET /v2/orders?state=shut", want: "allowed values"},
		{request: "POST /v2/orders", want: "the required body is missing"},
		{request: "POST /v2/orders", body: `{"count": 1, "note": null}`},
		{request: "POST /v2/orders", body: `{"count": 0}`, want: "the body breaks its schema: at '/count'"},
		{request: "POST /v2/orders", body: `{"count": 1, "parent": {}}`, want: "missing property 'count'"},
		{request: "POST /v2/orders", body: `{`, want: "not valid JSON"},
		{request: "POST /v2/orders", contentType: "text/plain", body: "x", want: "the body is text/plain, not application/json"},
		{request: "POST /v2/orders", contentType: formType, body: "count=1"},
		{request: "POST /v2/orders", contentType: formType, body: "count=x", want: `form field "count" cannot be`},
		{request: "POST /v2/orders", contentType: multipartType + "; boundary=b", body: fmt.Sprintf(parts, "count")},
		{request: "POST /v2/orders", contentType: multipartType + "; boundary=b", body: fmt.Sprintf(parts, "n"), want: "missing"},
		{request: "POST /v2/faulty?any=1", body: `{"n": 1, "x": []}`},
		{request: "POST /v2/faulty", body: `{"n": "1"}`, want: "want integer"},
		{request: "GET /api/pets?ids=1,2"},
		{request: "GET /api/pets?ids=x", want: "integer"},
		{request: "POST /api/pets", body: `{"name": "Rex"}`},
		{request: "POST /api/pets", body: `{}`, want: "missing property 'name'"},
		{request: "PUT /api/pets", contentType: formType, body: "age=3"},
		{request: "PUT /api/pets", contentType: formType, body: "years=3", want: `"age" is missing`},
	} {
		t.Run(test.request, func(t *testing.T) {
			t.Parallel()
			method, target, _ := strings.Cut(test.request, " ")
			address, _ := url.Parse(target)
			spec := shop
			if strings.HasPrefix(target, "/api") {
				spec = pets
			}
			header := http.Header{"Content-Type": {test.contentType}}
			got := spec.Objection(method, address.EscapedPath(), address.Query(), header, []byte(test.body))
			if !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestReferencesStayInsideTheRoot(t *testing.T) {
	folder := folderWith(t, map[string]string{
		"outside.yaml":       "type: boolean",
		"repo/api/main.yaml": "openapi: 3.1.0\npaths: {/a: {$ref: paths/a.yaml}}",
		"repo/types.json":    `{"a/b": {"$ref": "#/Count"}, "Count": {"type": ["integer", "null"]}}`,
		"repo/api/paths/a.yaml": `get: {responses: {200: {content: {application/json: {schema: {properties: {
  inside: {$ref: "../../types.json#/a~1b"}, above: {$ref: ../../../outside.yaml}, linked: {$ref: ../../link.yaml},
  remote: {$ref: "https://api.example/type.yaml"}}}}}}}}`,
	})
	root := filepath.Join(folder, "repo")
	if err := os.Symlink("../outside.yaml", filepath.Join(root, "link.yaml")); err != nil {
		t.Fatal(err)
	}
	_, body, _ := mustLoad(t, root, "api/main.yaml").Reply("GET", "/a")
	types := map[string]string{}
	for name, form := range schema.FormOf(body).Properties {
		types[name] = form.Type
	}
	if diff := cmp.Diff(map[string]string{"inside": "integer", "above": "", "linked": "", "remote": ""}, types); diff != "" {
		t.Error(diff)
	}
}

func TestLoadNamesTheFileAndTheCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	root := folderWith(t, map[string]string{
		"bomb.yaml": bomb, "circle.yaml": "a: &a [*a]", "empty.yaml": "", "bare.yaml": "openapi: 3.0.0",
		"cut.json": "{\n\"openapi\": [", "bad.yaml": "a: b: c", "wide.json": "{\x00}\x00", "huge.json": "", "folder/a": "",
	})
	if err := os.Truncate(filepath.Join(root, "huge.json"), maxBytes+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"bomb.yaml": "aliases add more than the limit", "circle.yaml": "itself", "empty.yaml": "no OpenAPI file",
		"bare.yaml": "no operation", "cut.json": "not valid JSON: line 2", "bad.yaml": "not valid YAML",
		"wide.json": "save it as UTF-8", "huge.json": "limit of 32 MiB", "folder": "not a regular file",
		"absent.json": "no such file", "../above.json": "escapes",
	} {
		_, err := Load(root, path)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestLoadTakesFilesAsWindowsSavesThem(t *testing.T) {
	for _, name := range []string{"shop.yaml", "swagger.json"} {
		plain, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(plain))
		crlf := strings.ReplaceAll(string(plain), "\n", "\r\n")
		for _, variant := range []string{wide, crlf, "\ufeff" + string(plain)} {
			got := mustLoad(t, folderWith(t, map[string]string{name: variant}), name)
			if diff := cmp.Diff(mustLoad(t, "testdata", name).files, got.files); diff != "" {
				t.Error(diff)
			}
		}
	}
}
