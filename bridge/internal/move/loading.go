package move

import (
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// This file lists what may no longer run, or run at another time, since other files are loaded.

func (p *part) reviewLoading() {
	c := p.cargo
	var users []string
	for _, name := range c.names() {
		for _, site := range p.search(name).Sites(format.Reference) {
			if !c.holds(site.Path, site.Offset) && !slices.Contains(users, site.Path) {
				users = append(users, site.Path)
			}
		}
	}
	isAtHome := func(file string) bool { return p.before.Of(file) == c.home }
	isUsedElsewhere := slices.ContainsFunc(users, func(file string) bool { return !isAtHome(file) })
	// A package's own file is loaded with any module inside it.
	_, isInsideHome := lang.Below(path.Dir(c.home), c.target)
	isHomeLoaded := c.needsHome || isInsideHome && path.Base(c.home) == p.traits.PackageFile
	for _, f := range p.before.Members(c.source().Path) {
		if p.a.IsTest(f.Path) && f.Path != c.source().Path {
			continue
		}
		if !isHomeLoaded && isUsedElsewhere {
			p.reviewWorkOnCargo(f)
		}
		if !isHomeLoaded && (isUsedElsewhere || p.callsAtLoad()) {
			p.reviewFirstEffect(f, "this runs when %s is loaded, which the moved code no longer waits for", c.home)
		}
	}
	p.reviewReadsAtLoad()
	if len(users) == 0 && p.registers() {
		p.addReview(at(c.source(), c.decls[0].At), "it runs code when it is loaded, and nothing that used to load it imports %s", c.target)
	}
	loadsAnew := func(file string) bool {
		return p.before.Of(file) != c.target && !slices.Contains(p.before.Loads(file), c.target)
	}
	if c.destination != nil && !p.traits.FolderModules && slices.ContainsFunc(users, loadsAnew) {
		p.reviewFirstEffect(c.destination, "this now runs for the users of the moved code too, as they import %s", c.target)
	}
}

// reviewFirstEffect names one place only, which is enough to send a reader to the file.
func (p *part) reviewFirstEffect(f *lang.File, reason, module string) {
	effects := attempt.Keep(modules.Effects(f), func(offset int) bool { return !p.cargo.holds(f.Path, offset) })
	if len(effects) > 0 {
		p.addReview(at(f, effects[0]), reason, module)
	}
}

func (p *part) callsAtLoad() bool {
	return slices.ContainsFunc(p.cargo.decls, func(d *source.Decl) bool {
		return d.Is(source.Variable, source.Constant) && modules.IsTopLevel(d) && modules.Calls(p.cargo.source(), d.Span)
	})
}

// registers reports whether the cargo calls or extends the project's own code while it is loaded.
func (p *part) registers() bool {
	f := p.cargo.source()
	return slices.ContainsFunc(p.cargo.uses(p.cargo.pieces[0]), func(use *source.Use) bool {
		name, last := use.Names[0].In(f.Src), use.Names[len(use.Names)-1].Start
		isBase := slices.ContainsFunc(p.cargo.decls, func(d *source.Decl) bool { return slices.Contains(d.Bases, last) })
		isOwn := use.Binding == nil && len(modules.Declared(f, name)) > 0 || use.Binding != nil && p.before.Resolve(f.Path, use.Binding.Module) != ""
		runs := f.Syntax.RoleAt(last).Has(source.Call) || isBase && p.traits.SubclassHook != ""
		return use.RunsAtLoad() && runs && isOwn && !p.cargo.has(name)
	})
}

// reviewWorkOnCargo lists the code that stays behind and may fill the cargo while it is loaded, as "@app.route" does.
func (p *part) reviewWorkOnCargo(f *lang.File) {
	const mostPlaces = 3
	c := p.cargo
	hasState := slices.ContainsFunc(c.decls, func(d *source.Decl) bool {
		return modules.IsTopLevel(d) && d.Is(source.Variable, source.Constant) && !d.Callable
	})
	run := runAtLoad(f)
	found := 0
	for _, use := range f.Scope.Uses {
		if use.Binding != nil || use.InType || !c.has(use.Names[0].In(f.Src)) || c.holds(f.Path, use.Start()) {
			continue
		}
		statement, _ := f.Scope.StatementAt(use.Start())
		role := f.Syntax.RoleAt(use.Names[len(use.Names)-1].Start)
		isCalledAtLoad := role.Has(source.Call) && !role.Has(source.InFunction)
		isInEffect := modules.IsEffect(f, statement) && (use.RunsAtLoad() || p.traits.FolderModules)
		if found < mostPlaces && (isInEffect || hasState && (isCalledAtLoad || run[declaredBy(f, statement)] && role.Has(source.InFunction))) {
			p.addReview(at(f, use.Start()), "this stays behind, and does not run for code that imports only %s", c.target)
			found++
		}
	}
}

// runAtLoad returns the names of the file's functions that it calls while it is loaded, directly or not.
func runAtLoad(f *lang.File) map[string]bool {
	run := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, use := range f.Scope.Uses {
			name, role := use.Names[0].In(f.Src), f.Syntax.RoleAt(use.Start())
			if run[name] || use.Binding != nil || !role.Has(source.Call) {
				continue
			}
			statement, _ := f.Scope.StatementAt(use.Start())
			d := modules.DeclaredBy(f, statement)
			if !role.Has(source.InFunction) || d != nil && d.Callable && (run[d.Name] || d.Distinct) {
				run[name], grew = true, true
			}
		}
	}
	return run
}

// reviewReadsAtLoad is for a variable that the cargo reads while it is loaded, and that the home changes afterwards.
func (p *part) reviewReadsAtLoad() {
	c, f := p.cargo, p.cargo.source()
	for _, read := range c.uses(c.pieces[0]) {
		name := read.Names[0].In(f.Src)
		if !read.RunsAtLoad() || read.Binding != nil || c.has(name) || f.Syntax.RoleAt(read.Start()).Has(source.Call) {
			continue
		}
		changesLater := slices.ContainsFunc(f.Scope.Uses, func(use *source.Use) bool {
			if use.Start() <= read.Start() || !use.RunsAtLoad() || use.Names[0].In(f.Src) != name || c.holds(f.Path, use.Start()) {
				return false
			}
			statement, _ := f.Scope.StatementAt(use.Start())
			return use.Writes || statement.Start == use.Start()
		})
		if changesLater {
			p.addReview(at(f, read.Start()), "it now reads %s after %s has changed it further", name, f.Path)
		}
	}
}

// reviewOrder is for a file that passes another in a package whose files run in the order of their names.
func (p *part) reviewOrder(from string) {
	if !p.traits.FolderModules || !p.examined[from] || path.Dir(from) != path.Dir(p.moved(from)) {
		return
	}
	runs := func(f *lang.File) bool {
		return slices.ContainsFunc(f.Scope.Statements, func(statement source.Span) bool { return modules.IsEffect(f, statement) })
	}
	own := p.before.File(from)
	for _, f := range p.before.Members(from) {
		if f != own && (f.Path < from) != (f.Path < p.moved(from)) && runs(f) && runs(own) {
			p.reviewFirstEffect(own, "files run in the order of their names, and this one changes places with %s", f.Path)
			return
		}
	}
}
