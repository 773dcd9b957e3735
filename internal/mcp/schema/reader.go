package schema

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Limits on reading a schema for its forms.
const (
	maxPointerBytes = 2 << 20 // of all its objects together, since the validator keeps a pointer to each
	maxTargetSteps  = 2_000   // to find the branches of one target
	maxBranches     = 256     // of one target
	maxKeptParts    = 500_000 // in the branches of all targets together
)

// reader is what the forms of one schema share.
type reader struct {
	mutex sync.Mutex
	document
	validator  *Validator         // nil if the schema is too large for one
	pointers   map[uintptr]string // the JSON pointer to each object of the schema, by its identity
	targets    map[string]target
	keptParts  int
	shownBytes int // of the choices and words in all forms
	matchers   map[string]jsonschema.Regexp
	programs   map[string]*syntax.Prog
}

// target is what a value has to fit: all of some schemas, by way of one of their branches.
type target struct {
	schemas  []any
	branches []branch // the most useful first
	narrowed bool     // some branches were left out on purpose
}

// newReader reads the schema as it is if the validator can, and otherwise a mended copy.
func newReader(schema any) *reader {
	r := &reader{
		targets: map[string]target{}, matchers: map[string]jsonschema.Regexp{}, programs: map[string]*syntax.Prog{},
	}
	if !r.load(schema) {
		r.load(mend(schema))
	}
	return r
}

// load takes the schema as the root, and reports whether values can be checked against it.
func (r *reader) load(schema any) bool {
	r.document = document{root: schema, listsParts: true}
	r.pointers = map[uintptr]string{}
	if r.locate(schema, "", maxPointerBytes) < 0 {
		return false
	}
	validator := NewValidator(schema)
	if validator.gaveUp != nil {
		return false
	}
	r.validator = validator
	return true
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// locate records the pointers to a value's objects, and returns how many bytes are left for more.
func (r *reader) locate(value any, pointer string, room int) int {
	node, list := asObject(value), asList(value)
	if node == nil && list == nil {
		return room
	}
	room -= len(pointer)
	if room < 0 {
		return room
	}
	if node != nil {
		r.pointers[identity(node)] = pointer
	}
	for name, member := range node {
		room = r.locate(member, pointer+"/"+url.PathEscape(pointerEscapes.Replace(name)), room)
	}
	for i, item := range list {
		room = r.locate(item, pointer+"/"+strconv.Itoa(i), room)
	}
	return room
}

// identity tells a map from every other that is alive, as those of the reader's schema are.
func identity(node object) uintptr { return reflect.ValueOf(node).Pointer() }

// target returns the target of schemas that are parts of the reader's own.
func (r *reader) target(schemas []any) target {
	key := ""
	for _, schema := range schemas {
		key += fmt.Sprint(identity(asObject(schema)), schema == false, ",")
	}
	t, known := r.targets[key]
	if !known {
		t = target{schemas: schemas, branches: r.branchesOf(schemas)}
		r.targets[key] = t
	}
	return t
}

// branchesOf lists the ways to meet all the schemas. Once the reader is full it follows no references or combinators.
func (r *reader) branchesOf(schemas []any) (branches []branch) {
	alternatives := []object{{partsKey: schemas}}
	if r.keptParts < maxKeptParts {
		r.steps = maxSteps - maxTargetSteps
		alternatives = r.flatten(object{"allOf": schemas}, nil)
		r.keptParts += r.steps - (maxSteps - maxTargetSteps)
	}
	for _, alternative := range alternatives[:min(len(alternatives), maxBranches)] {
		var parts []object
		for _, part := range asList(alternative[partsKey]) {
			if node := asObject(part); len(node) > 0 {
				parts = append(parts, node)
			}
		}
		for _, b := range branchesByType(parts) {
			r.keptParts += len(parts) + len(b.choices)
			branches = append(branches, b)
		}
		if r.keptParts > maxKeptParts {
			break
		}
	}
	slices.SortStableFunc(branches, func(a, b branch) int { return cmp.Compare(a.rank(), b.rank()) })
	return branches
}

// memberSchemas returns the schemas that a member of this name has to meet.
func (r *reader) memberSchemas(b branch, name string) (schemas []any) {
	for _, part := range b.parts {
		before := len(schemas)
		if declared, found := propertiesOf(part)[name]; found {
			schemas = append(schemas, declared)
		}
		patterned := asObject(part["patternProperties"])
		for _, expression := range namesIn(patterned) {
			if r.matches(expression, name) {
				schemas = append(schemas, patterned[expression])
			}
		}
		if len(schemas) == before && part["additionalProperties"] != nil {
			schemas = append(schemas, part["additionalProperties"])
		}
	}
	if len(schemas) == 0 {
		return b.all("unevaluatedProperties")
	}
	return schemas
}

// matches reports whether the pattern matches the name. One that once took too long matches nothing from then on.
func (r *reader) matches(expression, name string) bool {
	matcher, known := r.matchers[expression]
	if !known {
		matcher, _ = new(Validator).compilePattern(expression) // nil if it is not valid
		r.matchers[expression] = matcher
	}
	return matcher != nil && matcher.MatchString(name)
}
