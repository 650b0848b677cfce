package move

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// This file gives the cargo, at its new place, each name that it uses.

func (p *part) carry(piece piece) {
	c, f := p.cargo, piece.File
	d := p.draftAt(f, piece.spans[0].Start)
	if c.destination != nil {
		p.carryInnerImports(piece, d)
	}
	for _, use := range c.uses(piece) {
		name := use.Names[0].In(f.Src)
		switch b := use.Binding; {
		case b != nil && b.Clause.Lazy:
		case b != nil && p.isPlainImport(f, b):
			p.carryImport(f, d, use)
		case c.has(name):
		case b != nil && !p.traits.ImportsPassOn:
			p.decline(at(f, b.Start), "it needs this import, which has attributes or C code that cannot be copied; move it as text")
		case b != nil, p.declares(p.before, f.Path, name):
			p.takeFromHome(f, d, use)
		case !use.MayBeKey:
			p.carryUnbound(f, d, use)
		}
	}
	for _, span := range piece.spans {
		for _, feature := range p.before.Features(f, span) {
			p.addFeature(d, feature)
		}
		if c.destination != nil {
			p.reviewHazards(f, span, d.Path)
		}
	}
}

// addFeature gives a file an import that changes how all of it is read.
func (p *part) addFeature(d *modules.Draft, feature source.ImportSpec) {
	if len(d.File.Scope.Uses) > 0 && len(d.File.Scope.TopBindings(feature.Local)) == 0 {
		p.addReview(at(d.File, 0), "the moved code brings %s from %s, which changes how all of this file is read", feature.Name, feature.Module)
	}
	d.Add(feature, nil)
}

// isPlainImport is false of one that may fail and be replaced, and of a name that the file also assigns.
func (p *part) isPlainImport(f *lang.File, b *source.Binding) bool {
	isAssigned := p.traits.ImportsPassOn && f.Scope.Offered[b.Root()] != ""
	return p.cargo.destination == nil || !b.Clause.Conditional && !isAssigned
}

// carryInnerImports is for those inside the moved code, whose paths may start from its file.
func (p *part) carryInnerImports(piece piece, d *modules.Draft) {
	for _, c := range piece.Scope.Clauses {
		if p.cargo.holds(piece.Path, c.Start) && len(p.followClause(piece.File, d, c)) > 0 {
			p.decline(at(piece.File, c.Start), "an import inside it cannot be written for %s; move it as text", d.Path)
		}
	}
}

// carryImport is for a use that one of the file's imports binds.
func (p *part) carryImport(f *lang.File, d *modules.Draft, use *source.Use) {
	c, b := p.cargo, use.Binding
	reached, n := p.before.Reach(f, use)
	if n > 0 && n < len(use.Names) {
		if member := use.Names[n].In(f.Src); reached == c.target && p.nameIn(d, member) == member || reached == c.home && c.has(member) {
			p.unqualify(f, use, n)
			return
		}
	}
	if c.destination == nil {
		return
	}
	module := p.before.Bound(f.Path, b.ImportSpec)
	if local := p.nameIn(d, b.Name); module == "" && local != "" && p.before.Resolve(f.Path, b.Module) == c.target {
		p.renameUse(f, use, local)
		return
	}
	d.CopyRemark(f, b)
	spec := b.ImportSpec
	if module == "" {
		spec.Module = p.moduleFor(f, d, b)
	}
	if (module != "" || b.Name == "") && isWhole(use) && !use.Implied && !use.Shorthand {
		p.qualifiers = append(p.qualifiers, qualifier{file: f, span: firstNames(use, use.Bound), module: module, form: spec, keepsForm: true})
		return
	}
	if module != "" {
		spec.Module = p.moduleFor(f, d, b)
	}
	p.importName(d, spec, at(f, use.Start()))
}

// moduleFor returns how a draft's file is to write the module of another file's import.
func (p *part) moduleFor(f *lang.File, d *modules.Draft, b *source.Binding) string {
	written, err := p.follow(f, d, b.Module, at(f, b.Start))
	if err != nil {
		p.decline(at(f, b.Start), "%v", err)
	}
	return written
}

