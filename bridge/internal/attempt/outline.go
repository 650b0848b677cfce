package attempt

import (
	"cmp"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// NeedsServerOutline reports whether a file's own syntax is not enough for its outline.
func NeedsServerOutline(s *workspace.Source) bool {
	syntax := s.Syntax()
	isHarmless := s.Traits().ExactParser || s.Traits().Macros && syntax.HasErrorsOnlyInFunctions()
	return s.Memo.Load() == nil && (!syntax.Parsed || len(syntax.Errors) > 0 && !isHarmless)
}

// Outline returns a file's declarations. They come from its syntax tree. The
// server is asked only about a file that has no tree, or one with errors.
func (a *Attempt) Outline(s *workspace.Source) source.Outline {
	if known, ok := s.Memo.Load().(source.Outline); ok {
		return known
	}
	syntax := s.Syntax()
	if !NeedsServerOutline(s) {
		return syntax.Outline
	}
	symbols, err := a.serverSymbols(s)
	if err != nil {
		a.fail(s.Path, err)
	}
	if len(symbols) == 0 {
		return syntax.Outline
	}
	outline := s.Language.ServerOutline(syntax, s.Bytes(), plainSymbols(symbols))
	if syntax.Parsed {
		outline = syntax.CorrectedOutline(outline)
	}
	// All who ask must get the same declarations.
	s.Memo.CompareAndSwap(nil, outline)
	return s.Memo.Load().(source.Outline)
}

func (a *Attempt) serverSymbols(s *workspace.Source) ([]lspclient.Symbol, error) {
	lease, err := a.serverForSyntax(s)
	if err != nil {
		return nil, err
	}
	// An empty reply is also what a dying server gives, so it is kept only as long as that server.
	key := memoKey{"empty outline", s.File, 0}
	if _, empty := lease.Memo.Load(key); empty {
		return nil, nil
	}
	symbols, err := lease.Symbols(a.ctx, servers.Document(s))
	if err == nil && len(symbols) == 0 {
		lease.Memo.Store(key, nil)
	}
	return symbols, withoutStack(err)
}

// Prime makes the server read a file ahead of any question. A failure is ignored,
// because a real request repeats and reports it.
func (a *Attempt) Prime(s *workspace.Source) { _, _ = a.serverSymbols(s) }

func plainSymbols(symbols []lspclient.Symbol) []source.Symbol {
	plain := make([]source.Symbol, len(symbols))
	for i, s := range symbols {
		plain[i] = source.Symbol{
			Name: s.Name, Kind: s.Kind, Span: source.Span{Start: s.Start, End: s.End}, At: s.NameStart, Children: plainSymbols(s.Children),
		}
	}
	return plain
}

// DeclAt describes the declaration at a site, even one that outlines leave out,
// such as a parameter. It never returns nil.
func (a *Attempt) DeclAt(at Site) *source.Decl {
	if at.WholeFile {
		return &source.Decl{Name: ModuleName(at.Source), Kind: source.Module, Span: source.Span{End: len(at.Bytes())}, Shared: true}
	}
	outline := a.Outline(at.Source)
	if d := cmp.Or(outline.DeclAt(at.Offset), outline.ExtensionAt(at.Offset)); d != nil {
		return d
	}
	return unlistedDecl(at, outline)
}

func unlistedDecl(at Site, outline source.Outline) *source.Decl {
	name := at.Word()
	d := &source.Decl{
		Name: name, Kind: source.Variable, Shared: true,
		At: at.Offset, Head: at.Offset, Span: source.Span{Start: at.Offset, End: at.Offset + len(name)},
	}
	parent := outline.Around(at.Offset, func(p *source.Decl) bool {
		return p.IsSymbol() && (p.Callable || p.IsType() || p.Rank == source.Named && !p.Leaf)
	})
	d.SetParent(parent)
	switch {
	case !at.Syntax().Parsed && parent.IsType():
		d.Kind = source.Field
	case !at.Syntax().Parsed && parent == nil:
	case at.Traits().Macros && !at.Has(source.Declares) && at.Syntax().Parsed:
		// A macro declares it, or the parser misread it, so it may be seen from anywhere.
		d.Distinct, d.Rank, d.Parent = true, source.Named, nil
	case at.Traits().FieldShorthands:
		d.Rank = source.Local
	case at.Has(source.Key|source.Shorthand|source.Member) && !at.Has(source.Parameter): // A Member is declared by assigning to it.
		d.Kind, d.Rank = source.Property, max(d.Rank, source.Incidental)
	default:
		d.Rank = source.Local
	}
	if d.Kind != source.Field && parent.IsType() { // A type's parameter is not its member.
		d.Parent = nil
	}
	return d
}
