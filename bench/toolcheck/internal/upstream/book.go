package upstream

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/openapi"
	"github.com/benchbot/benchbot/internal/standin"
)

// Book has the replies that hold for both sides and for every call.
type Book struct {
	replies []Reply
	spec    *openapi.Spec
	files   map[string][]byte
	// structs are the shapes that base's Go source decodes into.
	structs func() []*Shape
	// AtStart are the routes that a subject needs in order to start. They are set before the sides run at once.
	AtStart []*Route
}

// maxFileBytes is the size of the largest file that a reply may name.
const maxFileBytes = 4 << 20

// NewBook reads the files that the section names, below root. Source is the checkout of the side that replies are learnt on.
func NewBook(section *toolcheckconfig.Section, root, source string) (*Book, error) {
	b := &Book{replies: section.Upstream.Replies, files: map[string][]byte{}}
	b.structs = sync.OnceValue(func() []*Shape { return structsIn(source) })
	replies := slices.Clone(b.replies)
	for _, script := range section.Scripts {
		for _, call := range script.Calls {
			replies = append(replies, call.Replies...)
		}
	}
	var err error
	for _, reply := range replies {
		if reply.File == "" {
			continue
		}
		if b.files[reply.File], err = readReply(root, reply.File); err != nil {
			return nil, fmt.Errorf("the reply for %s: %w", reply.Match, err)
		}
	}
	if section.Upstream.OpenAPI == "" {
		return b, nil
	}
	if b.spec, err = openapi.Load(root, section.Upstream.OpenAPI); err != nil {
		return nil, fmt.Errorf("toolcheck.upstream.openapi: %w", err)
	}
	return b, nil
}

func readReply(root, name string) ([]byte, error) {
	file, err := os.OpenInRoot(root, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxFileBytes:
		return nil, fmt.Errorf("%s is over %d MiB", name, maxFileBytes>>20)
	case !strings.HasSuffix(strings.ToLower(name), ".json"):
		return data, nil
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, fmt.Errorf("%s is not JSON: %w", name, err)
	}
	return data, nil
}

// bytesOf gives a reply's body.
func (b *Book) bytesOf(reply Reply) []byte {
	if text, isText := reply.Body.(string); isText {
		return []byte(text)
	}
	if reply.Body == nil {
		return b.files[reply.File]
	}
	data, _ := json.Marshal(reply.Body) // the config holds only what JSON can
	return data
}

// Objection says why the OpenAPI file does not allow a request. Known is false if there is no file.
func (b *Book) Objection(request standin.Request) (objection string, known bool) {
	if b.spec == nil || IsTokenExchange(request) {
		return "", false
	}
	return b.spec.Objection(request.Method, request.Path, request.Query, request.Header, request.Body), true
}

// routeFor returns a new route for a request, with what is known of its reply before any call.
func (b *Book) routeFor(request standin.Request, arguments map[string]any) *Route {
	route := &Route{Match: matchOf(request, arguments), Shape: &Shape{}, TradesToken: IsTokenExchange(request)}
	if at := slices.IndexFunc(b.replies, func(reply Reply) bool { return matches(reply, request) }); at >= 0 {
		route.Shape, route.Status, route.containing = b.shapeOf(b.replies[at]), b.replies[at].Status, b.replies[at].Containing
	}
	for _, reply := range b.replies {
		if reply.Containing != "" && route.containing == "" && reply.Matches(request.Method, request.Host, request.Path) {
			route.exceptions = append(route.exceptions, reply)
		}
	}
	if route.Shape == nil || route.Shape.isSpelledOut {
		return route
	}
	if at := slices.IndexFunc(b.AtStart, func(r *Route) bool { return r.Covers(request) }); at >= 0 {
		return cloneRoutes(b.AtStart[at : at+1])[0]
	}
	if route.TradesToken {
		route.Shape = tokenShape()
	}
	if b.spec == nil {
		return route
	}
	status, declared, found := b.spec.Reply(request.Method, request.Path)
	switch {
	case declared != nil:
		route.Status, route.Shape = status, shapeOfForm(schema.FormOf(declared))
	case found:
		route.Status = status
	}
	return route
}

// shapeOf returns nil for a reply that is more than one JSON value for all requests, or is too large to vary.
func (b *Book) shapeOf(reply Reply) *Shape {
	const largest = 64 << 10
	data := b.bytesOf(reply)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // or a long id would lose its last digits
	var value any
	if reply.Containing != "" || reply.Times > 0 || len(reply.Headers) > 0 || reply.HangUp {
		return nil
	}
	if len(data) > largest || !json.Valid(data) || decoder.Decode(&value) != nil {
		return nil
	}
	if shape := shapeOfValue("", value); shape.IsContainer() {
		return shape
	}
	return nil
}

// fallback answers a request that nothing else does.
func (b *Book) fallback(request standin.Request) Reply {
	route := b.routeFor(request, nil)
	if route.Shape == nil { // the config's reply is used up
		route.Shape = &Shape{}
	}
	if len(route.Shape.parts) == 0 && route.Shape.Kind() == Object && route.Shape.form == nil {
		route.Shape.pad("id", "name", "ok", "success")
	}
	replies, _ := route.Replies(Filling{})
	return replies[len(route.exceptions)]
}

// IsTokenExchange reports whether a request trades one credential for another.
func IsTokenExchange(request standin.Request) bool {
	last := request.Path[strings.LastIndex(strings.TrimSuffix(request.Path, "/"), "/")+1:]
	isNamedSo := toolname.Has(last, "token", "login", "signin", "auth", "authenticate") || toolname.Has(request.Path, "oauth", "oauth2")
	return bytes.Contains(request.Body, []byte("grant_type")) || request.Query.Has("grant_type") || isNamedSo && !request.Reads()
}

func tokenShape() *Shape {
	s := new(Shape)
	s.pad("access_token", "token", "refresh_token", "expires_in", "token_type")
	s.field("token_type").value = "Bearer"
	return s
}

// pad gives an object fields that the tool has not asked for.
func (s *Shape) pad(names ...string) {
	wasSure := s.isSure
	for _, name := range names {
		s.grow(name).isFrozen = true
	}
	s.isSure = wasSure
}
