package roles

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// offer is a tool whose schema has been read, or one operation of a tool that has several.
type offer struct {
	result.Tool
	input     schema.Outline
	arguments []argument
	// selector is the argument that chooses the operation, and operation is its value.
	selector  *argument
	operation string
}

func readOffer(t result.Tool) offer {
	var declared any
	_ = json.Unmarshal([]byte(t.Schema), &declared) // a schema that is no JSON declares no arguments
	input := schema.OutlineOf(declared)
	return offer{Tool: t, input: input, arguments: argumentsOf(input, nil, true)}
}

// operations splits a tool such as editor(command: view | create | str_replace) into one offer for each.
func (o offer) operations() []offer {
	at := slices.IndexFunc(o.arguments, func(a argument) bool {
		return isOneOf(a.name(), "command cmd operation op action verb method") && len(a.Choices()) > 1
	})
	if at < 0 {
		return []offer{o}
	}
	var offers []offer
	for _, operation := range o.arguments[at].Choices() {
		one := o
		one.selector, one.operation = &o.arguments[at], operation
		one.arguments = slices.Delete(slices.Clone(o.arguments), at, at+1)
		offers = append(offers, one)
	}
	return offers
}

func (o offer) isSameOperation(other offer) bool {
	return o.Name == other.Name && o.operation == other.operation
}

// label is as a config spells the offer, such as "editor view".
func (o offer) label() string { return strings.TrimSpace(o.Name + " " + o.operation) }

// title is the name that says what the offer does.
func (o offer) title() string {
	if o.selector != nil {
		return o.operation
	}
	return o.Name
}

// named reports whether the title holds one of the words.
func (o offer) named(words string) bool { return hasWord(o.title(), words) }

// summary is the start of the description, which says what the tool is for. A tool with several
// operations has none, since its description is about them all.
func (o offer) summary() string {
	if o.selector != nil {
		return ""
	}
	return o.opening()
}

// opening is the start of the tool's description, whichever operation this is.
func (o offer) opening() string {
	description := strings.TrimLeft(o.Description, " \t\n-*#")
	return description[:min(len(description), 200)]
}

// opensWith reports whether one of the verbs starts the description.
func (o offer) opensWith(verbs string) bool {
	words := toolname.Words(o.summary())
	for _, word := range words[:min(len(words), 2)] {
		if isOneOf(word, verbs) || isOneOf(strings.TrimSuffix(word, "s"), verbs) ||
			isOneOf(strings.TrimSuffix(word, "es"), verbs) {
			return true
		}
	}
	return false
}

// takes reports whether an argument of that kind has one of the names.
func (o offer) takes(k kind, names string) bool {
	return slices.ContainsFunc(o.arguments, func(a argument) bool { return a.kind()&k != 0 && isOneOf(a.name(), names) })
}

// mayAct reports whether the name, or an argument, suggests that the offer can write or run something.
func (o offer) mayAct() bool {
	if o.selector != nil {
		return !toolname.OnlyLooks(o.operation) && !o.named("read") || o.leavesFiles()
	}
	for _, a := range o.arguments {
		if slices.ContainsFunc(a.Choices(),
			func(choice string) bool { return toolname.Acts(choice) && !isOneOf(choice, "and or") }) {
			return true
		}
	}
	return toolname.Acts(o.Name) || o.opensWith("delete remove erase write create overwrite move rename run execute") ||
		o.takes(text, "command cmd script content newtext newstring newstr replace replacement destination")
}

// leavesFiles reports whether the offer runs something, or acts on more than the local files.
func (o offer) leavesFiles() bool {
	const words = "run exec execute eval shell bash terminal process upload send post push commit publish deploy " +
		"remote git github issue memory pdf excel notebook config and"
	return hasWord(o.Name, words) || o.takes(text, "command cmd script url host repo owner bucket")
}

func (o offer) deprecated() bool {
	return strings.Contains(strings.ToLower(o.Description), "deprecated")
}

// joined spells a name in lower case and without separators.
func joined(name string) string { return strings.Join(toolname.Words(name), "") }

func isOneOf(name, names string) bool { return slices.Contains(strings.Fields(names), joined(name)) }
