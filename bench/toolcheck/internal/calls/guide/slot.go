package guide

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// slot is a place in a tool's arguments that takes one plain value.
type slot struct {
	name string
	// top is the argument that holds it.
	top     string
	form    *schema.Form
	purpose purpose
	// list is the form of the nearest list that holds it, or nil. IsItem says that it is that list's item.
	list   *schema.Form
	isItem bool
	// required says that every call has it. The schema may say so, or the tool's errors.
	required bool
	// isScope says that it names a space of records apart from the default one, which each call about them must name too.
	isScope bool
	// twins counts the earlier slots of the operation that take the same values.
	twins int

	// sources are where its values may come from, the likeliest first.
	sources []source
	chosen  int
	// hinted says that an error has added to its sources.
	hinted bool
	// unusable says that no call with it has worked.
	unusable bool
}

// purpose is what an argument is for.
type purpose int

const (
	content purpose = iota // part of a record, or of a question
	setting                // how to go about it, such as a timeout
	limit
	offset
	page
	cursor
	sortKey
	direction
)

func purposeOf(s *slot, effect effect) purpose {
	has := func(words ...string) bool { return toolname.Has(s.name, words...) }
	isDirection := func(choice any) bool { return directionOf(choice) != 0 }
	switch {
	case has("timeout", "retries", "verbose", "debug", "proxy", "headers", "encoding"):
		return setting
	case effect != reads:
		return content
	case output.IsCursor(s.name), s.isText() && has("after", "next", "marker") && toolname.Has(s.form.Description, "page"):
		return cursor
	case s.isNumber() && (has("limit", "top", "k", "n", "count", "results", "last") || has("page") && has("size", "per")):
		return limit
	case s.isNumber() && has("max") && (len(toolname.Words(s.name)) == 1 || strings.HasSuffix(s.name, "s")):
		return limit
	case s.isNumber() && has("offset", "skip"):
		return offset
	case s.isNumber() && has("page"):
		return page
	case slices.ContainsFunc(s.form.Enum, isDirection), s.isFlag() && has("desc", "descending", "asc", "ascending"):
		return direction
	case len(s.form.Enum) > 0 && has("sort", "order"):
		return sortKey
	}
	return content
}

// directionOf gives 1 for a word that means ascending, -1 for one that means descending, and otherwise 0.
func directionOf(choice any) int {
	text, _ := choice.(string)
	switch {
	case toolname.Has(text, "asc", "ascending", "oldest"):
		return 1
	case toolname.Has(text, "desc", "descending", "newest"):
		return -1
	}
	return 0
}

func (s *slot) isNumber() bool { return s.form.Type == "integer" || s.form.Type == "number" }
func (s *slot) isID() bool     { return output.IsID(s.name) }

// isFlag goes by the name where the schema gives no type, or allows a flag beside a text.
func (s *slot) isFlag() bool {
	mayBeOne := s.form.Type == "" || slices.ContainsFunc(s.form.Others, func(other *schema.Form) bool { return other.Type == "boolean" })
	return s.form.Type == "boolean" || mayBeOne && toolname.Has(s.name, "is", "has", "needs", "needed", "should", "enabled", "include")
}

// isText reports whether the slot takes free text.
func (s *slot) isText() bool {
	return (s.form.Type == "string" || s.form.Type == "") && len(s.form.Enum) == 0 && !s.isFlag()
}

func (s *slot) isAmount() bool {
	return s.required && s.isNumber() && toolname.Has(s.name, "amount", "quantity", "qty", "delta", "units")
}

// isQuery reports whether the slot takes words to search for, in any part of a record.
func (s *slot) isQuery() bool {
	return s.isText() && toolname.Has(s.name, "query", "q", "search", "term", "keyword", "keywords", "pattern", "contains", "needle", "prefix")
}

// namesColumn reports whether the slot names a column of a table, or a field of a form.
func (s *slot) namesColumn() bool {
	return s.isText() && overlap(toolname.Stems(s.top), []string{"column", "field"}) && (s.name == s.top || toolname.Has(s.name, "name"))
}

