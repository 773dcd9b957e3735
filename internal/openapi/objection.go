package openapi

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/benchbot/benchbot/internal/phrase"
)

const maxObjectionLength = 240

// Objection says in one short sentence why a request is not valid by the file, or gives "" if it is valid. The path
// is escaped. It checks the operation, the query and the body, but not security, other headers or the path's values.
func (s *Spec) Objection(method, path string, query url.Values, header http.Header, body []byte) string {
	matched := s.match(method, path)
	if matched == nil {
		return phrase.OneLine(fmt.Sprintf("the API has no operation %s %s", method, path), maxObjectionLength)
	}
	matched.reading.Do(func() { matched.rules = s.rulesOf(matched) })
	objection := matched.rules.query.objection("query parameter", query)
	if objection == "" {
		objection = matched.rules.body.objection(header.Get("Content-Type"), body)
	}
	return phrase.OneLine(objection, maxObjectionLength)
}

// rules are what an operation asks of a request.
type rules struct {
	query fields
	body  *bodyRule
}

func (s *Spec) rulesOf(o *operation) *rules {
	r := &rules{}
	var declared []object
	// The operation's own parameters come first, since they override those of its path.
	for _, each := range slices.Concat(asList(o.node["parameters"]), asList(o.item["parameters"])) {
		parameter := s.files.resolve(each)
		isSame := func(other object) bool {
			return asText(other["name"]) == asText(parameter["name"]) && asText(other["in"]) == asText(parameter["in"])
		}
		switch {
		case asText(parameter["name"]) == "" && parameter["in"] != "body":
			r.query.open = true // it cannot be read, so it may have any name
		case !slices.ContainsFunc(declared, isSame):
			declared = append(declared, parameter)
		}
	}
	for _, parameter := range declared {
		if parameter["in"] == "query" {
			r.query.add(s.files, parameter)
		}
	}
	for _, name := range s.queryKeys {
		r.query.add(s.files, object{"name": name})
	}
	r.body = newBodyRule(s.files, o.node, declared)
	return r
}

// queryKeysOf gives the query parameters that may carry a key, which no operation has to declare.
func queryKeysOf(all files, document object) (names []string) {
	for _, schemes := range []any{document["securityDefinitions"], asObject(document["components"])["securitySchemes"]} {
		for _, each := range asObject(schemes) {
			scheme := all.resolve(each)
			if scheme["in"] == "query" {
				names = append(names, asText(scheme["name"]))
			}
			if scheme["type"] == "oauth2" {
				names = append(names, "access_token")
			}
		}
	}
	return names
}
