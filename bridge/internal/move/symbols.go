package move

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// Symbols moves top-level symbols of one file to another, which it makes if need be.
func Symbols(a *attempt.Attempt, specs []resolve.Spec, to string, options edit.Options) (*format.Answer, error) {
	answer := edit.NewAnswer(format.Move, specs[0].Text)
	var symbols []*symbol.Symbol
	var names []string
	for _, spec := range specs {
		if len(symbols) > 0 && spec.Place.Path == "" {
			spec.Place.Path = symbols[0].Site.Path
		}
		meanings, err := resolve.ForEdit(a, spec)
		if err != nil {
			return nil, err
		}
		sym := edit.One(a, answer, spec, topLevelFirst(WithoutImports(meanings)), options)
		if sym == nil {
			return answer, nil
		}
		if IsModule(sym) && len(specs) == 1 {
			return Files(a, modulePath(sym), to, options)
		}
		symbols, names = append(symbols, sym), append(names, sym.Qualified())
	}
	answer.Results = []format.Result{{Symbol: symbols[0].Describe()}}
	to = fileFor(a, symbols[0].Site.Path, to)
	m := planSymbols(a, symbols, to, options, false)
	if m.obstacle != nil && m.obstacle.isCycle {
		if second := planSymbols(a, symbols, to, options, true); second.obstacle == nil {
			m = second
		}
	}
	return m.commit(answer, fmt.Sprintf("moved %s from %s to %s", strings.Join(names, ", "), symbols[0].Site.Path, to))
}

// topLevelFirst drops the members of some name, which cannot move, if anything else has it.
func topLevelFirst(symbols []*symbol.Symbol) []*symbol.Symbol {
	if top := attempt.Keep(symbols, func(sym *symbol.Symbol) bool { return !sym.IsMember() }); len(top) > 0 {
		return top
	}
	return symbols
}

// fileFor takes a destination that is a folder for the file of the same name in it.
func fileFor(a *attempt.Attempt, from, to string) string {
	if strings.HasSuffix(to, "/") || a.Snapshot.File(to) == nil && (path.Ext(to) == "" || len(a.Snapshot.Under(to)) > 0) {
		return path.Join(to, path.Base(from))
	}
	return to
}

func planSymbols(a *attempt.Attempt, symbols []*symbol.Symbol, to string, options edit.Options, typesOnly bool) *move {
	m := newMove(a, options)
	home := symbols[0].Site
	m.checkOwn(home.File)
	p := m.newPart(home.Language)
	if p == nil || p.before.File(home.Path) == nil {
		m.decline(place{}, "the imports of %s cannot be rewritten: the file is not parsed, or its language has no moves", home.Path)
	}
	if m.obstacle != nil {
		return m
	}
	from := p.before.File(home.Path)
	m.cargo = &cargo{home: p.before.Of(from.Path), typesOnly: typesOnly}
	steps := []func(){
		func() { p.openDestination(from, to) },
		func() { p.loadCargo(from, symbols) },
		p.copyPerModule,
		p.checkNewDestination,
		p.rehome,
		p.qualifyAll,
		p.cutAndPaste,
		p.finish,
		p.checkCycles,
	}
	for _, step := range steps {
		if m.obstacle == nil {
			step()
		}
	}
	return m
}

// openDestination reads the file that gets the symbols, or begins it.
func (p *part) openDestination(from *lang.File, to string) {
	if language := p.a.Servers.Language(to); language == nil || language.Name() != p.before.Language.Name() {
		p.decline(place{}, "%s is not a %s file", to, p.before.Language.Name())
		return
	}
	if to == from.Path {
		p.decline(place{}, "it is in %s already", to)
		return
	}
	layout := map[string][]byte{}
	if existing := p.a.Snapshot.File(to); existing != nil {
		p.checkOwn(existing)
		p.a.Load(existing)
	} else {
		p.checkVacant([]string{to})
		start, err := p.before.Begin(to, from)
		if err != nil {
			p.decline(place{}, "%v", err)
		}
		layout[to] = append([]byte{}, withNewlines(start, source.Newline(from.Src))...)
		p.created[to] = layout[to]
		p.addCompanions(layout, to, from.Path)
	}
	p.after = p.before.With(layout)
	f := p.after.File(to)
	if f == nil {
		p.decline(place{}, "%s cannot be parsed", to)
		return
	}
	destination := *f
	destination.Model = from
	p.cargo.destination, p.cargo.target = &destination, p.after.Of(to)
	p.checkReadable(f)
	p.checkMismatch(from, to, f)
	p.draft(&destination)
}

