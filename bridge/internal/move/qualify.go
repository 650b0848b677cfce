package move

import (
	"cmp"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file writes the "pkg" of "pkg.name", and finds or adds the import for it.

// qualifier is a place that must name a module.
type qualifier struct {
	file *lang.File
	// span is replaced by the module's name and the suffix.
	span   source.Span
	suffix string
	// module is "" for one outside the project, which form then imports.
	module string
	// form is the import through which the code went before, or the zero value.
	form source.ImportSpec
	// keepsForm means that form leads to the same module, so that its name should stay.
	keepsForm bool
	// near is the clause of form, if a new import belongs beside it.
	near *source.Clause
}

// requalify makes the first n names of a use lead to another module.
func (p *part) requalify(f *lang.File, use *source.Use, n int, module string) {
	q := qualifier{file: f, span: firstNames(use, n), module: module, form: use.Binding.ImportSpec}
	if c := use.Binding.Clause; (c.Lazy || c.TypesOnly || c.Conditional) && !p.cargo.isCutOut(f.Path, use.Start()) {
		q.near = c
	}
	p.qualifiers = append(p.qualifiers, q)
}

// qualify puts a module's name before a use that had none.
func (p *part) qualify(f *lang.File, use *source.Use, module string) {
	name := use.Names[0]
	p.qualifiers = append(p.qualifiers, qualifier{file: f, span: name, suffix: "." + name.In(f.Src), module: module})
}

// qualifyAll gives all the qualifiers of one module in one file the same name.
func (p *part) qualifyAll() {
	for rest := p.qualifiers; len(rest) > 0; {
		first := rest[0]
		d := p.draftAt(first.file, first.span.Start)
		isAlike := func(q qualifier) bool {
			isSameModule := q.module == first.module && (q.module != "" || q.form.Module == first.form.Module)
			return isSameModule && q.near == first.near && p.draftAt(q.file, q.span.Start) == d
		}
		alike := attempt.Keep(rest, isAlike)
		name := p.importWhole(d, alike)
		for _, q := range alike {
			if text := name + q.suffix; text != q.span.In(q.file.Src) {
				p.replace(q.file.Path, q.span, text)
			}
		}
		rest = attempt.Keep(rest, func(q qualifier) bool { return !isAlike(q) })
	}
}

// importWhole returns the name under which a file has a module, and imports that if need be.
func (p *part) importWhole(d *modules.Draft, all []qualifier) string {
	q := all[0]
	q.form.TypesOnly = !slices.ContainsFunc(all, func(q qualifier) bool { return !q.form.TypesOnly })
	isHidden := func(name string) bool {
		return slices.ContainsFunc(all, func(q qualifier) bool { return isShadowed(q.file, name, q.span.Start) })
	}
	for _, b := range d.Imports() {
		isThere := (b.Clause == nil || !b.Clause.Conditional) && (q.form.TypesOnly || !b.TypesOnly) && b.Local != "_"
		if isThere && p.binds(d, b, q) && !isHidden(b.Root()) {
			return b.Local
		}
	}
	spec := p.wholeImport(d, q)
	if q.near != nil && q.near.Lazy && spec.Root() == q.form.Root() && spec.Local != spec.Root() {
		isHidden = func(string) bool { return false } // The local is the old import, which binds the same package.
	}
	for p.isTaken(d, spec) || isHidden(spec.Root()) {
		spec.Local, spec.Aliased = p.after.AliasFor(spec.Local), true
	}
	d.Add(spec, q.near)
	return spec.Local
}

// binds reports whether an import will give a file the module of a qualifier.
func (p *part) binds(d *modules.Draft, b *source.Binding, q qualifier) bool {
	spec := b.ImportSpec
	spec.Module = cmp.Or(p.respelled[b.Clause], spec.Module)
	if q.module == "" {
		return spec.Module == q.form.Module && spec.Name == ""
	}
	return p.after.Bound(d.Path, spec) == q.module
}

func (p *part) wholeImport(d *modules.Draft, q qualifier) source.ImportSpec {
	if q.module == "" {
		return q.form
	}
	like := lang.Example{Written: q.form.Module, Module: p.before.Resolve(q.file.Path, q.form.Module)}
	if q.form.Module == "" {
		like = p.styleOf(d, q.module)
	}
	spec, err := p.after.Whole(d.Path, q.module, like, q.form)
	if err != nil {
		p.decline(at(q.file, q.span.Start), "%v", err)
		spec.Local = "unknown"
	}
	if q.keepsForm && q.form.Aliased {
		spec.Local, spec.Aliased = q.form.Local, true
	}
	return spec
}

// isShadowed reports whether a local of some name would hide a top-level one at an offset.
func isShadowed(f *lang.File, name string, offset int) bool {
	_, isLocal := f.Scope.LocalAt(name, offset, false)
	return isLocal
}

// isTaken reports whether a file will have another meaning for the name that an import binds.
func (p *part) isTaken(d *modules.Draft, spec source.ImportSpec) bool {
	name := spec.Root()
	for _, b := range d.Imports() {
		// "import a.b" and "import a.c" bind the same a.
		sharesRoot := b.Name == "" && spec.Name == "" && b.Local == b.Module && spec.Local == spec.Module
		isSame := b.Module == spec.Module && b.Name == spec.Name
		if b.Root() == name && !sharesRoot && !isSame && !p.isLeftUnused(d, b) {
			return true
		}
	}
	if p.cargo != nil && p.cargo.has(name) && p.after.Of(d.Path) == p.cargo.target {
		return true
	}
	return p.declares(p.after, d.Path, name) || p.usesUnbound(d.File, name)
}

// isLeftUnused reports whether every use of an import gets another qualifier, and removes it if so.
func (p *part) isLeftUnused(d *modules.Draft, b *source.Binding) bool {
	if b.Clause == nil || b.Kept || d.IsNeeded(b) || !d.File.Scope.IsUsed(b) {
		return false
	}
	for _, use := range d.File.Scope.Uses {
		changes := slices.ContainsFunc(p.qualifiers, func(q qualifier) bool { return q.file.Path == d.File.Path && q.span.Start == use.Start() })
		if use.Binding == b && !changes && !p.cargo.isCutOut(d.File.Path, use.Start()) {
			return false
		}
	}
	d.Remove(b)
	return true
}

// declares reports whether a file, or one that shares its names, declares a top-level name.
func (p *part) declares(project *modules.Project, file, name string) bool {
	return slices.ContainsFunc(project.Members(file), func(f *lang.File) bool {
		return f.Scope.Offered[name] != "" || len(modules.Declared(f, name)) > 0
	})
}

// usesUnbound reports whether the code that stays in a file takes a name from the language, or from a wildcard.
func (p *part) usesUnbound(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.Scope.Uses, func(use *source.Use) bool {
		return use.Binding == nil && !use.MayBeKey && use.Names[0].In(f.Src) == name && !p.cargo.isCutOut(f.Path, use.Start())
	})
}
