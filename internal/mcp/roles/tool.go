package roles

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Tool is a tool in one role.
type Tool struct {
	Name string
	Role Role
	// Absolute says that the tool documents that paths must be absolute.
	Absolute bool
	// Lines says how the parts Start, Count and End are counted.
	Lines Numbering

	offer    offer
	parts    map[Part]argument
	modes    []setting // sent with every call
	rank     int
	asOnBase *Tool // nil unless this is head's, and has parts that base's lacks
}

// setting is an argument with a fixed value.
type setting struct {
	argument
	value any
}

// Has reports whether the tool takes any of the parts. A nil tool takes none.
func (t *Tool) Has(parts ...Part) bool {
	return t != nil && slices.ContainsFunc(parts, func(part Part) bool { return t.parts[part].steps != nil })
}

// Repeats reports whether one call takes several of the part, as in a list of edits.
func (t *Tool) Repeats(part Part) bool {
	if !t.Has(part) {
		return false
	}
	a := t.parts[part]
	return a.Is("array") || slices.ContainsFunc(a.steps, func(s step) bool { return s.inList })
}

// InListForm returns the tool as it takes several edits in one call, or nil. A tool may take one edit
// at the top of its arguments and several in a list.
func (t *Tool) InListForm() *Tool {
	if t == nil || t.Repeats(Old) {
		return t
	}
	o := t.offer
	o.arguments = slices.DeleteFunc(slices.Clone(o.arguments), func(a argument) bool {
		return a.fullName() == t.parts[Old].fullName() || a.fullName() == t.parts[New].fullName()
	})
	listed := bind(o, t.Role, map[Part]string{Path: t.parts[Path].fullName()})
	if !listed.complete() || !listed.Repeats(Old) {
		return nil
	}
	return listed
}

// NameOf returns the name of the part's argument, or "".
func (t *Tool) NameOf(part Part) string {
	if !t.Has(part) {
		return ""
	}
	return t.parts[part].name()
}

// Allows reports whether the tool takes the part, and its enum, if it has one, lists the value.
func (t *Tool) Allows(part Part, value string) bool {
	return t.Has(part) && (len(t.parts[part].Enum) == 0 || slices.Contains(t.parts[part].Choices(), value))
}

// Mentions reports whether the description of the tool, or of the part, holds one of the phrases.
func (t *Tool) Mentions(part Part, phrases ...string) bool {
	about := strings.ToLower(t.offer.Description + " " + t.NameOf(part) + " " + t.parts[part].Description)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(about, phrase) })
}

// bind matches the offer's arguments with the role's parts. Pinned gives the full names of those that are known.
func bind(o offer, role Role, pinned map[Part]string) *Tool {
	t := &Tool{Name: o.Name, Role: role, offer: o, parts: map[Part]argument{}}
	free := slices.Clone(o.arguments)
	take := func(part Part, at int) {
		t.parts[part] = free[at]
		// One enum can stand for two flags, as in mode: rewrite | append.
		if len(free[at].Enum) == 0 {
			free = slices.Delete(free, at, at+1)
		}
	}
	for _, part := range slices.Sorted(maps.Keys(pinned)) {
		if at := indexByName(free, pinned[part]); at >= 0 {
			take(part, at)
		}
	}
	for by := byName; by <= byEnum; by++ {
		for _, w := range partsOf[role].parts {
			if t.Has(w.part) {
				continue
			}
			if at := w.choose(free, by); at >= 0 {
				take(w.part, at)
			}
		}
	}
	t.settleLast()
	if o.selector != nil {
		t.modes = append(t.modes, setting{*o.selector, o.operation})
	}
	if role == Search || role == Find {
		t.modes = append(t.modes, searchModes(free, role)...)
	}
	t.Absolute, t.Lines = t.wantsAbsolute(), t.numbering()
	return t
}

// settleLast tells the two meanings of "last" apart: beside "first" it is the last line, and not the last few.
func (t *Tool) settleLast() {
	if joined(t.NameOf(Tail)) == "last" && joined(t.NameOf(Start)) == "first" && !t.Has(End) {
		t.parts[End] = t.parts[Tail]
		delete(t.parts, Tail)
	}
}

