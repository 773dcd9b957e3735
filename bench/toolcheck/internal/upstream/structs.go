package upstream

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// This file takes shapes from Go source, since no spy can watch a compiled program.

// The most files that are read, and the most of their structs that are tried.
const (
	maxGoFiles = 500
	maxStructs = 150
)

// structsIn gives the shape of each struct with JSON tags in the Go files below a folder.
func structsIn(dir string) (shapes []*Shape) {
	types := map[string]ast.Expr{}
	var structs []*ast.StructType
	for _, path := range goFilesIn(dir) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if declared, is := node.(*ast.TypeSpec); is {
				types[declared.Name.Name] = declared.Type
			}
			found, isStruct := node.(*ast.StructType)
			if isStruct {
				structs = append(structs, found)
			}
			return !isStruct
		})
	}
	distinct := map[string]*Shape{}
	for _, found := range structs {
		shape := new(Shape)
		if shape.takeType(found, types, 0); len(shape.parts) > 0 && shape.size() < maxParts {
			distinct[(&Study{Routes: []*Route{{Shape: shape}}}).state()] = shape
		}
	}
	for _, state := range slices.Sorted(maps.Keys(distinct)) {
		shapes = append(shapes, distinct[state])
	}
	slices.SortStableFunc(shapes, func(a, b *Shape) int { return b.size() - a.size() })
	return shapes[:min(len(shapes), maxStructs)]
}

func goFilesIn(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // what cannot be read gives no shape
		switch {
		case err != nil || len(paths) == maxGoFiles:
			return fs.SkipAll
		case entry.IsDir() && path != dir && (entry.Name()[0] == '.' || slices.Contains([]string{"node_modules", "vendor", "testdata"}, entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// takeType gives the shape the kind and the parts of a Go type.
func (s *Shape) takeType(goType ast.Expr, types map[string]ast.Expr, depth int) {
	const deepest = 9
	s.isFrozen, s.isRead = true, true
	if depth > deepest {
		s.silence = leftOut
		return
	}
	switch goType := goType.(type) {
	case *ast.StarExpr:
		s.takeType(goType.X, types, depth)
	case *ast.SelectorExpr:
		if goType.Sel.Name == "Time" {
			s.settle(Text)
			s.format = moment
		} else {
			s.takeType(goType.Sel, types, depth)
		}
	case *ast.ArrayType:
		s.grow("0").takeType(goType.Elt, types, depth+1)
	case *ast.MapType:
		s.grow("key").takeType(goType.Value, types, depth+1)
	case *ast.Ident:
		if declared, found := types[goType.Name]; found {
			s.takeType(declared, types, depth+1)
		} else if kind := kindsOfGo[wantedByGo("", goType.Name)]; kind != unknown {
			s.settle(kind)
		}
	case *ast.StructType:
		s.settle(Object)
		for _, field := range goType.Fields.List {
			name := ""
			if field.Tag != nil {
				name, _, _ = strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
			}
			switch {
			case name != "" && name != "-" && !isIndex(name):
				s.grow(name).takeType(field.Type, types, depth+1)
			case len(field.Names) == 0:
				s.takeType(field.Type, types, depth+1)
			}
		}
	}
}

var kindsOfGo = map[string]Kind{"string": Text, "number": Number, "bool": Flag}

// tryStructs gives each route that no spy has seen read the struct under which the result shows the most.
func (s *Study) tryStructs(call Caller, best Outcome) Outcome {
	for at := 0; at < len(s.Routes); at++ {
		if shape := s.Routes[at].Shape; shape == nil || shape.isReal || s.isWatched {
			continue
		}
		for _, candidate := range s.desk.book.structs() {
			if s.isLate() {
				return best
			}
			routes := cloneRoutes(s.Routes)
			s.Routes[at].Shape = candidate.clone()
			if routes[at].Shape.kind == List {
				s.Routes[at].Shape.settle(List)
			}
			if got := s.observe(call); got.beats(best) {
				best = got
			} else {
				s.Routes = routes
			}
		}
	}
	return best
}
