package guide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// Tool is what a subject declares of one tool.
type Tool struct {
	Name, Description string
	Form              *schema.Form
	ReadOnly          bool
}

// effect is what an operation does to the subject's records. Operations are explored in this order.
type effect int

const (
	adds effect = iota
	unknown
	reads
	changes
	deletes
)

// operation is one job of a tool. Most tools have one. A tool with an action to choose, or one that takes SQL, has several.
type operation struct {
	tool Tool
	// name is the tool's, and the action's.
	name   string
	verb   string
	nouns  []string
	effect effect
	// fixed are the arguments that choose the job. Render, if set, turns the slots' values into the tool's arguments.
	fixed  map[string]any
	render func(map[string]any) map[string]any
	// isForbidden says that the tool's description rules the job out.
	isForbidden bool
	root        *node
	slots       []*slot

	// What follows is learnt by calling it.
	works, slow, viewed, persists, yields, soundsDoubtful bool
	// isShown says that a reader has shown a word which it planted, and showsRecords that it is such a reader.
	isShown, showsRecords bool
	// findsAnything says that its search shows a record whatever is asked, so a hit proves nothing of the query.
	findsAnything bool
	// needs is a call that must come first, though no argument says so.
	needs *operation
	// ids are the fields of its result that name a record, with an example of each.
	ids       []idField
	views     []view
	lastError string
	doubted   *slot
	// study answers its requests while it is explored. Web is what that found, if it sends any that matter.
	study *upstream.Study
	web   *web
}

var verbs = map[effect][]string{
	reads: strings.Fields(`get list ls search read find show query view open describe status log diff count fetch lookup look recall
		retrieve check export stats statistics summary summarize report convert calculate compute history peek browse inspect info
		filter exists validate preview cat grep scan recent top`),
	adds: strings.Fields(`create add new insert append record register remember post import commit push enqueue book schedule
		link attach start submit write store save put set upsert`),
	changes: strings.Fields(`update edit modify rename move replace patch change complete mark toggle close reopen archive
		unarchive restore assign reschedule amend checkout`),
	deletes: strings.Fields(`delete del remove rm clear drop forget purge unlink detach reset erase destroy flush unset evict`),
}

// overwriting verbs make a record, or replace one that has the same key.
var overwriting = strings.Fields("write store save put set upsert")

// yielding verbs hand out the next record.
var yielding = strings.Fields("pop dequeue claim receive take next pull poll lease")

// opening verbs name a call that others may need first.
var opening = strings.Fields("connect init initialize initialise login authenticate")

var fillers = strings.Fields("by to from of for all with in on a an the and or many multiple batch bulk mcp tool")

func effectOf(word string) (effect, bool) {
	for effect, words := range verbs {
		if slices.Contains(words, word) {
			return effect, true
		}
	}
	return unknown, false
}

// operationsOf splits the tools into their jobs.
func operationsOf(tools []Tool) (operations []*operation) {
	shared := sharedWords(tools)
	for _, tool := range tools {
		for _, op := range jobsOf(tool) {
			op.tool = tool
			op.classify(shared)
			operations = append(operations, op)
		}
	}
	for _, op := range operations {
		op.classifyBeside(operations)
	}
	markScopes(operations)
	slices.SortStableFunc(operations, func(a, b *operation) int { return cmp.Compare(a.effect, b.effect) })
	return operations
}

// markScopes finds the optional texts that say where to look: a tool that reads has them too,
// and they have a default or a name such as namespace.
func markScopes(operations []*operation) {
	mayBeScope := func(s *slot) bool {
		fallback, _ := s.form.Default.(string)
		isNamedSo := toolname.Has(s.name, "namespace", "scope", "tenant", "collection", "bucket", "database", "db", "profile", "session")
		return !s.required && s.list == nil && s.isText() && s.purpose == content && (fallback != "" || isNamedSo)
	}
	read, written := map[string]bool{}, map[string]bool{}
	for _, op := range operations {
		for _, s := range where(op.slots, maxSlots, mayBeScope) {
			read[s.name] = read[s.name] || !op.writes()
			written[s.name] = written[s.name] || op.effect <= unknown
		}
	}
	for _, op := range operations {
		for _, s := range op.slots {
			s.isScope = !s.required && read[s.name] && written[s.name]
			if op.effect == changes { // with no default, it is a new value for the record
				s.isScope = read[s.name] && mayBeScope(s)
			}
		}
	}
}

// sharedWords returns the word that starts every tool's name, unless it is a verb.
func sharedWords(tools []Tool) []string {
	const leastTools = 3
	if len(tools) < leastTools {
		return nil
	}
	words := toolname.Words(tools[0].Name)
	lacks := func(tool Tool) bool { return !strings.HasPrefix(strings.ToLower(tool.Name), words[0]) }
	if len(words) < 2 || slices.ContainsFunc(tools, lacks) {
		return nil
	}
	if _, isVerb := effectOf(words[0]); isVerb {
		return nil
	}
	return words[:1]
}

