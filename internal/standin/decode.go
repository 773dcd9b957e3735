package standin

import (
	"crypto/sha256"
	"fmt"
	"mime"
	"net/url"
	"strings"
	"unicode/utf8"
)

// decoded is a request as values of JSON's kinds. What makes up a GraphQL operation is taken out of the query and body.
type decoded struct {
	query      named
	body       any
	hasBody    bool
	operations []operation
}

func (r Request) decode() decoded {
	d := decoded{query: decodeParameters(r.Query), hasBody: len(r.Body) > 0}
	contentType := r.Header.Get("Content-Type")
	switch {
	case !d.hasBody:
		if found, ok := takeOperation("graphql", d.query); ok {
			d.operations = []operation{found}
		}
		return d
	case mediaType(contentType) == "application/graphql":
		if found, ok := takeOperation("graphql", map[string]any{"query": string(r.Body)}); ok {
			d.operations, d.hasBody = []operation{found}, false
			return d
		}
	}
	d.body = decodeBody(contentType, r.Body, 0)
	switch body := d.body.(type) {
	case map[string]any:
		if found, ok := takeOperation("graphql", body); ok {
			d.operations, d.hasBody = []operation{found}, len(body) > 0
		}
	case []any:
		d.operations = batchIn(body)
		d.hasBody = len(d.operations) == 0
	}
	return d
}

// decodeBody decodes a body, or a part that lies within that many multipart bodies.
// JSON is known by its looks too, since many clients leave its type out or get it wrong.
func decodeBody(contentType string, body []byte, depth int) any {
	media := mediaType(contentType)
	if strings.HasPrefix(media, "multipart/") {
		return decodeMultipart(contentType, body, depth)
	}
	if isForm(contentType, body) {
		return decodeParameters(parseForm(body))
	}
	if !strings.Contains(media, "json") && !opensJSON(body) {
		return clip(withoutBoundary(string(body)))
	}
	values, ok := decodeJSON(body)
	if !ok {
		return clip(withoutBoundary(string(body)))
	}
	if len(values) > 1 || strings.HasSuffix(media, "ndjson") || strings.HasSuffix(media, "jsonl") {
		return values
	}
	return values[0]
}

func mediaType(contentType string) string {
	media, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(media))
}

func isForm(contentType string, body []byte) bool {
	return mediaType(contentType) == "application/x-www-form-urlencoded" && !opensJSON(body)
}

// parseForm allows for a multipart body, since a form is the type that some clients give to any body.
func parseForm(body []byte) url.Values { return parseQuery(withoutBoundary(string(body))) }

func headerParameter(header, name string) (string, bool) {
	_, parameters, _ := mime.ParseMediaType(header) // a broken header has none
	value, ok := parameters[name]
	return value, ok
}

func decodeParameters(parameters url.Values) named {
	lists := map[string][]any{}
	for name, values := range parameters {
		for _, value := range values {
			lists[name] = append(lists[name], decodeParameter(value))
		}
	}
	return collapse(lists)
}

// decodeParameter gives the JSON object or list that a value holds, or else its text.
func decodeParameter(text string) any {
	if !utf8.ValidString(text) {
		return clip(text)
	}
	if opensJSON([]byte(text)) {
		if values, ok := decodeJSON([]byte(text)); ok && len(values) == 1 {
			return values[0]
		}
	}
	return text
}

// collapse gives a name that came once its value, and a repeated one the list of its values.
func collapse(lists map[string][]any) named {
	object := named{}
	for name, values := range lists {
		object[name] = values
		if len(values) == 1 {
			object[name] = values[0]
		}
	}
	return object
}

// clip gives a short text as it is. It shortens a long or binary one, with a digest that still tells it from others.
func clip(text string) string {
	isBinary := !utf8.ValidString(text) || strings.Contains(text, "\x00")
	if !isBinary && len(text) <= MaxText {
		return text
	}
	digest := sha256.Sum256([]byte(text))
	summary := fmt.Sprintf("(%d bytes, sha256 %x)", len(text), digest[:8])
	if isBinary {
		return summary
	}
	return strings.ToValidUTF8(text[:MaxText], "") + "… " + summary
}
