package schema

import (
	"slices"
	"strings"
)

// Form is a plain view of a schema, for making up values: references and allOf are resolved, and each branch of
// a union is a form of its own. Its methods may be called from several goroutines. They go by the schema and not
// by the fields, so they also hold for what lies past the limits of the view.
type Form struct {
	// Type is "string", "integer", "number", "boolean", "array" or "object". It is empty if the schema asks for none.
	Type string
	// Nullable says that the schema names null, as a type or a choice, or has OpenAPI's "nullable".
	Nullable bool
	// Description has a line for each title and description, from the outermost schema inwards.
	Description     string
	Format, Pattern string
	// Enum has the choices of an enum, a const, or a union of those. It leaves out null, unless that is the only value.
	Enum     []any
	Examples []any
	Default  any
	// Minimum and Maximum are valid values themselves: an exclusive bound is moved inwards.
	Minimum, Maximum *float64
	MinItems         int
	// Items is never nil for an array. For a tuple it is the form of the first item.
	Items      *Form
	Properties map[string]*Form
	// Order has the names of Properties: the required ones as the schema lists them, then the rest sorted.
	Order    []string
	Required []string
	// Values is the form of the members of an object that takes names of the caller's choosing, and otherwise nil.
	Values *Form
	// Others are the further branches of a union. The form itself shows the most useful branch, but takes and fits
	// the values of them all. Each of the others keeps to its own.
	Others []*Form

	reader *reader
	target target
}

// Limits on a form, since types that refer to each other multiply at every level.
const (
	maxFormDepth   = 8
	maxFormParts   = 10_000
	maxFormBytes   = 16 << 20
	maxFormRepeats = 2 // of a type inside itself
)

// FormOf reads a schema that was decoded from JSON, and ignores the keywords in it that are not valid. Past the
// limits, an object shows no properties, the items of an array show no type, and a union shows no other branches.
func FormOf(schema any) *Form {
	r := newReader(schema)
	return r.form([]any{r.root}, nil, maxFormParts)
}

// Takes reports whether the value is valid. As with Validator, formats do not bind. A value that cannot be
// checked within the validator's limits is taken.
func (f *Form) Takes(value any) bool {
	s := f.begin()
	defer s.end()
	return s.takes(f.target, value) || s.unchecked
}

// Fit returns the valid value that is nearest to the wanted one, which it does not alter. That is the wanted value
// itself if it is valid and its texts have their formats. A text stays findable in the result where the schema allows,
// if need be in another case. Fit(nil) is the plainest valid value, and is null only if nothing else is valid.
//
// Where Fit finds no valid value it returns its first guess, which Takes then refuses.
func (f *Form) Fit(wanted any) any {
	s := f.begin()
	defer s.end()
	value, _ := s.fit(f.target, wanted, nil)
	return value
}

// begin starts a search, which has the reader to itself until it ends. A form that FormOf did not make takes anything.
func (f *Form) begin() *search {
	r := f.reader
	if r == nil {
		r = newReader(true)
	}
	r.mutex.Lock()
	return &search{reader: r}
}

// form shows what the schemas take together. Above has the types that it lies inside, and parts is its share of maxFormParts.
func (r *reader) form(schemas []any, above []string, parts int) *Form {
	whole := r.target(schemas)
	groups := groupsOf(whole.branches)
	form := &Form{reader: r}
	if len(groups) > max(parts, 1) {
		groups = groups[:1]
	}
	for i, group := range groups {
		shown := r.formOfGroup(group, above, parts/len(groups))
		shown.target = target{schemas: schemas, branches: group, narrowed: true}
		if i == 0 {
			form = shown
		} else {
			form.Others = append(form.Others, shown)
		}
	}
	form.target = whole
	form.Nullable = slices.ContainsFunc(whole.branches, branch.namesNull)
	if form.Nullable && len(groups) == 0 {
		form.Enum = []any{nil}
	}
	return form
}

// groupsOf gives each branch but null a group of its own, except that the choices of one type share a group.
func groupsOf(branches []branch) (groups [][]branch) {
	choicesAt := map[string]int{}
	for _, b := range branches {
		if b.kind == "null" {
			continue
		}
		at, found := choicesAt[b.kind]
		if found && b.choices != nil {
			groups[at] = append(groups[at], b)
			continue
		}
		if b.choices != nil {
			choicesAt[b.kind] = len(groups)
		}
		groups = append(groups, []branch{b})
	}
	return groups
}

func (r *reader) formOfGroup(group []branch, above []string, parts int) *Form {
	b := group[0]
	form := &Form{reader: r, Type: b.kind, Format: b.firstText("format"), Pattern: b.firstText("pattern")}
	if r.shownBytes > maxFormBytes {
		parts = 0
	} else {
		form.takeWords(group)
		r.shownBytes += len(form.Description) + len(encode(form.Enum)) + len(encode(form.Examples))
	}
	switch b.kind {
	case "integer", "number":
		form.Minimum, form.Maximum = b.span().ends()
	case "array":
		form.MinItems, _ = b.counts("minItems", "maxItems")
		form.Items = &Form{reader: r, target: r.target(b.itemSchemas(0))}
		if !isCut(b, above, parts) {
			form.Items = r.form(b.itemSchemas(0), inside(above, b), parts-1)
		}
	case "object":
		if !isCut(b, above, parts) {
			r.showMembers(form, b, inside(above, b), parts-1)
		}
	}
	return form
}

func isCut(b branch, above []string, parts int) bool {
	return parts <= 1 || len(above) >= maxFormDepth || b.countIn(above) >= maxFormRepeats
}

// showMembers gives the members equal shares of the parts, so that a vast argument takes nothing from the next.
func (r *reader) showMembers(form *Form, b branch, above []string, parts int) {
	if b.countNames() > parts {
		return
	}
	names := b.names()
	share := parts / (len(names) + 1)
	form.Required = b.required()
	form.Properties = make(map[string]*Form, len(names))
	for i, name := range names {
		member := r.form(r.memberSchemas(b, name), above, share)
		if len(member.target.branches) > 0 || i < len(form.Required) {
			form.Properties[name] = member
			form.Order = append(form.Order, name)
		}
	}
	schemas, free := b.freeSchemas()
	if free {
		form.Values = r.form(schemas, above, share)
	}
}

// takeWords fills in the choices, and the keywords that only describe.
func (f *Form) takeWords(group []branch) {
	var lines []string
	var examples []any
	for _, b := range group {
		f.Enum = append(f.Enum, b.choices...)
		for _, part := range b.parts {
			lines = append(lines, texts([]any{part["title"], part["description"]})...)
			examples = append(examples, asList(part["examples"])...)
			if part["example"] != nil {
				examples = append(examples, part["example"])
			}
			if f.Default == nil {
				f.Default = part["default"]
			}
		}
	}
	f.Enum, f.Examples = distinct(f.Enum, encode), distinct(examples, encode)
	f.Description = strings.TrimSpace(strings.Join(distinct(lines, strings.TrimSpace), "\n"))
}

// distinct returns the first value with each key.
func distinct[T any](values []T, keyOf func(T) string) (kept []T) {
	seen := map[string]bool{}
	for _, value := range values {
		key := keyOf(value)
		if !seen[key] {
			seen[key] = true
			kept = append(kept, value)
		}
	}
	return kept
}