// nameIn returns the top-level name under which a file has what others import by some name, or "".
func (p *part) nameIn(d *modules.Draft, imported string) string {
	if p.traits.FolderModules || p.traits.ImportsPassOn && len(d.File.Scope.TopBindings(imported)) > 0 {
		return imported
	}
	for _, local := range slices.Sorted(maps.Keys(d.File.Scope.Offered)) {
		if d.File.Scope.Offered[local] == imported && local != p.traits.DefaultName {
			return local
		}
	}
	return ""
}

// unqualify drops the first n names of a use, since its code will be in that module.
func (p *part) unqualify(f *lang.File, use *source.Use, n int) {
	name := use.Names[n].In(f.Src)
	if isShadowed(f, name, use.Start()) {
		p.decline(at(f, use.Start()), "a local named %s would hide the one that is meant here", name)
	}
	p.draftAt(f, use.Start())
	p.replace(f.Path, source.Span{Start: use.Start(), End: use.Names[n].Start}, "")
	p.noteNeed(f, use, name)
}

// renameUse replaces an imported name, since its code will be in the module that declares it.
func (p *part) renameUse(f *lang.File, use *source.Use, name string) {
	p.noteNeed(f, use, name)
	old := use.Names[0].In(f.Src)
	switch {
	case old == name:
	case isShadowed(f, name, use.Start()) || use.Entries != nil:
		p.decline(at(f, use.Start()), "%s would have to be called %s here; rename the alias first", old, name)
	case use.Shorthand:
		p.replace(f.Path, use.Names[0], old+p.traits.KeySeparator+name)
	default:
		p.replace(f.Path, use.Names[0], name)
	}
}

func (p *part) noteNeed(f *lang.File, use *source.Use, name string) {
	if p.cargo.holds(f.Path, use.Start()) && use.RunsAtLoad() {
		p.cargo.needs = append(p.cargo.needs, name)
	}
}

// importName gives a file an import of one name, unless it has that already. User is a place that needs it.
func (p *part) importName(d *modules.Draft, spec source.ImportSpec, user place) {
	for _, b := range d.Imports() {
		if b.Local != spec.Local || b.Local == "_" || !p.isSameImport(d, b, spec, user) {
			continue
		}
		if b.Clause == nil {
			spec.Module = b.Module
			break
		}
		if !b.TypesOnly || spec.TypesOnly {
			p.noteImportNeed(d, b)
			return
		}
		d.Remove(b)
	}
	if spec.Local != "_" && p.isTaken(d, spec) {
		p.decline(user, "it uses %s, which means something else in %s", spec.Local, d.Path)
	}
	d.Add(spec, nil)
}

// noteImportNeed keeps the cargo below an import that is not among the leading ones.
func (p *part) noteImportNeed(d *modules.Draft, b *source.Binding) {
	if !b.Clause.Leading && d.File == p.cargo.destination {
		p.cargo.needs = append(p.cargo.needs, b.Root())
	}
}

// isSameImport asks a server about two imports of one name from different modules, since one may pass it on.
func (p *part) isSameImport(d *modules.Draft, b *source.Binding, spec source.ImportSpec, user place) bool {
	module := p.after.Resolve(d.Path, spec.Module)
	if b.Name == spec.Name && (b.Module == spec.Module || module != "" && p.after.Resolve(d.Path, b.Module) == module) {
		return true
	}
	if b.Clause == nil {
		return false
	}
	words := source.Words(d.File.Src[b.Start:b.End], b.Root())
	own := p.a.Meaning(p.site(at(d.File, b.Start+words[len(words)-1])))
	return len(own) > 0 && slices.Equal(own, p.a.Meaning(p.site(user)))
}

// takeFromHome is for a use of a top-level name that stays behind.
func (p *part) takeFromHome(f *lang.File, d *modules.Draft, use *source.Use) {
	c, name, where := p.cargo, use.Names[0].In(f.Src), at(f, use.Start())
	if _, isCopied := c.copied[name]; isCopied || c.home == c.target || p.isKey(f, use) {
		return
	}
	c.needsHome = c.needsHome || !use.InType
	p.checkPrivateName(f, name, where)
	if p.traits.FolderModules {
		p.qualify(f, use, c.home)
		return
	}
	p.checkWrites(f, name, false)
	offered := f.Scope.Offered[name]
	if offered == "" && !p.traits.ImportsPassOn {
		p.draft(f).Offer(name, false)
		c.exported = append(c.exported, name)
		p.note("%s is now exported from %s, since the moved code uses it", name, f.Path)
	}
	p.needed[boundName{f.Path, name}] = true
	spec := source.ImportSpec{Module: p.spell(d, c.home, p.styleOf(d, c.home), where), Name: cmp.Or(offered, name), Local: name}
	spec.TypesOnly = p.needsOnlyType(f, use, modules.Declared(f, name))
	p.importName(d, spec, where)
}

