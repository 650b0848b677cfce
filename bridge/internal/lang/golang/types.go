package golang

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var _ lang.Typed = Language{}

// TypeInHover reads "var x T", "field X T `tag` // size=8" and "const X T = 1". For
// an expression, gopls 0.23 gives the type alone, as prose, or the value if it is constant.
func (Language) TypeInHover(hover, name string) string {
	code := ""
	if entries := generic.HoverEntries(hover); len(entries) > 0 {
		code = entries[0]
	} else if name == "" {
		code = withoutEscapes(strings.TrimSpace(hover))
		if isConstant(code) {
			return ""
		}
	}
	if end := generic.IndexOutside(code, " //", " = ", " `", ` "`); end >= 0 {
		code = code[:end]
	}
	switch keyword, rest, _ := strings.Cut(code, " "); keyword {
	case "var", "field", "const":
		_, code, _ = strings.Cut(rest, " ")
	case "func":
		code = functionType(rest)
	case "type", "package":
		return ""
	}
	if strings.Contains(code, "invalid type") {
		return ""
	}
	return code
}

func isConstant(prose string) bool {
	value := strings.TrimLeft(prose, "(-")
	return value == "" || value == "true" || value == "false" || strings.ContainsAny(value[:1], "0123456789'\"") || strings.Contains(value, "U+")
}

// functionType takes the receiver and the name out of "(s *Store) Len() int".
func functionType(signature string) string {
	if strings.HasPrefix(signature, "(") {
		signature = signature[generic.IndexOutside(signature, " ")+1:]
	}
	return "func" + signature[max(strings.IndexAny(signature, "(["), 0):]
}

// withoutEscapes undoes Markdown's backslashes.
func withoutEscapes(prose string) string {
	var plain []byte
	for i := 0; i < len(prose); i++ {
		if prose[i] == '\\' && i+1 < len(prose) {
			i++
		}
		plain = append(plain, prose[i])
	}
	return string(plain)
}

// IsValue implements [lang.Typed].
func (Language) IsValue(d *source.Decl) bool {
	return d.Is(source.Variable, source.Constant, source.Field, source.Property)
}

// StatesType is true of fields, which are all that it is asked about.
func (Language) StatesType(_ *source.File, _ []byte, d *source.Decl) bool { return d.Is(source.Field) }

// ExpressionAt implements [lang.Typed].
func (Language) ExpressionAt(_ string, src []byte, offset int) (source.Span, bool) {
	// After a syntax error there is still a tree of what could be read.
	tree, _ := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	var innermost ast.Node
	var span source.Span
	for n := range ast.Preorder(tree) {
		if s := (source.Span{Start: int(n.Pos() - tree.FileStart), End: int(n.End() - tree.FileStart)}); s.Contains(offset) {
			innermost, span = n, s
		}
	}
	switch innermost.(type) {
	case *ast.CallExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.TypeAssertExpr, *ast.ParenExpr,
		*ast.UnaryExpr, *ast.BinaryExpr, *ast.StarExpr, *ast.CompositeLit, *ast.BasicLit:
		return span, true
	}
	return source.Span{}, false
}

// ExpressionProbe assigns the expression in a function that stands in its place.
func (Language) ExpressionProbe(src []byte, e source.Span) lang.Probe {
	before := fmt.Sprintf("%s(func() { ", src[:e.Start])
	text := fmt.Sprintf("%s%s := %s })%s", before, lang.ProbeName, src[e.Start:e.End], src[e.End:])
	return lang.Probe{Src: []byte(text), Names: []int{len(before)}}
}

// Shape implements [lang.Typed].
func (Language) Shape(_ string, src []byte, d *source.Decl) lang.Shape {
	const prefix = "package p; type "
	tree, err := parser.ParseFile(token.NewFileSet(), "", prefix+string(src[d.At:d.End]), parser.SkipObjectResolution)
	if err != nil {
		return lang.Shape{Computed: []source.Span{d.Span}}
	}
	var shape lang.Shape
	add := func(t ast.Expr, relation lang.Relation) {
		if name := lastName(t); name != nil && !isBarePredeclared(t) {
			shape.Bases = append(shape.Bases, lang.Base{At: int(name.Pos()-tree.FileStart) - len(prefix) + d.At, Relation: relation})
		}
	}
	embed := func(fields *ast.FieldList, relation lang.Relation) {
		for _, field := range fields.List {
			if field.Names == nil {
				add(field.Type, relation)
			}
		}
	}
	spec := tree.Decls[0].(*ast.GenDecl).Specs[0].(*ast.TypeSpec)
	switch t := ast.Unparen(spec.Type).(type) {
	case *ast.StructType:
		embed(t.Fields, lang.Embeds)
	case *ast.InterfaceType:
		embed(t.Methods, lang.Inherits)
	default:
		if spec.Assign.IsValid() {
			add(t, lang.Equals)
		} else {
			add(t, lang.Copies)
		}
	}
	return shape
}

// isBarePredeclared is true of int, any and the like, which have no members.
func isBarePredeclared(t ast.Expr) bool {
	name, ok := t.(*ast.Ident)
	if !ok || name.Name == "error" {
		return false
	}
	_, isType := types.Universe.Lookup(name.Name).(*types.TypeName)
	return isType
}

// IsPrivate implements [lang.Typed].
func (Language) IsPrivate(_ []byte, d *source.Decl) bool { return !token.IsExported(d.Name) }