// indexByName finds an argument by its full name, or else by its own.
func indexByName(arguments []argument, name string) int {
	at := slices.IndexFunc(arguments, func(a argument) bool { return a.fullName() == name })
	if at < 0 {
		at = slices.IndexFunc(arguments, func(a argument) bool { return a.name() == name })
	}
	return at
}

// missing lists the parts that the role needs and the tool lacks.
func (t *Tool) missing() []Part {
	var parts []Part
	for _, w := range partsOf[t.Role].parts[:partsOf[t.Role].needs] {
		if !t.Has(w.part) {
			parts = append(parts, w.part)
		}
	}
	return parts
}

func (t *Tool) complete() bool { return len(t.missing()) == 0 }

func (t *Tool) argumentNames() map[Part]string {
	names := map[Part]string{}
	for part, a := range t.parts {
		names[part] = a.fullName()
	}
	return names
}

// AsOnBase returns the tool without the parts that are new on head, so that it can be called as base's is.
func (t *Tool) AsOnBase() *Tool {
	if t == nil || t.asOnBase == nil {
		return t
	}
	return t.asOnBase
}

// inherit keeps what base's description said and a reworded one no longer does.
func (t *Tool) inherit(base *Tool) {
	t.Absolute = t.Absolute || base.Absolute
	t.Lines.FromEnd = t.Has(Start) && (t.Lines.FromEnd || base.Lines.FromEnd)
	if !t.Lines.Declared && t.NameOf(Start) == base.NameOf(Start) {
		t.Lines.Origin, t.Lines.Declared, t.Lines.Bytes = base.Lines.Origin, base.Lines.Declared, base.Lines.Bytes
	}
	older := *t
	older.parts = maps.Clone(t.parts)
	maps.DeleteFunc(older.parts, func(part Part, a argument) bool { return !base.Has(part) && !a.required })
	if len(older.parts) < len(t.parts) {
		t.asOnBase = &older
	}
}

var absoluteOnly = lazy.Pattern(`(?i)\b(must be (an )?|always use |only )absolute`)

func (t *Tool) wantsAbsolute() bool {
	about := strings.ToLower(t.NameOf(Path) + " " + t.parts[Path].Description)
	description := t.offer.Description
	return strings.Contains(about, "absolute") &&
		(!strings.Contains(about, "relative") || absoluteOnly().MatchString(about)) ||
		strings.Contains(description, "bsolute") && absoluteOnly().MatchString(description)
}

// Numbering is how a tool counts its way into a file.
type Numbering struct {
	Origin   int  // the number that it gives the first line
	Declared bool // the schema says so, and Origin is no guess
	Bytes    bool // it counts bytes or characters, and not lines
	FromEnd  bool // a negative start counts from the end
}

var (
	zeroBased = lazy.Pattern(`(?i)\b(0|zero)[- ](based|indexed)|\bto skip\b|\b(from|starts? at|starting at|first line is) (0|zero)\b`)
	oneBased  = lazy.Pattern(`(?i)\b(1|one)[- ](based|indexed)|\b(from|starts? at|starting at|first line is) (1|one)\b`)
)

func (t *Tool) numbering() Numbering {
	if !t.Has(Start) {
		return Numbering{Origin: 1}
	}
	start := t.parts[Start]
	about := strings.ToLower(start.name() + " " + start.Description)
	n := Numbering{
		Bytes: (strings.Contains(about, "byte") || strings.Contains(about, "character")) &&
			!strings.Contains(about, "line"),
		FromEnd: t.Mentions(Start, "negative") && (start.Minimum == nil || *start.Minimum < 0),
	}
	switch {
	case oneBased().MatchString(about):
		n.Origin, n.Declared = 1, true
	case zeroBased().MatchString(about):
		n.Declared = true
	case strings.Contains(about, "line number") && start.Default != 0.0:
		n.Origin = 1
	case start.Default == 0.0 || start.Minimum != nil && *start.Minimum == 0 || n.Bytes:
	case zeroBased().MatchString(t.offer.summary()):
	default:
		n.Origin = 1
	}
	return n
}
