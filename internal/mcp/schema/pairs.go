package schema

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lists"
)

// comparison walks two schemas side by side. It compares each pair of their parts once, however many
// references lead there, so types that refer to each other cost no more than their own text.
type comparison struct {
	base, head *document
	// rules compare one pair, given as its plain alternatives.
	rules func(c *comparison, base, head []object, isRoot bool) difference
	known map[string]*weighed
}

// difference is how one pair of schemas differs. Its paths start at the pair.
type difference struct {
	changes []Change
	parts   []part
}

// part leads to a pair further down, by a step such as ".name" or "[]".
type part struct {
	step string
	*weighed
}

// weighed is a difference, with a cost that counts its parts' too.
type weighed struct {
	difference
	cost float64
}

func compareWith(rules func(*comparison, []object, []object, bool) difference, base, head any) []Change {
	c := comparison{base: &document{root: base}, head: &document{root: head}, rules: rules, known: map[string]*weighed{}}
	return changesBelow(weigh(c.differ(base, head, true)))
}

// part compares a pair, unless it has been or is being compared.
func (c *comparison) part(step string, base, head any) part {
	key := encode([]any{base, head})
	if c.known[key] == nil {
		c.known[key] = new(weighed)
		*c.known[key] = *weigh(c.differ(base, head, false))
	}
	return part{step, c.known[key]}
}

func (c *comparison) differ(base, head any, isRoot bool) difference {
	before, baseGap := c.base.wholeAlternatives(base)
	after, headGap := c.head.wholeAlternatives(head)
	if gap := cmp.Or(baseGap, headGap); gap != "" {
		return difference{changes: []Change{{Kind: NotCompared, What: gap}}}
	}
	found := c.rules(c, before, after, isRoot)
	found.changes = append(found.changes, changedNotes(base, head)...)
	return found
}

func (d *difference) add(kind Kind, step, what string) {
	d.changes = append(d.changes, Change{Kind: kind, Argument: step, What: what})
}

func (d *difference) include(other difference) {
	d.changes = append(d.changes, other.changes...)
	d.parts = append(d.parts, other.parts...)
}

// weigh ranks a difference by how many of its changes break, and then by how many there are.
func weigh(d difference) *weighed {
	cost := float64(len(d.changes))
	for _, change := range d.changes {
		if change.Breaks() {
			cost += 1000
		}
	}
	for _, p := range d.parts {
		cost += p.cost
	}
	return &weighed{d, cost}
}

// nearest compares an alternative with whichever of the other side's candidates differs least.
func nearest(own object, candidates []object, compare func(object) difference) difference {
	// One with the same text goes first. It mostly ends the search, and it wins a tie.
	at := slices.IndexFunc(candidates, func(other object) bool { return reflect.DeepEqual(own, other) })
	if at > 0 {
		candidates[0], candidates[at] = candidates[at], candidates[0]
	}
	var best *weighed
	for _, candidate := range candidates {
		found := weigh(compare(candidate))
		if best == nil || found.cost < best.cost {
			best = found
		}
		if best.cost == 0 {
			break
		}
	}
	return best.difference
}

// changesBelow lists the changes by path. It goes below each pair once, by the shortest way there.
func changesBelow(root *weighed) []Change {
	type visit struct {
		path  string
		at    *weighed
		above []*weighed
	}
	var changes []Change
	entered := map[*weighed]bool{}
	for queue := []visit{{at: root}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		for _, change := range v.at.changes {
			change.Argument = strings.TrimPrefix(v.path+change.Argument, ".")
			changes = append(changes, change)
		}
		if entered[v.at] {
			continue
		}
		entered[v.at] = true
		above := append(slices.Clip(v.above), v.at)
		for _, p := range v.at.parts {
			if !slices.Contains(above, p.weighed) {
				queue = append(queue, visit{path: v.path + p.step, at: p.weighed, above: above})
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Argument, b.Argument) })
	return lists.Unique(changes)
}
