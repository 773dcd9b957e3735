package schema

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lists"
)

// Kind is a kind of change to a tool's arguments.
type Kind int

// The first three kinds break calls that worked.
const (
	Gone Kind = iota
	NewlyRequired
	Narrower
	Added // an optional argument
	Noted
)

// Change is one change to one argument.
type Change struct {
	Kind Kind
	// Argument is a path, such as edits[].oldText.
	Argument string
	// What continues a sentence that the argument begins.
	What string
	// Declaration is the JSON of an argument that was Added.
	Declaration string
}

// Breaks reports whether a call that worked may now fail.
func (c Change) Breaks() bool { return c.Kind <= Narrower }

// Compare lists how head's input schema differs from base's. It reads both for what they accept,
// so order, wording, references and wider types are no change.
func Compare(base, head any) []Change {
	c := comparison{base: &document{root: base}, head: &document{root: head}}
	changes := lists.Unique(c.compare(base, head, ""))
	if c.base.steps+c.head.steps > maxSteps { // what was found by then may come from a part that was cut
		return []Change{{Kind: Noted, What: "changed, and is too large to compare"}}
	}
	return changes
}

type comparison struct {
	base, head *document
	open       []string // the pairs of schemas that are being compared, to end a recursive one
}

func (c *comparison) compare(base, head any, path string) []Change {
	pair := encode(base) + encode(head)
	if slices.Contains(c.open, pair) || len(c.open) > maxDepth || c.base.steps+c.head.steps > maxSteps {
		return nil
	}
	c.open = append(c.open, pair)
	defer func() { c.open = c.open[:len(c.open)-1] }()

	var changes []Change
	var lost []string
	offered := c.head.alternatives(head)
	for _, old := range c.base.alternatives(base) {
		name, typed := old["type"].(string)
		choices, enumerated := choicesOf(old)
		if !enumerated && name == "boolean" {
			choices, enumerated = []any{true, false}, true
		}
		switch {
		case !enumerated && !typed: // base never said what it takes, so saying it now breaks nothing
		case enumerated:
			lost = append(lost, lostChoices(old, choices, offered)...)
		default:
			found, taken := c.compareWithBest(old, offered, path)
			changes = append(changes, found...)
			if !taken {
				lost = append(lost, describeType(name))
			}
		}
	}
	if len(lost) > 0 {
		what := "no longer takes " + strings.Join(lists.Unique(lost), " or ")
		changes = append(changes, Change{Kind: Narrower, Argument: path, What: what})
	}
	if encode(asObject(base)["description"]) != encode(asObject(head)["description"]) {
		changes = append(changes, Change{Kind: Noted, Argument: path, What: "has another description"})
	}
	return append(changes, changedDefault(base, head, path)...)
}

func describeType(name string) string {
	switch name {
	case "null":
		return name
	case "number":
		return "any number"
	case "array", "integer", "object":
		return "an " + name
	default:
		return "a " + name
	}
}

func lostChoices(old object, choices []any, offered []object) (lost []string) {
	for _, choice := range choices {
		takes := func(offer object) bool {
			values, enumerated := choicesOf(offer)
			listed := slices.ContainsFunc(values, func(value any) bool { return encode(value) == encode(choice) })
			return takesType(offer, typeOfValue(choice)) && (!enumerated || listed)
		}
		if takesType(old, typeOfValue(choice)) && !slices.ContainsFunc(offered, takes) {
			lost = append(lost, encode(choice))
		}
	}
	return lost
}

// compareWithBest compares one of base's alternatives with whichever of head's breaks least.
// It reports whether any has its type.
func (c *comparison) compareWithBest(old object, offered []object, path string) (best []Change, taken bool) {
	var only []string
	fewest := math.MaxInt
	for _, offer := range offered {
		if !takesType(offer, old["type"].(string)) {
			continue
		}
		if choices, enumerated := choicesOf(offer); enumerated && old["type"] != "null" {
			for _, choice := range choices {
				only = append(only, encode(choice))
			}
			continue
		}
		changes := c.compareAlike(old, offer, path)
		if cost := costOf(changes); cost < fewest {
			best, fewest, taken = changes, cost, true
		}
	}
	if !taken && len(only) > 0 {
		return []Change{{Kind: Narrower, Argument: path, What: "now takes only " + strings.Join(only, ", ")}}, true
	}
	return best, taken
}

// costOf ranks changes by how many break, and then by how many there are.
func costOf(changes []Change) int {
	cost := len(changes)
	for _, change := range changes {
		if change.Breaks() {
			cost += 1000
		}
	}
	return cost
}

func (c *comparison) compareAlike(old, offer object, path string) []Change {
	changes := changedLimits(old, offer, path)
	switch old["type"] {
	case "object":
		changes = append(changes, c.compareProperties(old, offer, path)...)
	case "array":
		changes = append(changes, c.compare(old["items"], offer["items"], path+"[]")...)
	}
	return changes
}

func (c *comparison) compareProperties(old, offer object, path string) (changes []Change) {
	before, after := propertiesOf(old), propertiesOf(offer)
	takesAnything := path != "" && len(after) == 0 && offer["additionalProperties"] != false
	for _, name := range namesIn(before) {
		property, kept := after[name]
		if kept {
			changes = append(changes, c.compare(before[name], property, below(path, name))...)
		} else if !takesAnything {
			changes = append(changes, Change{Kind: Gone, Argument: below(path, name), What: "is gone"})
		}
	}
	required := texts(offer["required"])
	for _, name := range required {
		if !slices.Contains(texts(old["required"]), name) {
			changes = append(changes, Change{Kind: NewlyRequired, Argument: below(path, name), What: "is newly required"})
		}
	}
	for _, name := range namesIn(after) {
		if _, known := before[name]; !known && !slices.Contains(required, name) {
			changes = append(changes, Change{
				Kind: Added, Argument: below(path, name), What: "is new and optional",
				Declaration: encode(object{name: after[name]}),
			})
		}
	}
	if values := asObject(old["additionalProperties"]); len(values) > 0 {
		changes = append(changes, c.compare(values, offer["additionalProperties"], below(path, "*"))...)
	}
	return changes
}

func changedDefault(base, head any, path string) []Change {
	before, after := asObject(base)["default"], asObject(head)["default"]
	if before == nil || after == nil || encode(before) == encode(after) {
		return nil
	}
	what := fmt.Sprintf("now defaults to %s, not %s", encode(after), encode(before))
	return []Change{{Kind: Noted, Argument: path, What: what}}
}
