package gotypes

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Target is where a name is declared.
type Target struct {
	// Path is absolute.
	Path string
	// File is the version that was read, or nil outside the workspace.
	File   *workspace.File
	Offset int
}

// Names is what is kept of a file once it has been checked. It does not change.
type Names struct {
	facts *facts
	// uses are sorted by offset.
	uses []use
	// faulty are the top-level declarations that have an error.
	faulty []source.Span
	// hasErrors includes those that spoil no type, such as an unused variable.
	hasErrors bool
	// usesUnread means that an error could hide behind a type that was not read.
	usesUnread bool
	// touchesUnread means that a value may be given such a type right here. An unread
	// type in some field of a struct does not count, unless the file uses that field.
	touchesUnread bool
	methodSets    map[int]*MethodSet
}

type use struct {
	offset int
	// target is nil if it lies in a library that was not read.
	target *Target
}

func (n *Names) useAt(offset int) (use, bool) {
	i, found := slices.BinarySearchFunc(n.uses, offset, func(u use, offset int) int { return cmp.Compare(u.offset, offset) })
	if !found {
		return use{}, false
	}
	return n.uses[i], true
}

// Target returns the declaration of the name at an offset, or nil if that is not known.
func (n *Names) Target(offset int) *Target {
	u, _ := n.useAt(offset)
	return u.target
}

// DependsOnLibrary reports whether a name is unresolved only because a library was not
// read. No error is to blame, so a server that has read the library has resolved it.
func (n *Names) DependsOnLibrary(offset int) bool {
	u, found := n.useAt(offset)
	isFaulty := slices.ContainsFunc(n.faulty, func(span source.Span) bool { return span.Contains(offset) })
	return found && u.target == nil && !n.facts.isUnsound && !isFaulty
}

// HasNoErrors reports whether the file type-checks. That is sure unless the file uses a
// library that was not read.
func (n *Names) HasNoErrors() (sound, isSure bool) {
	return !n.hasErrors && !n.facts.isUnsound, !n.usesUnread
}

// ShowsRenameErrors reports whether any error that a rename causes in the file would be
// found. A rename changes no type but by a name, so an unread one hides an error only where it is used.
func (n *Names) ShowsRenameErrors() bool { return !n.touchesUnread }

// MayImport reports whether the file's package may depend on that of a file of the workspace.
func (n *Names) MayImport(file string) bool {
	return n.facts.mayImportAny || n.facts.reads[path.Dir(file)]
}

// MethodSet returns the methods of the type that is declared at an offset, or that
// declares the method there. It returns nil for anything else.
func (n *Names) MethodSet(offset int) *MethodSet { return n.methodSets[offset] }

// prepared is a unit whose imports have been loaded.
type prepared struct {
	facts
	path      string
	files     []parsed
	config    *types.Config
	positions *token.FileSet
	snapshot  *workspace.Snapshot
	relative  func(string) (string, bool)

	// errors are true if they can leave a name unresolved.
	errors map[token.Pos]bool
	// doubts are where an error is probably due to an unread type.
	doubts  []token.Pos
	info    types.Info
	targets map[token.Pos]*Target
	// origins hold a target for each file, less its offset.
	origins map[*token.File]Target
	// unread remembers [prepared.holdsUnread].
	unread map[types.Type]bool
	// exposed remembers [prepared.exposesUnread].
	exposed map[types.Type]bool
}

func (p *prepared) record(e types.Error) {
	if isAboutUnread(e) {
		p.doubts = append(p.doubts, e.Pos)
	} else {
		p.errors[e.Pos] = p.errors[e.Pos] || !e.Soft
	}
}

// check leaves a package with a syntax error to gopls, which repairs some.
func (p *prepared) check() map[*workspace.File]*Names {
	if len(p.files) == 0 || slices.ContainsFunc(p.files, func(f parsed) bool { return f.isDamaged }) {
		return nil
	}
	p.info = types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	checked, _ := p.config.Check(p.path, p.positions, treesOf(p.files), &p.info) // Errors have been reported.
	p.dropErrorsAboutUnread(checked)
	p.targets, p.origins = map[token.Pos]*Target{}, map[*token.File]Target{}
	p.unread, p.exposed = map[types.Type]bool{}, map[types.Type]bool{}
	facts := p.facts
	found := map[*workspace.File]*Names{}
	sets := map[types.Type]*MethodSet{}
	for _, f := range p.files {
		n := &Names{facts: &facts, methodSets: map[int]*MethodSet{}}
		for _, decl := range f.tree.Decls {
			p.readErrors(n, f.tree, decl)
			p.readUses(n, f.tree, decl, sets)
		}
		n.touchesUnread = n.touchesUnread && n.usesUnread
		slices.SortFunc(n.uses, func(x, y use) int { return cmp.Compare(x.offset, y.offset) })
		n.uses = slices.Clone(n.uses)
		found[f.listed] = n
	}
	return found
}

