package golang

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// reader turns one file's syntax tree into facts.
type reader struct {
	src  []byte
	file *source.File
	// base is the position that the tree being read gives the file's first byte.
	base int
	// topLevel are the offsets of the keywords that begin a line and a declaration.
	topLevel []int
	// namedType is what the last type definition gave a name.
	namedType ast.Expr
}

// Parse implements [lang.Language].
func (Language) Parse(_ string, src []byte) *source.File {
	tree, err := parse(src)
	r := &reader{src: src, base: int(tree.FileStart), file: &source.File{Parsed: true, Package: tree.Name.Name}}
	r.file.Program = r.file.Package == "main"
	r.readTokens()
	if tree.Name.Name != "" {
		r.add(tree.Name, source.Package, r.span(tree.Name), scope{rank: source.Local})
	}
	if err == nil {
		r.readRoles(tree)
		r.readDecls(tree)
	} else {
		r.readInPieces()
	}
	// Each piece may be sound while their order is not, as with a late import.
	if list, ok := errors.AsType[scanner.ErrorList](err); ok && len(r.file.Errors) == 0 {
		at := min(list[0].Pos.Offset, len(src))
		r.file.Errors = []source.Span{{Start: at, End: source.LineEnd(src, at)}}
	}
	r.file.Sort()
	return r.file
}

func parse(src []byte) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), "", src, parser.AllErrors|parser.SkipObjectResolution)
}

// readInPieces parses each top-level declaration by itself. Given the whole of a
// file with an unclosed bracket, go/parser loses the declarations after it.
func (r *reader) readInPieces() {
	start, clause := 0, ""
	for _, end := range append(r.topLevel, len(r.src)) {
		tree, err := parse(append([]byte(clause), r.src[start:end]...))
		r.base = int(tree.FileStart) + len(clause) - start
		r.readRoles(tree)
		r.readDecls(tree)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			codeEnd := max(start, r.file.PreviousCode(r.src, end)+1)
			first := start + list[0].Pos.Offset - len(clause)
			span := source.Span{Start: min(max(first, start), codeEnd), End: codeEnd}
			if slices.ContainsFunc(list, func(e *scanner.Error) bool { return e.Msg == "comment not terminated" }) {
				span.End = end
			}
			r.file.Errors = append(r.file.Errors, span)
		}
		start, clause = end, "package p;"
	}
}

// offset stays inside the file, which the positions of a broken tree may not.
func (r *reader) offset(pos token.Pos) int { return min(max(int(pos)-r.base, 0), len(r.src)) }

func (r *reader) span(n ast.Node) source.Span {
	start := r.offset(n.Pos())
	return source.Span{Start: start, End: max(start, r.offset(n.End()))}
}

// readTokens uses the scanner, since a tree with errors lacks some of the names.
func (r *reader) readTokens() {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(r.src))
	s.Init(file, r.src, nil, scanner.ScanComments)
	for {
		pos, tok, literal := s.Scan()
		start := file.Offset(pos)
		// The scanner drops "\r" from comments and raw strings, so their literals
		// do not give their lengths.
		switch {
		case tok == token.EOF:
			return
		case tok == token.IDENT:
			r.file.AddName(start, 0)
		case beginsDeclaration(tok) && start > 0 && r.src[start-1] == '\n':
			r.topLevel = append(r.topLevel, start)
		case tok == token.COMMENT && literal[1] == '/':
			r.addText(start, source.LineEnd(r.src, start), commentKind(literal))
		case tok == token.COMMENT:
			r.addText(start, r.past(start+2, "*/"), source.Comment)
		case tok == token.STRING && literal[0] == '`':
			r.addText(start, r.past(start+1, "`"), source.String)
		case tok == token.STRING || tok == token.CHAR:
			r.addText(start, start+len(literal), source.String)
		}
	}
}

// fileDirectives concern a whole file or program, wherever they stand.
var fileDirectives = []string{"build", "debug", "generate"}