// isKey reports whether a name that may be the key of a literal is that of a field.
func (p *part) isKey(f *lang.File, use *source.Use) bool {
	isMember := func(target attempt.Site) bool { return !modules.IsTopLevel(p.a.DeclAt(target)) }
	if !use.MayBeKey {
		return false
	}
	targets := p.a.Targets(p.site(at(f, use.Start())))
	// The key of an embedded field leads to the field, or to its type.
	return len(targets) == 0 || slices.ContainsFunc(targets, isMember) || p.a.DeclAt(targets[0]).IsType()
}

// needsOnlyType reports whether an import for one use may be left out when the program runs.
func (p *part) needsOnlyType(f *lang.File, use *source.Use, decls []*source.Decl) bool {
	if !p.traits.ErasedTypes {
		reason := use.Names[0].In(f.Src) + " is now imported for type checkers only, to avoid a cycle; code that reads its annotations when it runs would fail"
		if use.InType && p.cargo.typesOnly && !slices.ContainsFunc(p.review, func(h format.Hit) bool { return h.Reason == reason }) {
			p.addReview(at(f, use.Start()), "%s", reason)
		}
		return use.InType && p.cargo.typesOnly
	}
	// A decorator may read the types of parameters when the program runs.
	hasDecorators := slices.ContainsFunc(f.Syntax.Outline, func(d *source.Decl) bool { return len(d.Decorators) > 0 })
	return modules.AreTypes(decls) || use.InType && !hasDecorators
}

// carryUnbound is for a name that is built in, global, or comes from a wildcard.
func (p *part) carryUnbound(f *lang.File, d *modules.Draft, use *source.Use) {
	name, where := use.Names[0].In(f.Src), at(f, use.Start())
	wildcard := p.wildcardFor(f, use)
	switch {
	case wildcard == nil && p.cargo.home != p.cargo.target && p.bindsTopLevel(d, name):
		p.decline(where, "it uses %s, which means something else in %s", name, d.Path)
	case wildcard == nil || p.cargo.destination == nil:
	case p.before.Resolve(f.Path, wildcard.Module) == p.cargo.target:
		p.noteNeed(f, use, name)
	case p.traits.FolderModules:
		p.decline(where, "it takes %s from a dot import; move it as text", name)
	default:
		from := &source.Binding{ImportSpec: source.ImportSpec{Module: wildcard.Module}, Span: wildcard.Span}
		p.importName(d, source.ImportSpec{Module: p.moduleFor(f, d, from), Name: name, Local: name}, where)
	}
}

func (p *part) bindsTopLevel(d *modules.Draft, name string) bool {
	return p.declares(p.after, d.Path, name) || len(d.File.Scope.TopBindings(name)) > 0
}

// wildcardFor returns the import of all of a module's names that gives a use its meaning, or nil.
func (p *part) wildcardFor(f *lang.File, use *source.Use) *source.Clause {
	wildcards := attempt.Keep(f.Scope.Clauses, func(c *source.Clause) bool { return c.Wildcard && !c.Passes })
	if len(wildcards) == 0 {
		return nil
	}
	name, where := use.Names[0].In(f.Src), at(f, use.Start())
	targets := p.a.Targets(p.site(where))
	if len(targets) > 0 && (targets[0].WholeFile && targets[0].Path == f.Path || p.before.Language.IsBuiltin(targets[0].Path)) {
		return nil
	}
	for _, c := range slices.Backward(wildcards) {
		for _, file := range p.before.Files(p.before.Resolve(f.Path, c.Module)) {
			if g := p.before.File(file); g != nil && (g.Scope.Offered[name] != "" || len(g.Scope.TopBindings(name)) > 0) {
				return c
			}
		}
	}
	if len(targets) == 0 || len(wildcards) > 1 {
		p.declineUnlessForced(where, "it uses %s, which may come from an import of all of a module's names", name)
		return nil
	}
	return wildcards[0]
}