// isProse reports whether the slot takes sentences, and not a name.
func (s *slot) isProse() bool {
	return toolname.Has(s.name, "description", "body", "content", "contents", "text", "message", "note", "notes", "comment",
		"details", "summary", "memo", "value", "payload", "observation", "observations", "markdown", "reason", "thought", "fact")
}

func (s *slot) source() source { return s.sources[s.chosen] }

// link is nil unless the slot's value comes from an earlier record.
func (s *slot) link() *link {
	if len(s.sources) == 0 {
		return nil
	}
	return s.source().link
}

// isInFull reports whether a full record has the slot. Flags and links are tried one at a time.
func (s *slot) isInFull() bool {
	return s.required || s.purpose == content && !s.unusable && !s.isFlag() && !s.isScope && s.link() == nil
}

// node is a part of a tool's arguments: an object, a list or a slot.
type node struct {
	name string
	// required is by the object that holds it.
	required bool
	form     *schema.Form
	members  []*node
	item     *node
	slot     *slot
}

// place is where a node stands in the arguments.
type place struct {
	top      string
	required bool // all the way from the root
	list     *schema.Form
	isItem   bool
	depth    int
}

// The most that is filled in of one tool's arguments. What is required beyond that gets its plainest value.
const (
	maxSlots = 60
	maxDepth = 6
)

func (op *operation) addNode(name string, form *schema.Form, at place) *node {
	n := &node{name: name, form: form}
	at.depth++
	switch {
	case at.depth > maxDepth || len(op.slots) >= maxSlots:
	case form.Type == "array" && at.depth > 1:
		at.list, at.isItem = form, true
		n.item = op.addNode(name, form.Items, at)
	case len(form.Properties) > 0 || at.depth == 1:
		for _, key := range form.Order {
			if _, isFixed := op.fixed[key]; isFixed && at.depth == 1 {
				continue
			}
			inner, required := at, slices.Contains(form.Required, key)
			inner.required, inner.isItem = at.required && required, false
			if at.depth == 1 {
				inner.top = key
			}
			member := op.addNode(key, form.Properties[key], inner)
			member.required = required
			n.members = append(n.members, member)
		}
	default:
		n.slot = &slot{name: name, top: at.top, form: form, list: at.list, isItem: at.isItem, required: at.required}
		op.slots = append(op.slots, n.slot)
	}
	return n
}

// filling says which slots a call has, and gives their values.
type filling struct {
	has func(*slot) bool
	// value is given the place of the slot's item in the outermost list that has several.
	value func(s *slot, item int) any
	// length gives that of a list, where it is not to be the least.
	length func(list *schema.Form) (int, bool)
}

// isWanted reports whether the call has any slot below the node.
func (n *node) isWanted(f filling) bool {
	switch {
	case n.slot != nil:
		return f.has(n.slot)
	case n.item != nil:
		return n.item.isWanted(f)
	}
	return slices.ContainsFunc(n.members, func(member *node) bool { return member.isWanted(f) })
}

// omitted is the value of a slot that is left out, though it is required.
type omitted struct{}

func (n *node) fill(f filling, item int) any {
	switch {
	case n.slot != nil:
		return f.value(n.slot, item)
	case n.item != nil:
		const mostItems = 20
		length, isSet := f.length(n.form)
		if !isSet {
			length = min(max(n.form.MinItems, 1), mostItems)
		}
		list := make([]any, length)
		for i := range list {
			list[i] = n.item.fill(f, item+i)
		}
		return list
	case n.members == nil && n.name != "":
		return n.form.Fit(nil)
	}
	object := map[string]any{}
	for _, member := range n.members {
		if !member.required && !member.isWanted(f) {
			continue
		}
		if value := member.fill(f, item); value != (omitted{}) {
			object[member.name] = value
		}
	}
	return object
}