func commentKind(comment string) source.TextKind {
	directive, ok := ast.ParseDirective(token.NoPos, comment)
	isGo := ok && directive.Tool == "go"
	switch {
	case isGo && slices.Contains(fileDirectives, directive.Name):
		return source.Pragma
	case isGo || strings.HasPrefix(comment, "//export "):
		return source.Directive
	}
	return source.Comment
}

func beginsDeclaration(tok token.Token) bool {
	return tok == token.FUNC || tok == token.TYPE || tok == token.VAR || tok == token.CONST || tok == token.IMPORT
}

func (r *reader) addText(start, end int, kind source.TextKind) {
	r.file.Texts = append(r.file.Texts, source.Text{Span: source.Span{Start: start, End: end}, Kind: kind})
}

// past returns the offset after the next closer, or the end of the file.
func (r *reader) past(from int, closer string) int {
	if i := bytes.Index(r.src[from:], []byte(closer)); i >= 0 {
		return from + i + len(closer)
	}
	return len(r.src)
}

// mark adds a role to an expression, if that is a name or ends in one.
func (r *reader) mark(e ast.Expr, role source.Role) {
	name := lastName(e)
	if name == nil {
		return
	}
	at := r.offset(name.Pos())
	if found := r.file.NamesIn(source.Span{Start: at, End: at + 1}); len(found) > 0 {
		found[0].Role |= role
	}
}

// lastName returns the T of T, p.T, *T, (T) and T[K], or nil.
func lastName(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.ParenExpr:
		return lastName(e.X)
	case *ast.StarExpr:
		return lastName(e.X)
	case *ast.IndexExpr:
		return lastName(e.X)
	case *ast.IndexListExpr:
		return lastName(e.X)
	}
	return nil
}

func (r *reader) readRoles(tree *ast.File) {
	ast.Inspect(tree, func(n ast.Node) bool {
		r.markWrites(n)
		r.noteUnnamedUses(n)
		switch n := n.(type) {
		case *ast.SelectorExpr:
			r.mark(n, source.Member)
			switch n.X.(type) {
			case *ast.Ident, *ast.SelectorExpr:
				r.mark(n, source.OnName)
			}
		case *ast.BlockStmt:
			names := r.file.NamesIn(r.span(n))
			// An inner block is marked already.
			for i := 0; i < len(names) && !names[i].Role.Has(source.InFunction); i++ {
				names[i].Role |= source.InFunction
			}
		case *ast.CallExpr:
			r.mark(n.Fun, source.Call)
		case *ast.AssignStmt:
			r.markTargets(n.Tok, n.Lhs...)
		case *ast.RangeStmt:
			r.markTargets(n.Tok, n.Key, n.Value)
		case *ast.IncDecStmt:
			r.markTargets(n.Tok, n.X)
		case *ast.FuncType:
			r.markParameters(n.TypeParams, n.Params, n.Results)
		case *ast.FuncDecl:
			r.mark(n.Name, source.Declares)
			r.markParameters(n.Recv)
		case *ast.TypeSpec:
			r.mark(n.Name, source.Declares)
		case *ast.LabeledStmt:
			r.mark(n.Label, source.Declares)
		case *ast.ValueSpec:
			r.markNames(n.Names, source.Declares)
		case *ast.Field:
			r.markNames(n.Names, source.Declares)
		case *ast.StructType:
			for _, field := range n.Fields.List {
				if field.Names == nil { // An embedded type declares a field of its name.
					r.mark(field.Type, source.Declares)
				}
			}
		}
		return true
	})
}

func (r *reader) markNames(names []*ast.Ident, role source.Role) {
	for _, name := range names {
		r.mark(name, role)
	}
}

func (r *reader) markTargets(operator token.Token, targets ...ast.Expr) {
	for _, target := range targets {
		if operator == token.DEFINE {
			r.mark(target, source.Declares)
		}
		r.mark(target, source.Write)
	}
}

func (r *reader) markParameters(lists ...*ast.FieldList) {
	for _, list := range lists {
		if list != nil {
			for _, field := range list.List {
				r.markNames(field.Names, source.Parameter)
			}
		}
	}
}
