package schema

import (
	"slices"
)

// conditionKeywords bear on what a schema takes in ways that cannot be compared. They can only be seen to change.
var conditionKeywords = []string{
	"if", "then", "else", "not", "contains", "dependencies", "dependentRequired", "dependentSchemas", "patternProperties",
}

// conditionsKey is where a plain schema lists those of all its sources. No real keyword has a space.
const conditionsKey = "all conditions"

func conditionsIn(node object) (conditions []any) {
	for _, keyword := range conditionKeywords {
		if value, written := node[keyword]; written {
			conditions = append(conditions, object{keyword: value})
		}
	}
	return conditions
}

// conditionsBeyond reports each condition of a plain schema that the other side's lacks.
func (d *document) conditionsBeyond(own object, otherSide *document, other object) (changes []Change) {
	var others []string
	for _, condition := range asList(other[conditionsKey]) {
		others = append(others, encode(otherSide.spelledOut(condition, map[string]bool{})))
	}
	for _, condition := range asList(own[conditionsKey]) {
		if !slices.Contains(others, encode(d.spelledOut(condition, map[string]bool{}))) {
			keyword := namesIn(asObject(condition))[0]
			changes = append(changes, Change{Kind: NotCompared, What: `differs in its "` + keyword + `", which is not read`})
		}
	}
	return changes
}

// spelledOut returns a value without its wording, and with what each reference leads to beside its first use.
func (d *document) spelledOut(value any, followed map[string]bool) any {
	if list, isList := value.([]any); isList {
		var items []any
		for _, item := range list {
			items = append(items, d.spelledOut(item, followed))
		}
		return items
	}
	node := asObject(value)
	if node == nil {
		return value
	}
	spelled := object{}
	for _, key := range namesIn(node) {
		text, isText := node[key].(string)
		switch {
		case isText && (key == "description" || key == "title" || key == "$comment"):
		case isText && key == "$ref" && !followed[text]:
			followed[text] = true
			target, _ := d.resolve(text)
			spelled[key] = d.spelledOut(target, followed)
		default:
			spelled[key] = d.spelledOut(node[key], followed)
		}
	}
	return spelled
}
