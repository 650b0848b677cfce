package golang

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file tells which names a file takes from its imports and from its package.

type scopeReader struct {
	reader
	scope *source.Scope
	uses  []*source.Use
	// declared are the names that declare something, or that are no use for another reason.
	declared map[*ast.Ident]bool
}

// Scope implements [lang.Modules].
func (m *modules) Scope(file string, src []byte) *source.Scope {
	tree, _ := parser.ParseFile(token.NewFileSet(), "", src, parser.ParseComments|parser.SkipObjectResolution)
	if tree.Name.Name == "" {
		return nil
	}
	r := &scopeReader{reader: reader{src: src, base: int(tree.FileStart)}, scope: &source.Scope{Offered: map[string]string{}}}
	r.declared = map[*ast.Ident]bool{}
	r.scope.HeaderEnd = source.LineEnd(src, r.offset(tree.Name.End()))
	for _, decl := range tree.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
			r.imports(general, func(written string) string { return m.packageName(m.Resolve(file, written)) })
			continue
		}
		r.scope.Statements = append(r.scope.Statements, r.span(decl))
		ast.PreorderStack(decl, nil, r.visit)
	}
	r.correctGuesses()
	for _, use := range r.uses {
		r.scope.AddUse(src, use, false)
	}
	r.addEmbedUses(tree)
	return r.scope
}

// imports makes a clause of each line. NameOf returns "" for a package outside the tree.
func (r *scopeReader) imports(decl *ast.GenDecl, nameOf func(written string) string) {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ImportSpec)
		quoted := r.span(spec.Path)
		if quoted.End-quoted.Start < len(`""`) {
			continue
		}
		c := &source.Clause{Span: r.span(spec), Module: unquoted(spec.Path.Value), Block: r.span(decl), IsAlone: len(decl.Specs) == 1}
		c.ModuleSpan, c.Run = source.Span{Start: quoted.Start + 1, End: quoted.End - 1}, c.Block.Start
		b := &source.Binding{Span: c.Span, Clause: c}
		b.Module, b.Local = c.Module, cmp.Or(nameOf(c.Module), guessName(c.Module))
		if spec.Name != nil {
			b.Local, b.Aliased = spec.Name.Name, true
		}
		c.Leading, c.Conditional = c.Module != "C", c.Module == "C" // That one belongs to the comment above it.
		c.Wildcard = b.Local == "."
		b.Kept = c.Conditional || b.Local == "_" && c.Module != "embed"
		if !c.Wildcard {
			c.Bindings = []*source.Binding{b}
		}
		r.scope.Clauses = append(r.scope.Clauses, c)
	}
}

// guessName follows the conventions of "gopkg.in/yaml.v3", "x/go-yaml" and "x/yaml/v2".
func guessName(importPath string) string {
	name := path.Base(importPath)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && strings.Contains(importPath, "/") {
		name = path.Base(path.Dir(importPath))
	}
	return source.WordAt([]byte(strings.TrimPrefix(name, "go-")), 0)
}

// correctGuesses gives an import that seems unused the name that the code has for it.
func (r *scopeReader) correctGuesses() {
	qualifiers := map[string]bool{}
	for _, use := range r.uses {
		name := use.Names[0].In(r.src)
		if _, isLocal := r.scope.LocalAt(name, use.Start(), false); !isLocal && len(use.Names) > 1 {
			qualifiers[name] = true
		}
	}
	for b := range r.scope.Bindings() {
		if b.Aliased || qualifiers[b.Local] {
			continue
		}
		letters := strings.ToLower(strings.NewReplacer("-", "", ".", "", "_", "").Replace(b.Module))
		for _, name := range slices.Sorted(maps.Keys(qualifiers)) {
			isLastPart := strings.Contains(path.Base(letters), name) || path.Base(path.Dir(letters)) == name
			if len(name) > 1 && isLastPart && len(r.scope.TopBindings(name)) == 0 {
				b.Local = name
			}
		}
	}
}

