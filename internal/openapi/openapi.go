// Package openapi reads a web API's description, to say what the API would reply to a request and whether it
// would take that request.
//
// It sends nothing and makes up no values: package schema does that, from the schemas given here. A description is
// kept as decoded JSON, and an operation is interpreted only when a request matches it. That keeps a large file
// quick to load, and a fault in one operation away from the rest, where kin-openapi's loader refuses the whole file.
package openapi

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Spec is an API's description. It may be used from several goroutines.
type Spec struct {
	files      files
	operations []*operation
	queryKeys  []string
}

// Load reads an OpenAPI 3.0 or 3.1 or a Swagger 2 file, in JSON or YAML, at a path inside root, with the files that
// it refers to. It never reads the network or a file outside root: such a reference, like a broken one, stands for
// any value. It refuses files of more than 32 MiB together, and YAML whose aliases add over a million values.
func Load(root, path string) (*Spec, error) {
	spec, err := load(root, filepath.ToSlash(filepath.Clean(path)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return spec, nil
}

func load(root, path string) (*Spec, error) {
	// A Root keeps both ".." and a symlink from leading outside.
	folder, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	all, err := readFiles(folder, path)
	if err != nil {
		return nil, err
	}
	document := asObject(all[path])
	if document["openapi"] == nil && document["swagger"] == nil {
		return nil, fmt.Errorf("it is no OpenAPI file, since it has neither %q nor %q at the top", "openapi", "swagger")
	}
	spec := &Spec{files: all, operations: operationsOf(all, document), queryKeys: queryKeysOf(all, document)}
	if len(spec.operations) == 0 {
		return nil, fmt.Errorf("it has no operation under %q", "paths")
	}
	return spec, nil
}

// Reply gives the first 2xx status of the operation that a method and an escaped path match, and the JSON Schema of
// its JSON body, or nil for no such body. The schema stands alone, and is the caller's own: its references point
// into its $defs. An operation that lists no success gives 200, with its default reply if that is its only one.
func (s *Spec) Reply(method, path string) (status int, schema any, found bool) {
	matched := s.match(method, path)
	if matched == nil {
		return 0, nil, false
	}
	status, response := firstSuccess(asObject(matched.node["responses"]))
	body := jsonSchemaOf(s.files.resolve(response))
	if body == nil || status == 204 || strings.EqualFold(method, "HEAD") {
		return status, nil, true
	}
	return status, s.files.standAlone(body, inReplies), true
}

func firstSuccess(responses object) (status int, response any) {
	for _, code := range sortedKeys(responses) {
		if strings.EqualFold(code, "2XX") {
			return 200, responses[code]
		}
		status, err := strconv.Atoi(code)
		if err == nil && status/100 == 2 {
			return status, responses[code]
		}
	}
	// Beside other replies, the default one mostly describes an error.
	if len(responses) == 1 {
		return 200, responses["default"]
	}
	return 200, nil
}

// jsonSchemaOf gives the schema of a response's JSON body, or nil.
func jsonSchemaOf(response object) any {
	if schema := response["schema"]; schema != nil { // Swagger 2
		if asObject(schema)["type"] == "file" {
			return nil
		}
		return schema
	}
	content := asObject(response["content"])
	media, found := mediaFor(content, jsonType)
	if !found {
		return nil
	}
	if schema := asObject(media)["schema"]; schema != nil {
		return schema
	}
	return object{}
}

// mediaFor picks the entry of a content map for a media type. Any kind of JSON will do for another.
func mediaFor[T any](content map[string]T, wanted string) (media T, found bool) {
	family, _, _ := strings.Cut(wanted, "/")
	for _, suits := range []func(string) bool{
		func(name string) bool { return name == wanted },
		func(name string) bool { return isJSON(name) && isJSON(wanted) },
		func(name string) bool { return name == family+"/*" || name == "*/*" },
	} {
		for _, name := range sortedKeys(content) {
			if suits(bareMediaType(name)) {
				return content[name], true
			}
		}
	}
	return media, false
}

func bareMediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func isJSON(mediaType string) bool {
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}

// The functions below give a zero value for a part of the wrong type, which is how a faulty part is passed over.

type object = map[string]any

func asObject(value any) object { node, _ := value.(object); return node }
func asList(value any) []any    { list, _ := value.([]any); return list }
func asText(value any) string   { text, _ := value.(string); return text }

func sortedKeys[T any](node map[string]T) []string { return slices.Sorted(maps.Keys(node)) }
