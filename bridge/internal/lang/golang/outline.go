package golang

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// scope is where a declaration stands.
type scope struct {
	parent *source.Decl
	// rank is the best that a declaration here can have.
	rank source.Rank
}

func (r *reader) readDecls(tree *ast.File) {
	for _, d := range tree.Decls {
		r.visit(d, scope{})
	}
}

// visit finds the declarations in a node.
func (r *reader) visit(node ast.Node, in scope) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			r.function(n)
		case *ast.GenDecl:
			r.general(n, in)
		case *ast.FuncLit:
			local := scope{in.parent, source.Local}
			r.visit(n.Type, local)
			r.visit(n.Body, local)
		case *ast.AssignStmt:
			r.assignment(n, in)
		case *ast.StructType, *ast.InterfaceType:
			r.members(n.(ast.Expr), scope{in.parent, max(in.rank, source.Incidental)})
		default:
			return true
		}
		return false
	})
}

func (r *reader) add(name *ast.Ident, kind source.Kind, span source.Span, in scope) *source.Decl {
	d := &source.Decl{Name: name.Name, Kind: kind, Rank: in.rank, At: r.offset(name.Pos()), Span: span, Head: span.Start}
	d.SetParent(in.parent)
	d.Start = r.directivesStart(span.Start)
	directives := string(r.src[d.Start:d.Head])
	d.Foreign = strings.Contains(directives, "//export ") || strings.Contains(directives, "//go:linkname") || strings.Contains(directives, "//go:wasmexport")
	if name.Name == "_" { // Nothing can refer to it.
		d.Rank, d.Distinct = source.Local, true
	}
	r.file.Outline = append(r.file.Outline, d)
	return d
}

// directivesStart returns the first of the comments such as //go:embed that
// stand right above a declaration. Like decorators, they change what it means.
func (r *reader) directivesStart(start int) int {
	for {
		above, ok := r.file.CommentAbove(r.src, start)
		if !ok || above.Kind != source.Directive {
			return start
		}
		start = above.Start
	}
}

func (r *reader) function(n *ast.FuncDecl) {
	d := r.add(n.Name, source.Function, r.span(n), scope{})
	d.Callable = true
	if n.Recv != nil && len(n.Recv.List) > 0 {
		d.Kind = source.Method
		if receiver := lastName(n.Recv.List[0].Type); receiver != nil {
			d.Owner = receiver.Name
		}
	} else if d.Name == "init" {
		d.Distinct = true
	}
	inside := scope{d, source.Local}
	r.visit(n.Type, inside)
	if n.Body != nil {
		d.HeaderEnd = r.offset(n.Body.Lbrace)
		r.visit(n.Body, inside)
	}
}

// assignment declares the f of "f := func() {}" and of "f, n := func() {}, 1".
func (r *reader) assignment(n *ast.AssignStmt, in scope) {
	for _, target := range n.Lhs {
		r.visit(target, in)
	}
	for i, value := range n.Rhs {
		literal, isFunction := value.(*ast.FuncLit)
		if !isFunction || n.Tok != token.DEFINE || len(n.Lhs) != len(n.Rhs) {
			r.visit(value, in)
			continue
		}
		inside := in
		if name, ok := n.Lhs[i].(*ast.Ident); ok {
			d := r.add(name, source.Variable, r.span(n), in)
			d.Callable, d.HeaderEnd = true, r.offset(literal.Body.Lbrace)
			d.Shared = len(n.Lhs) > 1
			inside.parent = d
		}
		r.visit(literal, inside)
	}
}

// general reads a declaration that begins with import, const, var or type.
func (r *reader) general(n *ast.GenDecl, in scope) {
	var list *source.List
	if n.Lparen.IsValid() {
		list = &source.List{Span: r.span(n), Keyword: n.Tok.String()}
	}
	lastPositional := lastPositional(n)
	for i, spec := range n.Specs {
		span := r.span(n)
		if list != nil {
			span = r.span(spec)
		}
		var decls []*source.Decl
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			r.importSpec(spec)
		case *ast.TypeSpec:
			decls = append(decls, r.typeSpec(spec, span, in))
		case *ast.ValueSpec:
			decls = r.valueSpec(spec, n.Tok, span, in)
		}
		for _, d := range decls {
			d.List, d.Positional = list, i < lastPositional
		}
	}
}

// lastPositional returns the index of the last constant of a group that uses
// iota or repeats the expression above it, or -1.
func lastPositional(n *ast.GenDecl) int {
	for i, spec := range slices.Backward(n.Specs) {
		value, ok := spec.(*ast.ValueSpec)
		if !ok || n.Tok != token.CONST {
			break
		}
		if value.Values == nil || usesIota(value) {
			return i
		}
	}
	return -1
}

