package config

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

var (
	errTooDeep = fmt.Errorf("this nests more than %d levels deep, which is the limit", maxDepth)
	knownTags  = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map"}
)

// extent is a value's size once its aliases are expanded.
type extent struct{ values, bytes, depth int }

// resolver turns a parsed document into plain values. It puts each alias's value in its place,
// spells out merge keys, and refuses what a config has no use for or is too large.
type resolver struct {
	lines    [][]rune
	found    *problems
	extents  map[*yaml.Node]extent // of the nodes that are resolved
	oversize bool
}

// resolve edits a node, and returns the one that stands for it. Aliases share their value, so that costs nothing.
func (r *resolver) resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		if _, ended := r.extents[n.Alias]; ended {
			return n.Alias
		}
		r.found.add(positionOf(n), "alias %s has no anchor that ends before it", Quote("*"+n.Value))
		return emptyFile
	}
	r.checkTag(n)
	n.Value = unmaskSurrogates(n.Value)
	if n.Kind == yaml.MappingNode && len(n.Content) > 0 {
		n.Line, n.Column = n.Content[0].Line, n.Content[0].Column
		r.splitTightPairs(n)
	}
	size := extent{values: 1, bytes: len(n.Value)}
	for i, child := range n.Content {
		n.Content[i] = r.resolve(child)
		part := r.extents[n.Content[i]]
		size = extent{size.values + part.values, size.bytes + part.bytes, max(size.depth, part.depth+1)}
	}
	r.extents[n] = size
	r.checkExtent(n)
	if n.Kind == yaml.MappingNode && !r.oversize {
		r.flatten(n)
	}
	return n
}

// splitTightPairs reads {limit:5} as {limit: 5}, which is what was meant. To YAML it is one key with no value.
func (r *resolver) splitTightPairs(mapping *yaml.Node) {
	const needsSpace = "there must be a space after the colon of %s"
	for key, value := range entriesOf(mapping) {
		name, rest, hasColon := strings.Cut(key.Value, ":")
		if mapping.Style != yaml.FlowStyle || key.Style != 0 || !hasColon {
			continue
		}
		hasValue := !isNull(value) || value.Value != ""
		if hasValue {
			// A key may hold a colon, as qwen3:8b does. But YAML cuts {note:"a: b"} in two inside the quotes.
			if strings.IndexAny(rest, `"'`) == 0 {
				r.found.add(positionOf(key), needsSpace, Quote(name+":"))
			}
			continue
		}
		if strings.HasPrefix(rest, "//") { // an address
			continue
		}
		var document yaml.Node
		err := yaml.Load([]byte(rest), &document)
		if err != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.ScalarNode {
			r.found.add(positionOf(key), needsSpace, Quote(name+":"))
			continue
		}
		*value = *document.Content[0]
		value.Line, value.Column = key.Line, key.Column+utf8.RuneCountInString(name)+1
		key.Value, key.Tag = name, "!!str"
	}
}

// checkTag mostly finds a glob or a command that starts with "!" and has no quotes.
func (r *resolver) checkTag(n *yaml.Node) {
	const unsupported = "YAML tag %s is not supported; if it is text, put it in quotes"
	isTagged := n.Style&yaml.TaggedStyle != 0
	switch {
	case isTagged && !slices.Contains(knownTags, n.Tag):
		r.found.add(positionOf(n), unsupported, Quote(n.Tag))
	case !isTagged && n.Kind == yaml.ScalarNode && r.runeAt(n) == '!': // a bare "!" leaves no trace in the node
		r.found.add(positionOf(n), unsupported, Quote("!"))
	}
}

func (r *resolver) runeAt(n *yaml.Node) rune {
	at := positionOf(n)
	if at.line > len(r.lines) || at.column > len(r.lines[at.line-1]) {
		return 0
	}
	return r.lines[at.line-1][at.column-1]
}

func (r *resolver) checkExtent(n *yaml.Node) {
	switch size, at := r.extents[n], positionOf(n); {
	case r.oversize:
		return
	case size.depth > maxDepth:
		r.found.add(at, "%v", errTooDeep)
	case size.values > maxValues:
		r.found.add(at, "this holds more than %d values once aliases are expanded, which is the limit", maxValues)
	case size.bytes > maxExpandedBytes:
		r.found.add(at, "this holds more than %d KiB of text once aliases are expanded, which is the limit", maxExpandedBytes>>10)
	default:
		return
	}
	r.oversize = true
}

// flatten leaves a mapping with each key once: its own keys, and then those that << brings in.
func (r *resolver) flatten(mapping *yaml.Node) {
	var content, sources []*yaml.Node
	seen := map[string]*yaml.Node{}
	for key, value := range entriesOf(mapping) {
		switch first := seen[key.Value]; {
		case key.Tag == "!!merge":
			sources = append(sources, r.mergeSources(key, value)...)
		case key.Kind != yaml.ScalarNode || isNull(key):
			r.found.add(positionOf(key), "a key must be text, not %s; put it in quotes", describe(key))
		case first != nil:
			r.found.add(positionOf(key), "key %s is already set on line %d; keep one of them", Quote(key.Value), first.Line)
		default:
			seen[key.Value], content = key, append(content, key, value)
		}
	}
	for _, source := range sources {
		for key, value := range entriesOf(source) {
			if seen[key.Value] == nil {
				seen[key.Value], content = key, append(content, key, value)
			}
		}
	}
	mapping.Content = content
}

func (r *resolver) mergeSources(key, value *yaml.Node) (sources []*yaml.Node) {
	for _, source := range itemsOf(value) {
		if source.Kind != yaml.MappingNode {
			r.found.add(positionOf(key), "<< merges a mapping or a list of mappings, not %s", describe(source))
			continue
		}
		sources = append(sources, source)
	}
	return sources
}

// entriesOf yields the keys of a mapping with their values.
func entriesOf(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// itemsOf gives the items of a list, or any other value as a list of one.
func itemsOf(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case isNull(n):
		return cmp.Or(n.Value, "empty")
	}
	return Quote(n.Value)
}

func positionOf(n *yaml.Node) position { return position{max(1, n.Line), max(1, n.Column)} }
