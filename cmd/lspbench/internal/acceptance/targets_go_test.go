//go:build corpus

package acceptance

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"unicode/utf8"
)

// goTargets lists the declarations of a Go file. Package variables count as constants.
func goTargets(path string) []target {
	source := must(os.ReadFile(path))
	positions := token.NewFileSet()
	file := must(parser.ParseFile(positions, path, source, parser.SkipObjectResolution))

	var found []target
	add := func(kind string, names ...*ast.Ident) {
		for _, name := range names {
			at := positions.Position(name.Pos())
			before := source[at.Offset-at.Column+1 : at.Offset]
			start := place{Line: at.Line, Column: utf8.RuneCount(before) + 1}
			found = append(found, target{place: start, Name: name.Name, Kind: kind})
		}
	}
	addFields := func(kind string, fields *ast.FieldList) {
		for _, field := range fields.List {
			add(kind, field.Names...)
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				add("function", node.Name)
			} else {
				add("method", node.Name)
			}
			addFields("parameter", node.Type.Params)
		case *ast.TypeSpec:
			add("class", node.Name)
		case *ast.StructType:
			addFields("field", node.Fields)
		case *ast.InterfaceType:
			addFields("method", node.Methods)
		case *ast.ValueSpec:
			add("constant", node.Names...)
		case *ast.BlockStmt:
			return false // local variables are not sampled
		}
		return true
	})
	return found
}
