package config

import (
	"cmp"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

type kind int

const (
	nullKind kind = iota
	scalarKind
	listKind
	mappingKind
)

// node is a YAML value with its aliases, merge keys and tags resolved.
type node struct {
	kind    kind
	at      position
	text    string // a scalar as written, so that 1.10 stays 1.10 where text is wanted
	literal any    // a scalar as YAML types it
	items   []*node
	entries []entry
	extent
}

type entry struct{ key, value *node }

// extent is a value's size once its aliases are expanded. They share nodes, so measuring costs nothing.
type extent struct{ values, bytes, depth int }

func (e *extent) include(child *node) {
	e.values += child.values
	e.bytes += child.bytes
	e.depth = max(e.depth, child.depth+1)
}

func (n *node) describe() string {
	switch n.kind {
	case listKind:
		return "a list"
	case mappingKind:
		return "a mapping"
	case nullKind:
		return cmp.Or(n.text, "empty")
	}
	return quote(n.text)
}

type treeBuilder struct {
	anchors  map[string]*node
	found    *problems
	oversize bool
}

func buildTree(body ast.Node, found *problems) *node {
	return (&treeBuilder{anchors: map[string]*node{}, found: found}).build(body)
}

func (b *treeBuilder) build(source ast.Node) *node {
	if source == nil || b.oversize {
		return &node{at: fileStart}
	}
	n := &node{at: positionOf(source.GetToken()), extent: extent{values: 1}}
	switch source := source.(type) {
	case *ast.AnchorNode:
		n = b.build(source.Value)
		b.anchors[source.Name.GetToken().Value] = n
		return n
	case *ast.AliasNode:
		return b.alias(source, n)
	case *ast.TagNode:
		return b.tagged(source)
	case *ast.MappingKeyNode:
		return b.build(source.Value)
	case *ast.MappingNode:
		b.fillMapping(n, source.Values)
	case *ast.MappingValueNode:
		b.fillMapping(n, []*ast.MappingValueNode{source})
	case *ast.SequenceNode:
		n.kind = listKind
		for _, value := range source.Values {
			item := b.build(value)
			if !source.IsFlowStyle {
				b.checkIndented(value, n.at)
			}
			n.items = append(n.items, item)
			n.include(item)
		}
	case *ast.NullNode:
		if written := source.GetToken(); written.Type == token.NullType {
			n.text = written.Value
		}
	case *ast.LiteralNode:
		n.setScalar(source.Value.Value, source.Value.Value)
	case ast.ScalarNode:
		n.setScalar(source.GetToken().Value, source.GetValue())
		if losesTab(source.GetToken()) {
			b.found.add(n.at, "there is a tab inside this unquoted text; use a space, or put the text in quotes")
		}
	default:
		b.found.add(n.at, "not valid YAML: unexpected %s", source.Type().YAMLName())
	}
	b.checkExtent(n)
	return n
}

// losesTab reports a tab between the words of a plain scalar, which the lexer drops, joining the words.
func losesTab(t *token.Token) bool {
	if t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType {
		return false
	}
	for line := range strings.Lines(t.Origin) {
		if strings.Contains(strings.TrimSpace(line), "\t") {
			return true
		}
	}
	return false
}

func (n *node) setScalar(text string, literal any) {
	n.kind, n.text, n.literal, n.bytes = scalarKind, text, literal, len(text)
}

func (b *treeBuilder) checkExtent(n *node) {
	switch {
	case b.oversize:
		return
	case n.depth > maxDepth:
		b.found.add(n.at, tooDeep, maxDepth)
	case n.values > maxValues:
		b.found.add(n.at, "this holds more than %d values once aliases are expanded, which is the limit", maxValues)
	case n.bytes > maxExpandedBytes:
		b.found.add(n.at, "this holds more than %d KiB of text once aliases are expanded, which is the limit",
			maxExpandedBytes>>10)
	default:
		return
	}
	b.oversize = true
}

func (b *treeBuilder) alias(source *ast.AliasNode, missing *node) *node {
	name := source.Value.GetToken().Value
	if target, ok := b.anchors[name]; ok {
		return target
	}
	b.found.add(missing.at, "alias %s has no anchor that ends before it; if it is a glob, put it in quotes", quote("*"+name))
	return missing
}

func (b *treeBuilder) tagged(source *ast.TagNode) *node {
	n := *b.build(source.Value)
	switch tag := source.Start.Value; tag {
	case "!!str":
		if n.kind == scalarKind {
			n.literal = n.text
		}
	case "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map":
	default:
		b.found.add(positionOf(source.Start), "YAML tag %s is not supported; if it is text, put it in quotes", quote(tag))
	}
	return &n
}

func (b *treeBuilder) fillMapping(n *node, pairs []*ast.MappingValueNode) {
	n.kind = mappingKind
	seen := map[string]position{}
	var merged []entry
	for i, pair := range pairs {
		key, value := b.build(pair.Key), b.build(pair.Value)
		b.checkIndented(pair.Value, key.at)
		if i == 0 {
			n.at = key.at
		}
		n.include(key)
		n.include(value)
		first, repeated := seen[key.text]
		switch {
		case b.oversize:
			return
		case pair.Key.IsMergeKey():
			merged = append(merged, b.mergeSource(key, value)...)
		case key.kind != scalarKind:
			b.found.add(key.at, "a key must be text, not %s; put it in quotes", key.describe())
		case repeated:
			b.found.add(key.at, "key %s is already set on line %d; keep one of them", quote(key.text), first.line)
		default:
			seen[key.text] = key.at
			n.entries = append(n.entries, entry{key, value})
		}
		b.checkExtent(n)
	}
	for _, each := range merged {
		if _, overridden := seen[each.key.text]; !overridden {
			seen[each.key.text] = each.key.at
			n.entries = append(n.entries, each)
		}
	}
}

// checkIndented catches the parser giving a bare dash or anchor the keys that follow it, which are not its own.
func (b *treeBuilder) checkIndented(value ast.Node, owner position) {
	if anchor, ok := value.(*ast.AnchorNode); ok {
		value = anchor.Value
	}
	mapping, ok := value.(*ast.MappingNode)
	if ok && !mapping.IsFlowStyle && len(mapping.Values) > 0 &&
		positionOf(mapping.Values[0].Key.GetToken()).column <= owner.column {
		b.found.add(owner, "a dash or an anchor here has no value; give it one, indented, or remove it")
	}
}

func (b *treeBuilder) mergeSource(key, value *node) []entry {
	sources := []*node{value}
	if value.kind == listKind {
		sources = value.items
	}
	var entries []entry
	for _, source := range sources {
		if source.kind != mappingKind {
			b.found.add(key.at, "<< merges a mapping or a list of mappings, not %s", source.describe())
		}
		entries = append(entries, source.entries...)
	}
	return entries
}
