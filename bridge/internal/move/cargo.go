package move

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// cargo is top-level declarations that go to another file, or a file that goes to another package.
type cargo struct {
	// pieces has the file that was named first.
	pieces []piece
	decls  []*source.Decl
	// home is the module that it leaves, and target the one that it joins.
	home, target string
	// destination is the file that gets the pieces, or nil if the cargo is a whole file.
	destination *lang.File
	// needs are the top-level names of the destination that the code uses while it is loaded.
	needs []string
	// needsHome means that it imports something that stays behind, and exported are the names made public for that.
	needsHome bool
	exported  []string
	// copied are the variables, such as a logger, of which the destination gets or has its own.
	copied map[string]bool
	// typesOnly means that an import which only annotations need is to be left out at run time.
	typesOnly bool
}

// piece is the cargo of one file.
type piece struct {
	*lang.File
	spans    []source.Span
	excerpts []edit.Excerpt
}

func (c *cargo) source() *lang.File { return c.pieces[0].File }

// holds reports whether some code is part of the cargo. It is false of nil.
func (c *cargo) holds(file string, offset int) bool {
	return c != nil && slices.ContainsFunc(c.pieces, func(p piece) bool {
		return p.Path == file && slices.ContainsFunc(p.spans, func(span source.Span) bool { return span.Contains(offset) })
	})
}

// isCutOut reports whether some code leaves its file.
func (c *cargo) isCutOut(file string, offset int) bool {
	return c.holds(file, offset) && c.destination != nil
}

// named returns the cargo's declarations of a top-level name.
func (c *cargo) named(name string) []*source.Decl {
	return attempt.Keep(c.decls, func(d *source.Decl) bool { return d.Name == name && !d.Distinct && modules.IsTopLevel(d) })
}

func (c *cargo) has(name string) bool { return len(c.named(name)) > 0 }

// names returns those by which other code can use the cargo, in order of place.
func (c *cargo) names() []string {
	var names []string
	for _, d := range c.decls {
		if c.has(d.Name) && !slices.Contains(names, d.Name) {
			names = append(names, d.Name)
		}
	}
	return names
}

// uses returns those in a piece.
func (c *cargo) uses(p piece) []*source.Use {
	return attempt.Keep(p.Scope.Uses, func(use *source.Use) bool { return c.holds(p.Path, use.Start()) })
}

// newPiece takes some declarations out of a file.
func (p *part) newPiece(f *lang.File, decls []*source.Decl) piece {
	taken := piece{File: f}
	where := at(f, decls[0].At)
	p.checkReadable(f)
	var err error
	taken.excerpts, err = edit.Excerpts(p.site(where).Source, decls)
	if err != nil {
		p.decline(where, "%v", err)
	}
	for _, e := range taken.excerpts {
		taken.spans = append(taken.spans, e.Lines)
	}
	return taken
}

// copyPerModule adds to the first piece the statements that each module has for itself.
func (p *part) copyPerModule() {
	c, first := p.cargo, &p.cargo.pieces[0]
	c.copied = map[string]bool{}
	for _, use := range c.uses(*first) {
		name := use.Names[0].In(first.Src)
		statement, isPerModule := first.Scope.PerModule[name]
		_, isSeen := c.copied[name]
		if !isPerModule || use.Binding != nil || c.has(name) || isSeen {
			continue
		}
		_, hasOwn := c.destination.Scope.PerModule[name]
		if !hasOwn && p.bindsTopLevel(p.draft(c.destination), name) {
			continue
		}
		c.copied[name] = !hasOwn
		p.note("the moved code uses the %s of %s, which is named after that module", name, c.destination.Path)
		if hasOwn {
			p.noteNeed(first.File, use, name)
			continue
		}
		first.spans = append(first.spans, statement)
		first.excerpts = slices.Insert(first.excerpts, 0, edit.Excerpt{Lines: statement, OpeningAt: statement.Start})
	}
}

// checkReadable declines for a file whose declarations cannot be cut out or joined safely.
func (p *part) checkReadable(f *lang.File) {
	if f.Scope.Obstacle != "" {
		p.decline(place{}, "no symbol can move into or out of %s: %s", f.Path, f.Scope.Obstacle)
	}
	if len(f.Syntax.Errors) > 0 {
		p.decline(at(f, f.Syntax.Errors[0].Start), "%s has syntax that cannot be parsed, so its declarations have no sure ends", f.Path)
	}
}

// methodsIn returns the methods of the cargo's types that a file declares apart from them.
func (c *cargo) methodsIn(f *lang.File) []*source.Decl {
	return attempt.Keep(f.Syntax.Outline, func(d *source.Decl) bool {
		isApart := d.Parent == nil || !d.Parent.Contains(d.At)
		return d.Is(source.Method) && isApart && !d.Assigned && c.has(d.Owner)
	})
}

// assignmentsIn returns the top-level statements that give the cargo a member, such as "Button.label = …".
func (c *cargo) assignmentsIn(f *lang.File) []*source.Decl {
	var found []*source.Decl
	for _, use := range f.Scope.Uses {
		statement, _ := f.Scope.StatementAt(use.Start())
		last := use.Names[len(use.Names)-1]
		setsMember := len(use.Names) > 1 && f.Syntax.RoleAt(last.Start).Has(source.Write|source.Declares)
		if setsMember && statement.Start == use.Start() && use.Binding == nil && c.has(use.Names[0].In(f.Src)) {
			found = append(found, &source.Decl{Kind: source.Property, Assigned: true, Span: statement, At: statement.Start, Head: statement.Start})
		}
	}
	return found
}