// maxActions bounds the jobs of one tool.
const maxActions = 16

func jobsOf(tool Tool) (jobs []*operation) {
	for _, name := range tool.Form.Order {
		form := tool.Form.Properties[name]
		if takesSQL(tool, name) {
			return sqlJobs(tool, name)
		}
		isAction := func(choice any) bool {
			return slices.ContainsFunc(toolname.Words(fmt.Sprint(choice)), func(word string) bool { _, is := effectOf(word); return is })
		}
		if !toolname.Has(name, "action", "operation", "op", "command", "method") || !slices.ContainsFunc(form.Enum, isAction) {
			continue
		}
		for _, choice := range form.Enum[:min(len(form.Enum), maxActions)] {
			jobs = append(jobs, newOperation(fmt.Sprint(choice, " ", tool.Name), tool.Form, map[string]any{name: choice}))
		}
		return jobs
	}
	return []*operation{newOperation(tool.Name, tool.Form, nil)}
}

func newOperation(name string, form *schema.Form, fixed map[string]any) *operation {
	op := &operation{name: name, fixed: fixed}
	op.root = op.addNode("", form, place{required: true})
	return op
}

// classify reads the operation's name. Its first verb says what it does, and the other words say to what.
func (op *operation) classify(shared []string) {
	op.effect = unknown
	for _, word := range toolname.Words(op.name) {
		effect, isVerb := effectOf(word)
		switch {
		case isVerb && op.verb == "":
			op.verb, op.effect = word, effect
		case !slices.Contains(fillers, word) && !slices.Contains(shared, word):
			op.nouns = append(op.nouns, toolname.Singular(word))
		}
	}
	if described := toolname.Stems(op.tool.Description); op.verb == "" && op.fixed == nil && len(described) > 0 {
		op.effect, _ = effectOf(described[0])
	}
	takesAmount := slices.ContainsFunc(op.slots, (*slot).isAmount)
	takesContent := slices.ContainsFunc(op.slots, func(s *slot) bool { return s.required && s.purpose == content && !s.isID() })
	switch {
	case op.tool.ReadOnly && op.render == nil:
		op.effect = reads
	case op.verb == "log" && strings.HasPrefix(op.name, op.verb) && takesContent: // log_meal writes, and git_log reads
		op.effect = adds
	case op.effect > reads && takesAmount && op.verb != "update": // it takes or moves some, and not all
		op.effect = unknown
	}
	for _, s := range op.slots {
		s.purpose = purposeOf(s, op.effect)
	}
}

// classifyBeside takes set_status for a change, where another tool makes the records.
func (op *operation) classifyBeside(all []*operation) {
	if op.effect != adds || !slices.Contains(overwriting, op.verb) {
		return
	}
	isMaker := func(other *operation) bool { return other.effect == adds && !slices.Contains(overwriting, other.verb) }
	namesRecord := slices.ContainsFunc(op.slots, func(s *slot) bool { return s.required && s.isID() })
	sharesNoun := slices.ContainsFunc(all, func(other *operation) bool { return isMaker(other) && overlap(other.nouns, op.nouns) })
	if op.verb == "set" && sharesNoun || namesRecord && slices.ContainsFunc(all, isMaker) {
		op.effect = changes
	}
}

func (op *operation) writes() bool { return op.effect != reads }

// makesRecords reports whether later calls can name what the operation made.
func (op *operation) makesRecords() bool {
	return op.works && op.effect <= unknown && op.mayKeepRecords()
}

func (op *operation) opens() bool { return toolname.Has(op.name, opening...) }

// slotNamed returns the first slot with that name, or nil.
func (op *operation) slotNamed(name string) *slot {
	return first(op.slots, func(s *slot) bool { return toolname.Same(s.name, name) })
}

func (op *operation) slotFor(wanted purpose) *slot {
	return first(op.slots, func(s *slot) bool { return s.purpose == wanted && !s.unusable })
}

// links returns those of the slots that every call has.
func (op *operation) links() (links []*link) {
	for _, s := range op.slots {
		if s.required && s.link() != nil {
			links = append(links, s.link())
		}
	}
	return links
}

// depth counts the records that must be made before this one can.
func (op *operation) depth() (depth int) {
	for _, l := range op.links() {
		depth = max(depth, 1+l.from.depth())
	}
	return depth
}

// first returns the first item that matches, or the zero value.
func first[T any](items []T, matches func(T) bool) (found T) {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		found = items[at]
	}
	return found
}

// where returns the items that match, up to a number.
func where[T any](items []T, most int, matches func(T) bool) (found []T) {
	for _, item := range items {
		if len(found) < most && matches(item) {
			found = append(found, item)
		}
	}
	return found
}

func overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}
