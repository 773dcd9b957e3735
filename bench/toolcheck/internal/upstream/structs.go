package upstream

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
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

// goCode has the types of some Go files by name, and the code around each use of a field.
type goCode struct {
	types map[string]ast.Expr
	uses  map[string]string
}

// structsIn gives the shape of each struct with JSON tags in the Go files below a folder.
func structsIn(dir string) (shapes []*Shape) {
	code := goCode{types: map[string]ast.Expr{}, uses: map[string]string{}}
	var structs []*ast.StructType
	for _, path := range goFilesIn(dir) {
		source, _ := os.ReadFile(path) // what cannot be read does not parse
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			const before, after, most = 40, 60, 4000 // bytes
			if declared, is := node.(*ast.TypeSpec); is {
				code.types[declared.Name.Name] = declared.Type
			}
			if use, is := node.(*ast.SelectorExpr); is && len(code.uses[use.Sel.Name]) < most {
				at := int(use.Sel.Pos() - file.FileStart)
				code.uses[use.Sel.Name] += string(source[max(at-before, 0):min(at+after, len(source))]) + "\n"
			}
			found, isStruct := node.(*ast.StructType)
			if isStruct {
				structs = append(structs, found)
			}
			return !isStruct
		})
	}
	distinct := map[string]*Shape{}
	for _, found := range structs[:min(len(structs), 10*maxStructs)] {
		shape := new(Shape)
		shape.takeType(found, code, 0, new(maxParts/3))
		if len(shape.parts) > 0 {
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

// takeType gives the shape the kind and the parts of a Go type. Types that refer to each other are cut off at a depth,
// and once the room, which counts the fields that may still be added, is used up.
func (s *Shape) takeType(goType ast.Expr, code goCode, depth int, room *int) {
	const deepest = 9
	s.isFrozen, s.isRead = true, true
	if depth > deepest {
		s.silence = leftOut
		return
	}
	switch goType := goType.(type) {
	case *ast.StarExpr:
		s.isPointer = true
		s.takeType(goType.X, code, depth, room)
	case *ast.SelectorExpr:
		if goType.Sel.Name == "Time" {
			s.settle(Text)
			s.format = moment
		} else {
			s.takeType(goType.Sel, code, depth, room)
		}
	case *ast.ArrayType:
		s.grow("0").takeType(goType.Elt, code, depth+1, room)
	case *ast.MapType:
		s.grow("key").takeType(goType.Value, code, depth+1, room)
	case *ast.Ident:
		if declared, found := code.types[goType.Name]; found {
			s.takeType(declared, code, depth+1, room)
		} else if kind := kindsOfGo[wantedByGo("", goType.Name)]; kind != unknown {
			s.settle(kind)
		}
	case *ast.StructType:
		s.settle(Object)
		for _, field := range goType.Fields.List {
			s.takeField(field, code, depth+1, room)
		}
	}
}

func (s *Shape) takeField(field *ast.Field, code goCode, depth int, room *int) {
	name := ""
	if field.Tag != nil {
		name, _, _ = strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
	}
	*room--
	switch {
	case *room < 0:
	case name != "" && name != "-" && !isIndex(name) && len(field.Names) > 0:
		part, goName := s.grow(name), field.Names[0].Name
		part.takeType(field.Type, code, depth, room)
		part.readSource(code.uses[goName], goName)
	case len(field.Names) == 0:
		embedded := new(Shape)
		embedded.takeType(field.Type, code, depth, room)
		if embedded.kind == Object {
			s.parts = append(s.parts, slices.DeleteFunc(embedded.parts, func(part *Shape) bool { return s.field(part.Name) != nil })...)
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
		candidates := slices.Clone(s.desk.book.structs())
		for len(candidates) > 0 && !s.isLate() {
			candidate, routes := candidates[0], cloneRoutes(s.Routes)
			candidates, s.Routes[at].Shape = candidates[1:], candidate.clone()
			if routes[at].Shape.kind == List {
				s.Routes[at].Shape.settle(List)
			}
			got := s.observe(call)
			if got.Worked && !got.Shows() {
				candidates = slices.Concat(candidate.withoutEachPointer(), candidates)
			}
			if got.beats(best) {
				best = got
			} else {
				s.Routes = routes
			}
		}
	}
	return best
}

// withoutEachPointer returns a copy for each of the struct's own pointers, which lacks it. A tool may pass over a record that has one.
func (s *Shape) withoutEachPointer() (copies []*Shape) {
	if slices.ContainsFunc(s.parts, func(part *Shape) bool { return part.isPointer && part.silence != silenceOf(part.Name) }) {
		return nil
	}
	for at, part := range s.parts {
		if part.isPointer && part.silence == spoken {
			copied := s.clone()
			copied.parts[at].silence, copies = leftOut, append(copies, copied)
		}
	}
	return copies
}
