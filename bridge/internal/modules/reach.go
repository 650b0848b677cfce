package modules

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file follows names to the modules that they come from.

// Bound returns the module that an import in a file binds whole, or "".
func (p *Project) Bound(file string, spec source.ImportSpec) string {
	if spec.Name == "" {
		return p.Resolve(file, spec.Module)
	}
	return p.Child(p.Resolve(file, spec.Module), spec.Name)
}

// Reach returns the module that the first n names of a use spell, as the "a.b" of "a.b.f()"
// may. It returns "" and 0 if the use does not begin with a module of the project.
func (p *Project) Reach(f *lang.File, use *source.Use) (module string, n int) {
	b := use.Binding
	if b == nil || use.Implied {
		return "", 0
	}
	module, n = p.Bound(f.Path, b.ImportSpec), use.Bound
	if parts := strings.Split(b.Local, "."); n < len(parts) { // "import a.b" also binds a.
		module = p.Resolve(f.Path, strings.Join(parts[:n], "."))
	}
	if module == "" {
		return "", 0
	}
	for ; n < len(use.Names); n++ {
		child := p.Child(module, use.Names[n].In(f.Src))
		if child == "" {
			break
		}
		module = child
	}
	return module, n
}

// Wildcards returns the clauses by which a file takes all the names of a module.
func (p *Project) Wildcards(f *lang.File, module string) []*source.Clause {
	return attempt.Keep(f.Scope.Clauses, func(c *source.Clause) bool { return c.Wildcard && p.Resolve(f.Path, c.Module) == module })
}

// IsNeeded reports whether something other than a file's own code may need one of its imports.
func (p *Project) IsNeeded(a *attempt.Attempt, f *lang.File, b *source.Binding) bool {
	return !b.Clause.Lazy && (IsInExample(f, b.Root()) || p.IsPassedOn(a, f.Path, b.Root()))
}

// IsPassedOn reports whether other code may get a name from a file that only imports it.
func (p *Project) IsPassedOn(a *attempt.Attempt, file, name string) bool {
	return p.Language.Traits().ImportsPassOn && (IsEntry(p.Language, file) || p.IsTaken(a, file, name))
}

// IsTaken reports whether another file gets a name from one.
func (p *Project) IsTaken(a *attempt.Attempt, file, name string) bool {
	moduleName := attempt.Last(p.Language.ModulePath(file, &source.File{}))
	var paths []string
	for _, m := range a.Matches(name) {
		// Only a file in its own package can import it without spelling its name.
		mayImport := IsEntry(p.Language, file) || source.Words(m.Bytes(), moduleName) != nil
		if mayImport && m.Path != file && m.LanguageName() == p.Language.Name() {
			paths = append(paths, m.Path)
		}
	}
	p.ReadAll(paths)
	return slices.ContainsFunc(paths, func(other string) bool { return p.files[other] != nil && p.takes(p.files[other], p.Of(file), name) })
}

// takes reports whether a file gets a name from a module, in any way.
func (p *Project) takes(f *lang.File, module, name string) bool {
	for b := range f.Scope.Bindings() {
		if b.Name == name && p.Resolve(f.Path, b.Module) == module {
			return true
		}
	}
	for _, use := range f.Scope.Uses {
		if slices.ContainsFunc(use.Names, func(span source.Span) bool { return span.In(f.Src) == name }) {
			if reached, n := p.Reach(f, use); reached == module && n < len(use.Names) && use.Names[n].In(f.Src) == name {
				return true
			}
		}
	}
	if len(p.Wildcards(f, module)) > 0 && len(f.Scope.TopBindings(name)) == 0 {
		return true
	}
	// A test may replace it by a string such as "app.jobs.requests".
	dotted := p.Dotted(module)
	return dotted != "" && bytes.Contains(f.Src, []byte(dotted+"."+name))
}

// ExampleIn returns an import of one of the project's modules that shows a file's style.
// It prefers one of a module in the same folder as near.
func (p *Project) ExampleIn(f *lang.File, near string) lang.Example {
	var example lang.Example
	for b := range f.Scope.Bindings() {
		module := p.Resolve(f.Path, b.Module)
		if module != "" && path.Dir(module) == path.Dir(near) {
			return lang.Example{Written: b.Module, Module: module}
		}
		if module != "" && example.Module == "" {
			example = lang.Example{Written: b.Module, Module: module}
		}
	}
	return example
}

// StyleFor is [Project.ExampleIn], and looks at some files beside one that shows no style.
func (p *Project) StyleFor(f *lang.File, near string) lang.Example {
	const mostNeighbours = 8
	example := p.ExampleIn(f, near)
	neighbours := attempt.Keep(p.Tree.In(path.Dir(f.Path)), func(file string) bool { return path.Ext(file) == path.Ext(f.Path) })
	for _, file := range neighbours[:min(len(neighbours), mostNeighbours)] {
		if example.Module != "" {
			break
		}
		if neighbour := p.File(file); neighbour != nil {
			example = p.ExampleIn(neighbour, near)
		}
	}
	return example
}
