package oracle

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

// goAnalysis collects facts from type-checked packages.
type goAnalysis struct {
	facts
	root string
	fset *token.FileSet
	// ids is keyed by position because a package and its test variant declare distinct objects.
	ids     map[token.Position]int
	methods map[string]map[int]*types.Func
}

func analyzeGo(ctx context.Context, c corpus.Corpus) (facts, error) {
	a := &goAnalysis{root: c.Root, fset: token.NewFileSet(), ids: map[token.Position]int{}, methods: map[string]map[int]*types.Func{}}
	// Checking dependencies from source is quicker than compiling them for export data.
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: c.Root, Fset: a.fset, Tests: true, Mode: packages.LoadAllSyntax, ParseFile: a.parse,
	}, "./...")
	if err != nil {
		return facts{}, err
	}
	seen := map[string]bool{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			if path, ok := a.relative(a.fset.File(file.FileStart).Name()); ok && !seen[path] {
				seen[path] = true
				a.Files = append(a.Files, path)
				a.addFile(path, file, pkg)
			}
		}
	}
	if len(a.Files) == 0 {
		return facts{}, errors.New("no Go packages were loaded; check that `go list ./...` works there")
	}
	for _, namesakes := range a.methods {
		a.relate(namesakes)
	}
	return a.facts, nil
}

// parse drops function bodies outside the corpus, which cannot refer to it.
func (a *goAnalysis) parse(fset *token.FileSet, name string, content []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, content, parser.ParseComments|parser.SkipObjectResolution)
	if _, inside := a.relative(name); file != nil && !inside {
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				function.Body = nil
			}
		}
	}
	return file, err
}

func (a *goAnalysis) relative(name string) (string, bool) {
	rel, err := filepath.Rel(a.root, name)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

func (a *goAnalysis) addFile(path string, file *ast.File, pkg *packages.Package) {
	at := func(pos token.Pos) Place { return Place{path, a.fset.PositionFor(pos, false).Line} }
	ast.Inspect(file, func(node ast.Node) bool {
		ident, ok := node.(*ast.Ident)
		if !ok {
			return true
		}
		// An embedded field both uses a type and declares a field; the use counts.
		object, used := pkg.TypesInfo.Uses[ident]
		declared := false
		if !used {
			object, declared = pkg.TypesInfo.Defs[ident]
		}
		field, _ := object.(*types.Var)
		if !used && !declared || field != nil && field.Embedded() {
			a.Uses = append(a.Uses, use{Place: at(ident.Pos()), Name: ident.Name, Symbol: unresolved})
		} else if id, ok := a.symbol(object); ok {
			a.Uses = append(a.Uses, use{
				Place: at(ident.Pos()), Name: ident.Name, Symbol: id,
				Declares: declared, Global: object.Parent() == pkg.Types.Scope(),
			})
		}
		return true
	})
	for _, group := range file.Comments {
		for _, comment := range group.List {
			a.addDocLinks(at(comment.Pos()), comment.Text)
		}
	}
}

// addDocLinks marks names in [brackets] as unsure: they are prose, but resolve like code.
func (a *goAnalysis) addDocLinks(place Place, comment string) {
	for line := range strings.Lines(comment) {
		for _, rest := range strings.Split(line, "[")[1:] {
			if link, _, closed := strings.Cut(rest, "]"); closed {
				for name := range strings.SplitSeq(strings.TrimPrefix(link, "*"), ".") {
					a.Uses = append(a.Uses, use{Place: place, Name: name, Symbol: unresolved})
				}
			}
		}
		place.Line++
	}
}

// symbol returns the index of a package-level object or a method, listing it on first sight.
func (a *goAnalysis) symbol(object types.Object) (int, bool) {
	var method *types.Func
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		method = function.Origin()
	} else if object == nil || object.Pkg() == nil || object.Parent() != object.Pkg().Scope() {
		return 0, false
	}
	position := a.fset.PositionFor(object.Pos(), false)
	if id, ok := a.ids[position]; ok {
		return id, true
	}
	id := len(a.Symbols)
	a.ids[position] = id

	path, inside := a.relative(position.Filename)
	s := symbolFact{Symbol: Symbol{Name: object.Name(), Place: Place{path, position.Line}}}
	switch object.(type) {
	case *types.TypeName:
		s.Kind = "type"
	case *types.Func:
		s.Kind = "function"
	}
	s.Askable = inside && s.Kind != ""
	if method != nil {
		named, ok := receiver(method).(*types.Named)
		s.Kind, s.Askable = "method", inside && ok && named.Obj().Parent() == method.Pkg().Scope()
		if ok {
			s.Container = named.Obj().Name()
		}
		if a.methods[s.Name] == nil {
			a.methods[s.Name] = map[int]*types.Func{}
		}
		a.methods[s.Name][id] = method
	}
	a.Symbols = append(a.Symbols, s)
	return id, true
}

func receiver(method *types.Func) types.Type {
	t := types.Unalias(method.Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		return types.Unalias(pointer.Elem())
	}
	return t
}

// relate pairs interface methods with the methods of the same name that implement them.
func (a *goAnalysis) relate(namesakes map[int]*types.Func) {
	for i, abstract := range namesakes {
		iface, ok := receiver(abstract).Underlying().(*types.Interface)
		if !ok {
			continue
		}
		for j, other := range namesakes {
			if i == j || !sameArity(abstract.Signature(), other.Signature()) {
				continue
			}
			first, second := &a.Symbols[i], &a.Symbols[j]
			if t := receiver(other); types.Implements(t, iface) || types.Implements(types.NewPointer(t), iface) {
				first.Related, second.Related = append(first.Related, j), append(second.Related, i)
			} else {
				// Embedding, type arguments or a test variant may still connect the two.
				first.Doubtful, second.Doubtful = append(first.Doubtful, j), append(second.Doubtful, i)
			}
		}
	}
}

func sameArity(a, b *types.Signature) bool {
	return a.Params().Len() == b.Params().Len() && a.Results().Len() == b.Results().Len()
}
