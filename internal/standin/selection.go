package standin

import (
	"github.com/vektah/gqlparser/v2/ast"
)

// stepCost is what each step of a walk costs beside the bytes that it handles. It bounds the number of steps, which
// fragments that spread one another twice would double at each level.
const stepCost = 128

// selection walks an operation, with its fragments inlined and its variables filled in.
type selection struct {
	fragments map[string]*ast.FragmentDefinition
	declared  map[string]*ast.VariableDefinition
	variables map[string]any
	spreading map[string]bool // the fragments that are being inlined
	found     named
	budget    int
	isCut     bool
}

// selected gives each selected leaf and each argument by its path, and reports whether that is all of them.
func (o operation) selected() (found named, isWhole bool) {
	s := selection{
		fragments: map[string]*ast.FragmentDefinition{}, declared: map[string]*ast.VariableDefinition{},
		variables: o.variables, spreading: map[string]bool{}, found: named{}, budget: MaxFieldBytes,
	}
	for _, fragment := range o.fragments {
		s.fragments[fragment.Name] = fragment
	}
	for _, variable := range o.definition.VariableDefinitions {
		s.declared[variable.Variable] = variable
	}
	s.walk("", o.definition.SelectionSet, 0)
	return s.found, !s.isCut
}

// spend pays for a step, and reports whether the walk may take it.
func (s *selection) spend(bytes int) bool {
	s.budget -= stepCost + bytes
	s.isCut = s.isCut || s.budget < 0
	return s.budget >= 0
}

// walk takes a prefix that is empty or ends in a dot.
func (s *selection) walk(prefix string, set ast.SelectionSet, depth int) {
	if depth >= MaxDepth {
		s.isCut = true
		return
	}
	for _, item := range set {
		if !s.spend(len(prefix)) {
			return
		}
		switch item := item.(type) {
		case *ast.Field:
			if s.includes(item.Directives) {
				s.field(prefix, item, depth)
			}
		case *ast.InlineFragment:
			if s.includes(item.Directives) {
				s.walk(prefix, item.SelectionSet, depth+1)
			}
		case *ast.FragmentSpread:
			if s.includes(item.Directives) {
				s.spread(prefix, item.Name, depth)
			}
		}
	}
}

func (s *selection) field(prefix string, field *ast.Field, depth int) {
	path := prefix + field.Name
	if field.Alias != field.Name { // one field may be selected twice, with other arguments
		path = prefix + field.Alias + ":" + field.Name
	}
	s.spend(len(path))
	for _, argument := range field.Arguments {
		if !s.spend(len(path) + len(argument.Name)) {
			return
		}
		if value, isSet := s.value(argument.Value); isSet {
			s.found[path+"("+argument.Name+")"] = value
		}
	}
	if len(field.SelectionSet) == 0 {
		s.found[path] = true
		return
	}
	s.walk(path+".", field.SelectionSet, depth+1)
}

// spread inlines a fragment. One that is missing or that spreads itself is a mistake, and shows under its own name.
func (s *selection) spread(prefix, name string, depth int) {
	s.spend(len(name))
	fragment := s.fragments[name]
	if fragment == nil || s.spreading[name] {
		s.found[prefix+"fragment "+name] = true
		return
	}
	s.spreading[name] = true
	s.walk(prefix, fragment.SelectionSet, depth+1)
	delete(s.spreading, name)
}

// includes applies @skip and @include.
func (s *selection) includes(directives ast.DirectiveList) bool {
	for _, directive := range directives {
		if !s.spend(len(directive.Arguments)) {
			return false
		}
		condition := directive.Arguments.ForName("if")
		if condition == nil {
			continue
		}
		value, _ := s.value(condition.Value)
		if directive.Name == "skip" && value == true {
			return false
		}
		if directive.Name == "include" && value == false {
			return false
		}
	}
	return true
}

// value gives an argument as JSON would have it. It is not set if it is a variable that has no value.
func (s *selection) value(literal *ast.Value) (value any, isSet bool) {
	if !s.spend(len(literal.Raw)) {
		return nil, false
	}
	switch literal.Kind {
	case ast.Variable:
		return s.variable(literal.Raw)
	case ast.IntValue, ast.FloatValue:
		return canonicalNumber(literal.Raw), true
	case ast.BooleanValue:
		return literal.Raw == "true", true
	case ast.NullValue:
		return nil, true
	case ast.ListValue:
		list := []any{}
		for _, child := range literal.Children {
			item, _ := s.value(child.Value)
			list = append(list, item)
		}
		return list, true
	case ast.ObjectValue:
		object := map[string]any{}
		for _, child := range literal.Children {
			s.spend(len(child.Name))
			if member, isSet := s.value(child.Value); isSet {
				object[child.Name] = member
			}
		}
		return object, true
	}
	return literal.Raw, true
}

func (s *selection) variable(name string) (value any, isSet bool) {
	declaration := s.declared[name]
	if declaration == nil { // a real server would refuse the request, so it must not pass for a good one
		return "$" + name + " is not declared", true
	}
	if value, isSet := s.variables[name]; isSet {
		return value, true
	}
	if declaration.DefaultValue == nil {
		return nil, false
	}
	return s.value(declaration.DefaultValue) // the parser allows no variable in it
}