func usesIota(spec *ast.ValueSpec) bool {
	for n := range ast.Preorder(spec) {
		if name, ok := n.(*ast.Ident); ok && name.Name == "iota" {
			return true
		}
	}
	return false
}

// importSpec declares the package's name, which is where gopls takes its uses.
func (r *reader) importSpec(spec *ast.ImportSpec) {
	module, _ := strconv.Unquote(spec.Path.Value) // a broken path stays empty
	name := spec.Name
	if name == nil {
		base := path.Base(module)
		name = &ast.Ident{Name: base, NamePos: spec.Path.End() - token.Pos(len(base)+1)}
	} else {
		r.file.Aliases = append(r.file.Aliases, source.Alias{Original: -1, Name: r.offset(name.Pos()), Imported: true})
	}
	r.file.Imports = append(r.file.Imports, source.Import{Span: r.span(spec), Module: module, Everything: name.Name == ".", Static: true})
	r.add(name, source.Package, r.span(spec), scope{rank: source.Local})
}

func (r *reader) typeSpec(spec *ast.TypeSpec, span source.Span, in scope) *source.Decl {
	d := r.add(spec.Name, source.Type, span, in)
	switch t := spec.Type.(type) {
	case *ast.StructType:
		d.Kind, d.HeaderEnd = source.Struct, r.offset(t.Fields.Opening)
	case *ast.InterfaceType:
		d.Kind, d.HeaderEnd, d.Structural = source.Interface, r.offset(t.Methods.Opening), true
	}
	if other := lastName(spec.Type); other != nil {
		d.DefinedBy = r.offset(other.Pos())
	}
	if spec.TypeParams != nil {
		r.visit(spec.TypeParams, scope{d, source.Local})
	}
	r.members(spec.Type, scope{d, in.rank})
	return d
}

func (r *reader) valueSpec(spec *ast.ValueSpec, keyword token.Token, span source.Span, in scope) []*source.Decl {
	kind := source.Variable
	if keyword == token.CONST {
		kind = source.Constant
	}
	var decls []*source.Decl
	inside := in
	for i, name := range spec.Names {
		var literal *ast.FuncLit
		if i < len(spec.Values) {
			literal, _ = spec.Values[i].(*ast.FuncLit)
		}
		if in.rank == source.Local && literal == nil {
			continue
		}
		d := r.add(name, kind, span, in)
		d.Shared = len(spec.Names) > 1
		if literal != nil {
			d.Callable, d.HeaderEnd = true, r.offset(literal.Body.Lbrace)
		}
		decls = append(decls, d)
		inside.parent = d
	}
	if spec.Type != nil {
		r.visit(spec.Type, inside)
	}
	for _, value := range spec.Values {
		r.visit(value, inside)
	}
	return decls
}

// members declares the fields or methods of a type, if it has any.
func (r *reader) members(t ast.Expr, in scope) {
	switch t := t.(type) {
	case *ast.StructType:
		for _, field := range t.Fields.List {
			r.field(field, in)
		}
	case *ast.InterfaceType:
		for _, element := range t.Methods.List {
			r.interfaceElement(element, in)
		}
	case nil:
	default:
		r.visit(t, in)
	}
}

func (r *reader) field(field *ast.Field, in scope) {
	if embedded := lastName(field.Type); field.Names == nil && embedded != nil {
		r.add(embedded, source.Field, r.span(field), scope{in.parent, max(in.rank, source.Incidental)})
		if in.parent.Is(source.Struct) {
			in.parent.Bases = append(in.parent.Bases, r.offset(embedded.Pos()))
		}
	}
	if field.Tag != nil && in.parent != nil {
		in.parent.Tagged = true
	}
	inside := in
	for _, name := range field.Names {
		inside.parent = r.add(name, source.Field, r.span(field), in)
		inside.parent.Shared = len(field.Names) > 1
		inside.parent.Tagged = field.Tag != nil
	}
	r.members(field.Type, inside)
}

func (r *reader) interfaceElement(element *ast.Field, in scope) {
	if len(element.Names) > 0 {
		d := r.add(element.Names[0], source.Method, r.span(element), in)
		d.Callable, d.Abstract = true, true
		r.visit(element.Type, scope{d, source.Local})
		return
	}
	if embedded := lastName(element.Type); embedded != nil && in.parent.Is(source.Interface) {
		in.parent.Bases = append(in.parent.Bases, r.offset(embedded.Pos()))
	}
	r.visit(element.Type, in)
}