// loadCargo takes every declaration of the symbols' names, and the members that are declared apart from them.
func (p *part) loadCargo(from *lang.File, symbols []*symbol.Symbol) {
	c := p.cargo
	for _, sym := range symbols {
		p.checkMovable(sym, from)
		for _, d := range from.Syntax.Outline {
			isSame := d.At == sym.Site.Offset && d.IsSymbol() || d.Name == sym.Name && !d.Distinct && modules.IsTopLevel(d)
			if isSame && !slices.Contains(c.decls, d) {
				c.decls = append(c.decls, d)
			}
		}
	}
	if p.obstacle != nil {
		return
	}
	c.decls = append(c.decls, attempt.Keep(c.methodsIn(from), func(d *source.Decl) bool { return !slices.Contains(c.decls, d) })...)
	c.decls = append(c.decls, c.assignmentsIn(from)...)
	slices.SortFunc(c.decls, func(x, y *source.Decl) int { return x.At - y.At })
	c.pieces = []piece{p.newPiece(from, c.decls)}
	for _, f := range p.before.Members(from.Path) {
		if methods := c.methodsIn(f); len(methods) > 0 && f.Path != from.Path && c.home != c.target {
			p.checkMismatch(f, c.destination.Path, c.destination)
			c.pieces = append(c.pieces, p.newPiece(f, methods))
			c.decls = append(c.decls, methods...)
		}
	}
}

func (p *part) checkMovable(sym *symbol.Symbol, from *lang.File) {
	where := place{sym.Site.Path, sym.Site.Offset}
	staysInModule := p.cargo.home == p.cargo.target
	isLooseMethod := sym.Is(source.Method) && (sym.Parent == nil || !sym.Parent.Contains(sym.At)) && !sym.Assigned
	switch {
	case sym.Site.Path != from.Path:
		p.decline(where, "%s is not in %s; symbols that move together must come from one file", sym.Qualified(), from.Path)
	case isLooseMethod && staysInModule:
	case sym.Site.WholeFile || !modules.IsTopLevel(sym.Decl):
		p.decline(where, "%s is not a top-level declaration; only those can move", sym.Qualified())
	}
	for _, other := range sym.Sites {
		if other.Path != from.Path && !staysInModule {
			p.decline(place{other.Path, other.Offset}, "%s is declared in %s as well; move it as text", sym.Qualified(), other.Path)
		}
	}
}

// moveOutOfPackage makes a whole file the cargo.
func (p *part) moveOutOfPackage(f *lang.File) {
	if f == nil {
		return // The search for candidates has recorded the gap.
	}
	c := &cargo{home: p.before.Of(f.Path), target: p.after.Of(p.moved(f.Path)), decls: f.Syntax.Outline}
	c.pieces = []piece{{File: f, spans: []source.Span{{End: len(f.Src)}}}}
	p.cargo = c
	p.checkReadable(f)
	for _, d := range f.Syntax.Outline {
		if d.Is(source.Method) && d.Parent == nil && !c.has(d.Owner) {
			p.decline(at(f, d.At), "the method %s cannot leave the package of its type", d.Qualified())
		}
	}
	for _, member := range p.before.Members(f.Path) {
		if methods := c.methodsIn(member); len(methods) > 0 && member.Path != f.Path {
			p.decline(at(member, methods[0].At), "the method %s would stay behind; move the type %s, which takes its methods along", methods[0].Qualified(), methods[0].Owner)
		}
	}
	if p.obstacle == nil {
		p.rehome()
	}
}

// rehome rewrites what the cargo uses, and what uses it.
func (p *part) rehome() {
	c := p.cargo
	for _, piece := range c.pieces {
		p.examined[piece.Path] = true
		p.carry(piece)
	}
	if c.home == c.target {
		return
	}
	p.checkClashes()
	p.checkPrivateMembers()
	if p.obstacle == nil {
		p.followNames()
	}
}