// visit sees a node before the names in it.
func (r *scopeReader) visit(n ast.Node, stack []ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		r.declared[n.Name] = true
		if n.Recv == nil {
			r.offer(n.Name)
		} else if len(n.Recv.List) > 0 {
			r.receiver(n)
		}
	case *ast.FuncType:
		r.parameters(n, stack[len(stack)-1])
	case *ast.TypeSpec:
		r.declare(stack, n.Pos(), n.Name)
		r.addFields(n.TypeParams, r.span(n))
	case *ast.ValueSpec:
		r.declare(stack, n.End(), n.Names...)
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			r.declare(stack, n.End(), identifiers(n.Lhs...)...)
		}
	case *ast.RangeStmt:
		if n.Tok == token.DEFINE {
			r.addLocals(r.span(n.Body), identifiers(n.Key, n.Value)...)
		}
	case *ast.Field:
		r.skip(n.Names...)
	case *ast.SelectorExpr:
		r.skip(n.Sel)
	case *ast.LabeledStmt:
		r.skip(n.Label)
	case *ast.BranchStmt:
		r.skip(n.Label)
	case *ast.Ident:
		if !r.declared[n] && n.Name != "_" {
			r.use(n, stack)
		}
	}
	return true
}

func identifiers(expressions ...ast.Expr) []*ast.Ident {
	var names []*ast.Ident
	for _, e := range expressions {
		if name, ok := e.(*ast.Ident); ok {
			names = append(names, name)
		}
	}
	return names
}

func (r *scopeReader) skip(names ...*ast.Ident) {
	for _, name := range names {
		r.declared[name] = true
	}
}

func (r *scopeReader) offer(name *ast.Ident) {
	if name.IsExported() {
		r.scope.Offered[name.Name] = name.Name
	}
}

func (r *scopeReader) addLocals(seenIn source.Span, names ...*ast.Ident) {
	r.skip(names...)
	for _, name := range names {
		r.scope.AddLocal(name.Name, source.LocalName{Span: seenIn})
	}
}

func (r *scopeReader) addFields(list *ast.FieldList, seenIn source.Span) {
	if list != nil {
		for _, field := range list.List {
			r.addLocals(seenIn, field.Names...)
		}
	}
}

// declare makes names visible from a position to the end of the block around them.
func (r *scopeReader) declare(stack []ast.Node, from token.Pos, names ...*ast.Ident) {
	for _, n := range slices.Backward(stack) {
		switch n.(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
			r.addLocals(source.Span{Start: r.offset(from), End: r.offset(n.End())}, names...)
			return
		}
	}
	r.skip(names...)
	for _, name := range names {
		r.offer(name)
	}
}

// parameters are seen only in the body, so "url *url.URL" uses the package.
func (r *scopeReader) parameters(signature *ast.FuncType, owner ast.Node) {
	switch owner.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		body := source.Span{Start: r.offset(signature.End()), End: r.offset(owner.End())}
		r.addFields(signature.TypeParams, r.span(owner))
		r.addFields(signature.Params, body)
		r.addFields(signature.Results, body)
	}
}

// receiver declares the r and the K of "func (r *T[K])".
func (r *scopeReader) receiver(method *ast.FuncDecl) {
	r.addFields(method.Recv, source.Span{Start: r.offset(method.Type.End()), End: r.offset(method.End())})
	receiver := method.Recv.List[0].Type
	for n := range ast.Preorder(receiver) {
		if name, ok := n.(*ast.Ident); ok && name != lastName(receiver) {
			r.addLocals(r.span(method), name)
		}
	}
}

func (r *scopeReader) use(name *ast.Ident, stack []ast.Node) {
	use := &source.Use{Names: []source.Span{r.span(name)}, Deferred: true} // Go works out the order by itself.
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SelectorExpr:
		use.Names = append(use.Names, r.span(parent.Sel))
	case *ast.KeyValueExpr:
		use.MayBeKey = parent.Key == ast.Expr(name)
	}
	if !use.MayBeKey || len(r.scope.TopBindings(name.Name)) == 0 { // A package is no value.
		r.uses = append(r.uses, use)
	}
}

// addEmbedUses knows that //go:embed needs an import of embed, and reads paths from the file's folder.
func (r *scopeReader) addEmbedUses(tree *ast.File) {
	for _, group := range tree.Comments {
		for _, comment := range group.List {
			if !strings.HasPrefix(comment.Text, "//go:embed ") {
				continue
			}
			at := r.offset(comment.Pos())
			r.scope.Hazards = append(r.scope.Hazards, source.Hazard{Offset: at, Reason: "//go:embed reads files from the folder that the code is in", OnlyFolder: true})
			for b := range r.scope.Bindings() {
				if b.Module == "embed" && b.Local == "_" {
					r.scope.Uses = append(r.scope.Uses, &source.Use{Names: []source.Span{{Start: at, End: at}}, Binding: b, Deferred: true, Implied: true})
				}
			}
		}
	}
	slices.SortStableFunc(r.scope.Uses, func(x, y *source.Use) int { return x.Start() - y.Start() })
}
