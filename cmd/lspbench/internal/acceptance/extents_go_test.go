//go:build corpus

package acceptance

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// goFile lists the declarations of one file from go/ast.
type goFile struct {
	positions *token.FileSet
	found     []declaration
}

// goDeclarations returns nil if the file does not parse.
func goDeclarations(path string) []declaration {
	f := goFile{positions: token.NewFileSet(), found: []declaration{}}
	tree, err := parser.ParseFile(f.positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	ast.PreorderStack(tree, nil, func(n ast.Node, around []ast.Node) bool {
		f.visit(n, around)
		return true
	})
	return f.found
}

func (f *goFile) visit(n ast.Node, around []ast.Node) {
	facts := declaration{Local: slices.ContainsFunc(around, isGoFunction)}
	switch n := n.(type) {
	case *ast.FuncDecl:
		f.add(facts, "function", n.Name, n, n.Doc)
	case *ast.TypeSpec:
		whole, doc := wholeOf(n, n.Doc, around)
		f.add(facts, "type", n.Name, whole, doc)
	case *ast.ValueSpec:
		whole, doc := wholeOf(n, n.Doc, around)
		for i, name := range n.Names {
			if isFunctionLiteral(n.Values, i) {
				f.add(facts, "function", name, whole, doc)
			} else if !facts.Local {
				f.add(facts, "variable", name, whole, doc)
			}
		}
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			if name, ok := target.(*ast.Ident); ok && n.Tok == token.DEFINE && isFunctionLiteral(n.Rhs, i) {
				f.add(facts, "function", name, n, nil)
			}
		}
	case *ast.StructType:
		facts.UnnamedOwner = !isNamedType(around)
		for _, field := range n.Fields.List {
			if field.Names == nil {
				f.add(facts, "embedded", embeddedName(field.Type), field, nil)
			}
			for _, name := range field.Names {
				f.add(facts, "field", name, field, nil)
			}
		}
	case *ast.InterfaceType:
		facts.UnnamedOwner = !isNamedType(around)
		for _, method := range n.Methods.List {
			for _, name := range method.Names {
				f.add(facts, "signature", name, method, nil)
			}
		}
	}
}

func (f *goFile) add(d declaration, kind string, name *ast.Ident, whole ast.Node, doc *ast.CommentGroup) {
	d.Kind = kind
	d.extent = extent{Name: name.Name, Line: f.line(name.Pos()), Start: f.line(startOf(whole, doc)), End: f.line(whole.End())}
	f.found = append(f.found, d)
}

// line ignores //line comments, which point into other files.
func (f *goFile) line(at token.Pos) int { return f.positions.PositionFor(at, false).Line }

// startOf includes the directives that end a doc comment.
func startOf(whole ast.Node, doc *ast.CommentGroup) token.Pos {
	start := whole.Pos()
	if doc == nil {
		return start
	}
	for _, comment := range slices.Backward(doc.List) {
		if !directsDeclaration(comment) {
			break
		}
		start = comment.Pos()
	}
	return start
}

// directsDeclaration is false of the directives that concern a whole file or program.
func directsDeclaration(comment *ast.Comment) bool {
	directive, ok := ast.ParseDirective(comment.Pos(), comment.Text)
	if !ok {
		return strings.HasPrefix(comment.Text, "//export ")
	}
	return directive.Tool == "go" && !slices.Contains([]string{"build", "generate", "debug"}, directive.Name)
}

// wholeOf includes the keyword of a declaration that is not in a group.
func wholeOf(spec ast.Spec, doc *ast.CommentGroup, around []ast.Node) (ast.Node, *ast.CommentGroup) {
	if statement := around[len(around)-1].(*ast.GenDecl); !statement.Lparen.IsValid() {
		return statement, statement.Doc
	}
	return spec, doc
}

func isGoFunction(n ast.Node) bool {
	switch n.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return true
	}
	return false
}

func isFunctionLiteral(values []ast.Expr, i int) bool {
	if i >= len(values) {
		return false
	}
	_, ok := values[i].(*ast.FuncLit)
	return ok
}

func isNamedType(around []ast.Node) bool {
	_, ok := around[len(around)-1].(*ast.TypeSpec)
	return ok
}

// embeddedName returns the T of T, *T, p.T and T[K].
func embeddedName(t ast.Expr) *ast.Ident {
	for n := range ast.Preorder(t) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			return n.Sel
		case *ast.Ident:
			return n
		}
	}
	panic("an embedded field has no name")
}
