package modules

import (
	"cmp"
	"slices"
)

// This file finds cycles among the imports that run when a file is loaded.

// Loads returns the other modules that are loaded with a file, in order.
func (p *Project) Loads(file string) []string {
	f := p.File(file)
	if f == nil {
		return nil
	}
	var modules []string
	add := func(module string) {
		if module != "" {
			modules = append(append(modules, module), p.Passes(file, module)...)
		}
	}
	for _, c := range f.Scope.Clauses {
		if c.Lazy || c.TypesOnly {
			continue
		}
		if len(c.Bindings) == 0 {
			add(p.Resolve(file, c.Module))
		}
		for _, b := range c.Bindings {
			if !b.TypesOnly && !b.Erased {
				add(cmp.Or(p.Bound(file, b.ImportSpec), p.Resolve(file, b.Module)))
			}
		}
	}
	slices.Sort(modules)
	return slices.DeleteFunc(slices.Compact(modules), func(module string) bool { return module == p.Of(file) })
}

// LoadedBy is [Project.Loads] for all the files of a module.
func (p *Project) LoadedBy(module string) []string {
	var modules []string
	for _, file := range p.Files(module) {
		modules = append(modules, p.Loads(file)...)
	}
	return modules
}

// Chain returns the shortest chain of imports from one module to another, with both, or nil.
func (p *Project) Chain(from, to string) []string {
	cameFrom := map[string]string{from: ""}
	for level := []string{from}; len(level) > 0; {
		var files, next []string
		for _, module := range level {
			files = append(files, p.Files(module)...)
		}
		p.ReadAll(files)
		for _, module := range level {
			for _, loaded := range p.LoadedBy(module) {
				if _, isSeen := cameFrom[loaded]; !isSeen {
					cameFrom[loaded], next = module, append(next, loaded)
				}
			}
		}
		if _, isReached := cameFrom[to]; isReached {
			var chain []string
			for module := to; module != ""; module = cameFrom[module] {
				chain = slices.Insert(chain, 0, module)
			}
			return chain
		}
		level = next
	}
	return nil
}