// dropErrorsAboutUnread takes back "has no field or method" where an unread type may have it.
func (p *prepared) dropErrorsAboutUnread(checked *types.Package) {
	for _, f := range p.files {
		if len(p.errors) == 0 {
			return
		}
		for node := range ast.Preorder(f.tree) {
			selector, ok := node.(*ast.SelectorExpr)
			if !ok || !p.errors[selector.Sel.Pos()] {
				continue
			}
			info := types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
			_ = types.CheckExpr(p.positions, checked, selector.Pos(), selector.X, &info) // It then has no type.
			if receiver := info.TypeOf(selector.X); receiver != nil && embedsUnread(receiver) {
				delete(p.errors, selector.Sel.Pos())
			}
		}
	}
}

// readErrors knows that an error in a body stays there. Any other can spoil a type for all its users.
func (p *prepared) readErrors(n *Names, tree *ast.File, decl ast.Decl) {
	function, _ := decl.(*ast.FuncDecl)
	if slices.ContainsFunc(p.doubts, func(at token.Pos) bool { return decl.Pos() <= at && at <= decl.End() }) {
		n.markUnread()
	}
	for at, spoils := range p.errors {
		if at < decl.Pos() || at > decl.End() {
			continue
		}
		n.hasErrors = true
		switch {
		case !spoils:
		case function != nil && function.Body != nil && at >= function.Body.Pos():
			n.faulty = append(n.faulty, source.Span{Start: int(decl.Pos() - tree.FileStart), End: int(decl.End() - tree.FileStart)})
		default:
			n.facts.isUnsound = true
		}
	}
}

func (p *prepared) readUses(n *Names, tree *ast.File, decl ast.Decl, sets map[types.Type]*MethodSet) {
	// members are the names that an unread type may declare, and hidden those of them
	// for which it may take the place of the declaration that was found.
	members, hidden := map[*ast.Ident]bool{}, map[*ast.Ident]bool{}
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			selection := p.info.Selections[node]
			hidden[node.Sel] = selection != nil && len(selection.Index()) > 1 && embedsUnread(selection.Recv())
			// A skipped name before the dot may be a package of the workspace.
			qualifier, _ := node.X.(*ast.Ident)
			members[node.Sel] = qualifier == nil || !p.wasSkipped(qualifier)
		case *ast.KeyValueExpr:
			if key, ok := node.Key.(*ast.Ident); ok {
				members[key] = true
			}
		case *ast.BasicLit:
			// After a failed import, go/types drops any error that has these words, even in a quotation.
			if strings.Contains(node.Value, "invalid type") || strings.Contains(node.Value, "invalid operand") {
				n.markUnread()
			}
		case *ast.CompositeLit:
			n.touchesUnread = n.touchesUnread || maySetUnnamedFields(node)
		case *ast.Ident:
			offset := int(node.Pos() - tree.FileStart)
			object := cmp.Or(p.info.Uses[node], p.info.Defs[node])
			field, _ := object.(*types.Var)
			embedsUnknown := field != nil && field.Embedded() && p.info.Uses[node] == nil
			if members[node] && object == nil || hidden[node] || embedsUnknown {
				n.uses = append(n.uses, use{offset, nil})
				n.markUnread()
			} else if p.wasSkipped(node) {
				n.markUnread()
			} else if target := p.targetOf(object); target != nil {
				n.uses = append(n.uses, use{offset, target})
				_, isLabel := object.(*types.Label) // Its type is invalid.
				if !isLabel && p.holdsUnread(object.Type()) {
					n.usesUnread = true
					n.touchesUnread = n.touchesUnread || p.exposesUnread(object.Type())
				}
			}
			if owner := ownerOf(p.info.Defs[node]); owner != nil {
				if sets[owner] == nil {
					sets[owner] = p.methodSetOf(owner)
				}
				n.methodSets[offset] = sets[owner]
			}
		}
	}
}

// wasSkipped reports whether go/types never looked at a name. Beside an unread type it
// passes over whole operands, such as the T in lib.Get().(T).
func (p *prepared) wasSkipped(name *ast.Ident) bool {
	_, isDeclared := p.info.Defs[name]
	return !isDeclared && p.info.Uses[name] == nil
}

func (n *Names) markUnread() { n.usesUnread, n.touchesUnread = true, true }

// maySetUnnamedFields is true of T{a, b}, where no name shows the types of the fields.
func maySetUnnamedFields(literal *ast.CompositeLit) bool {
	if _, isList := literal.Type.(*ast.ArrayType); isList || len(literal.Elts) == 0 {
		return false
	}
	_, isKeyed := literal.Elts[0].(*ast.KeyValueExpr)
	return !isKeyed
}

// targetOf returns nil for an imported package's name and for a built-in, which gopls describes better.
func (p *prepared) targetOf(object types.Object) *Target {
	if _, isPackage := object.(*types.PkgName); object == nil || isPackage || !object.Pos().IsValid() {
		return nil
	}
	at := object.Pos()
	if p.targets[at] != nil {
		return p.targets[at]
	}
	file := p.positions.File(at)
	target, known := p.origins[file]
	if !known {
		target.Path = file.Name()
		if rel, inside := p.relative(target.Path); inside {
			target.File = p.snapshot.File(rel)
		}
		p.origins[file] = target
	}
	target.Offset = file.Offset(at)
	p.targets[at] = &target
	return &target
}
