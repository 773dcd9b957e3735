package openapi

import (
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/internal/lazy"
)

// operation is one method of one path.
type operation struct {
	method, path string
	item, node   object     // the path's entry, and the method's within it
	segments     []segment  // of the path
	bases        [][]string // the segments of each server's base path

	reading sync.Once
	rules   *rules
}

// segment has the literal parts of a path's segment, between which its variables stand: {"", ".json"} for {id}.json.
type segment []string

var (
	methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

	variable = lazy.Pattern(`\{[^{}]*\}`)
	// origin matches the start of a server's URL: a scheme and a host, or a variable or a host alone.
	origin = lazy.Pattern(`^([^/]*//[^/]*|\{[^/]*|[^/]+[.:][a-zA-Z]{2,}[^/]*)`)
)

func operationsOf(all files, document object) (operations []*operation) {
	usual := basesOf(document, [][]string{split(asText(document["basePath"]))})
	paths := asObject(document["paths"])
	for _, path := range sortedKeys(paths) {
		item := all.resolve(paths[path])
		for _, method := range methods {
			node := all.resolve(item[method])
			if node == nil || strings.HasPrefix(path, "x-") {
				continue
			}
			operations = append(operations, &operation{
				method: strings.ToUpper(method), path: path, item: item, node: node,
				segments: segmentsOf(path), bases: basesOf(node, basesOf(item, usual)),
			})
		}
	}
	return operations
}

// basesOf gives the base paths of a node's servers, or else those that it inherits.
func basesOf(node object, inherited [][]string) (bases [][]string) {
	for _, server := range asList(node["servers"]) {
		address := asText(asObject(server)["url"])
		variables := asObject(asObject(server)["variables"])
		byDefault := variable().ReplaceAllStringFunc(address, func(name string) string {
			return asText(asObject(variables[strings.Trim(name, "{}")])["default"])
		})
		// A variable may hold several segments by default, or else any one.
		bases = append(bases, split(origin().ReplaceAllString(byDefault, "")))
		if byDefault != address {
			bases = append(bases, split(origin().ReplaceAllString(address, "")))
		}
	}
	if bases == nil {
		return inherited
	}
	return bases
}

// split gives a path's segments. It drops empty ones, since APIs mostly overlook a doubled or a final slash.
func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func segmentsOf(path string) (segments []segment) {
	// Some files add a query or a fragment, to list one path twice.
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	for _, text := range split(path) {
		segments = append(segments, variable().Split(unescape(text), -1))
	}
	return segments
}

// match gives the operation for a request, or nil. Of several, it takes the one that is literal soonest.
func (s *Spec) match(method, path string) *operation {
	asked := split(path)
	for i := range asked {
		asked[i] = unescape(asked[i])
	}
	var best *operation
	var bestRanks []int
	for _, each := range s.operations {
		if !strings.EqualFold(each.method, method) {
			continue
		}
		ranks, matches := each.rank(asked)
		if matches && (best == nil || slices.Compare(ranks, bestRanks) > 0) {
			best, bestRanks = each, ranks
		}
	}
	if best == nil && strings.EqualFold(method, "HEAD") {
		return s.match("GET", path)
	}
	return best
}

// rank says how closely the operation matches each of a request's segments, if it matches them all.
func (o *operation) rank(asked []string) (ranks []int, matches bool) {
	start := len(asked) - len(o.segments)
	if start < 0 || !slices.ContainsFunc(o.bases, func(base []string) bool { return isBase(base, asked[:start]) }) {
		return nil, false
	}
	ranks = slices.Repeat([]int{literalRank}, start)
	for i, each := range o.segments {
		if !each.matches(asked[start+i]) {
			return nil, false
		}
		ranks = append(ranks, each.rank())
	}
	return ranks, true
}

func isBase(base, asked []string) bool {
	return slices.EqualFunc(base, asked, func(own, text string) bool { return own == text || strings.Contains(own, "{") })
}

// literalRank is above that of any segment with a variable.
const literalRank = maxBytes

func (s segment) rank() int {
	if len(s) == 1 {
		return literalRank
	}
	return len(strings.Join(s, ""))
}

// matches reports whether the text has the literal parts in order, with something for each variable.
func (s segment) matches(text string) bool {
	if len(s) == 1 {
		return s[0] == text
	}
	text, starts := strings.CutPrefix(text, s[0])
	text, ends := strings.CutSuffix(text, s[len(s)-1])
	if !starts || !ends {
		return false
	}
	for _, part := range s[1 : len(s)-1] {
		if text == "" {
			return false
		}
		_, text, _ = strings.Cut(text[1:], part)
	}
	return text != ""
}
