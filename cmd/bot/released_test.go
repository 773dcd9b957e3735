//go:build unix

package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchbot/benchbot/internal/config"
)

const (
	releasedFile = "testdata/released.txt"
	moduleRoot   = "../.."
)

var release = flag.Bool("release", false, "add today's interface to "+releasedFile)

// What a release offered, every later version offers. Lines are added to the file, and never removed.
func TestNothingThatWasReleasedIsGone(t *testing.T) {
	data, err := os.ReadFile(releasedFile)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.Split(strings.TrimSpace(string(data)), "\n")
	offered := slices.Concat(commandLines(commandTree()), toolLines(), actionLines(t), exportedLines(t))
	for _, key := range config.Keys() {
		offered = append(offered, "config "+key)
	}
	for _, line := range released {
		if !slices.Contains(offered, line) {
			t.Errorf("this was released, and is gone or changed: %s", line)
		}
	}
	if *release && !t.Failed() {
		slices.Sort(offered)
		if err := os.WriteFile(releasedFile, []byte(strings.Join(slices.Compact(offered), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func commandLines(command *cobra.Command) []string {
	lines := []string{"command " + command.CommandPath()}
	command.InitDefaultVersionFlag()
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("flag %s --%s %s", command.CommandPath(), f.Name, f.Value.Type()))
	})
	for _, child := range command.Commands() {
		lines = append(lines, commandLines(child)...)
	}
	return lines
}

// toolLines reads the reference tools' help, since they parse their own flags.
func toolLines() (lines []string) {
	for _, tool := range referenceTools {
		var help strings.Builder
		tool.main([]string{"--help"}, strings.NewReader(""), &help, &help)
		for _, match := range regexp.MustCompile(`--([\w-]+)`).FindAllStringSubmatch(help.String(), -1) {
			lines = append(lines, fmt.Sprintf("flag bot tools %s --%s", tool.name, match[1]))
		}
	}
	return lines
}

func actionLines(t *testing.T) (lines []string) {
	var action struct{ Inputs, Outputs map[string]any }
	data, err := os.ReadFile(filepath.Join(moduleRoot, "action.yml"))
	if err == nil {
		err = yaml.Unmarshal(data, &action)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name := range action.Inputs {
		lines = append(lines, "input "+name)
	}
	for name := range action.Outputs {
		lines = append(lines, "output "+name)
	}
	return lines
}

// exportedLines lists what another module can name, with each signature, JSON name and constant's value.
func exportedLines(t *testing.T) (lines []string) {
	root := os.DirFS(moduleRoot)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{"internal", "testdata", "node_modules", "results", ".git"}, entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(moduleRoot, path), nil, 0)
		if err != nil || file.Name.Name == "main" {
			return err
		}
		for _, declaration := range file.Decls {
			for _, line := range declarationLines(declaration) {
				lines = append(lines, "go "+filepath.Dir(path)+" "+line)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func declarationLines(declaration ast.Decl) (lines []string) {
	if function, ok := declaration.(*ast.FuncDecl); ok {
		name, exported := function.Name.Name, function.Name.IsExported()
		if function.Recv != nil {
			receiver := types.ExprString(function.Recv.List[0].Type)
			name, exported = "("+receiver+")."+name, exported && ast.IsExported(strings.TrimPrefix(receiver, "*"))
		}
		if exported {
			lines = append(lines, "func "+name+typeText(function.Type))
		}
		return lines
	}
	general := declaration.(*ast.GenDecl)
	for _, spec := range general.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if spec.Name.IsExported() {
				lines = append(lines, typeLines(spec)...)
			}
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				line := general.Tok.String() + " " + name.Name
				if general.Tok == token.CONST && i < len(spec.Values) {
					line += " = " + types.ExprString(spec.Values[i])
				}
				if name.IsExported() {
					lines = append(lines, line)
				}
			}
		}
	}
	return lines
}

func typeLines(spec *ast.TypeSpec) []string {
	name := "type " + spec.Name.Name
	switch kind := spec.Type.(type) {
	case *ast.StructType:
		lines := []string{name + " struct"}
		for _, member := range memberLines(kind.Fields) {
			lines = append(lines, name+"."+member)
		}
		return lines
	case *ast.InterfaceType: // on one line, since a new method breaks every implementation
		return []string{name + " interface{" + strings.Join(memberLines(kind.Methods), "; ") + "}"}
	}
	return []string{name + " " + typeText(spec.Type)}
}

func memberLines(members *ast.FieldList) (lines []string) {
	for _, member := range members.List {
		text := typeText(member.Type)
		if member.Tag != nil {
			lines = append(lines, fmt.Sprint(member.Names[0], " ", member.Tag.Value))
		}
		if len(member.Names) == 0 {
			lines = append(lines, text)
		}
		for _, name := range member.Names {
			if name.IsExported() {
				lines = append(lines, name.Name+" "+text)
			}
		}
	}
	return lines
}

// typeText leaves out the names of a function's parameters and results, which no caller depends on.
func typeText(expression ast.Expr) string {
	function, ok := expression.(*ast.FuncType)
	if !ok {
		return types.ExprString(expression)
	}
	text := ""
	for _, list := range []*ast.FieldList{function.Params, function.Results} {
		var kinds []string
		if list == nil {
			continue
		}
		for _, field := range list.List {
			kinds = append(kinds, slices.Repeat([]string{typeText(field.Type)}, max(1, len(field.Names)))...)
		}
		text += "(" + strings.Join(kinds, ", ") + ")"
	}
	return text
}
