package autoimport

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds the imports that could give a name its meaning.

// choice is one such import.
type choice struct {
	source.ImportSpec
	// meaning is equal for the choices that lead to the same thing.
	meaning string
	// isProven means that the module is known to have the members that the code uses.
	isProven bool
}

// choices returns one import for each meaning that a name could have. Those that other files
// have come first, so that the way they import it wins.
func (p supplier) choices(name string, uses []*source.Use) []source.ImportSpec {
	member := ""
	if i := slices.IndexFunc(uses, func(use *source.Use) bool { return len(use.Names) > 1 }); i >= 0 {
		member = uses[i].Names[1].In(p.now.Src)
	}
	files := p.filesWith(name)
	all := slices.Concat(p.importedElsewhere(files, name, member), p.declared(files, name, member), p.standard(name, member))
	if proven := attempt.Keep(all, func(c choice) bool { return c.isProven }); len(proven) > 0 {
		all = proven
	}
	runs := slices.ContainsFunc(uses, func(use *source.Use) bool { return !use.InType })
	var specs, cyclic []source.ImportSpec
	isSeen := map[string]bool{}
	for _, c := range all {
		c.TypesOnly = c.TypesOnly && !runs
		isErased := p.project.Language.Traits().ErasedTypes && !runs
		switch {
		case isSeen[c.meaning]:
		case isErased || !p.makesCycle(c.ImportSpec):
			isSeen[c.meaning], specs = true, append(specs, c.ImportSpec)
		case !runs:
			c.TypesOnly = true
			isSeen[c.meaning], specs = true, append(specs, c.ImportSpec)
		default:
			cyclic = append(cyclic, c.ImportSpec)
		}
	}
	if len(specs) == 0 && len(cyclic) > 0 {
		p.noteCycle(cyclic[0])
	}
	return specs
}

// filesWith returns the other files that have a name, the nearest first.
func (p supplier) filesWith(name string) []*lang.File {
	const mostFiles = 200
	var paths []string
	for _, m := range p.a.Matches(name) {
		isInReach := p.a.IsTest(p.now.Path) || !p.a.IsTest(m.Path)
		if m.LanguageName() == p.project.Language.Name() && m.Path != p.now.Path && isInReach && !m.IsBundle() {
			paths = append(paths, m.Path)
		}
	}
	distance := func(file string) int { return strings.Count(lang.Relative(path.Dir(p.now.Path), file), "/") }
	slices.SortStableFunc(paths, func(x, y string) int { return distance(x) - distance(y) })
	// A name that so many files have is settled by the nearest of them.
	paths = paths[:min(len(paths), mostFiles)]
	p.project.ReadAll(paths)
	var files []*lang.File
	for _, file := range paths {
		if f := p.project.File(file); f != nil {
			files = append(files, f)
		}
	}
	return files
}

func (p supplier) importedElsewhere(files []*lang.File, name, member string) []choice {
	var choices []choice
	meanings := map[source.ImportSpec]string{}
	for _, f := range files {
		for _, b := range f.Scope.TopBindings(name) {
			if b.Local != name && !strings.HasPrefix(b.Local+".", name+"."+member+".") || b.Clause.Conditional {
				continue
			}
			// "datetime" is a module and a class, and the member tells which is meant.
			isOtherKind := slices.ContainsFunc(p.project.Standard(name, member), func(s source.ImportSpec) bool {
				return s.Module == b.Module && s.Name != b.Name && !usesMember(f, b, member)
			})
			c, ok := p.likeImport(f, b)
			if !ok || isOtherKind {
				continue
			}
			if _, isKnown := meanings[c.ImportSpec]; !isKnown {
				meanings[c.ImportSpec] = p.meaningOf(f, b)
			}
			c.meaning, c.isProven = meanings[c.ImportSpec], !p.project.Language.Traits().FolderModules || usesMember(f, b, member)
			choices = append(choices, c)
		}
	}
	return choices
}

// likeImport writes another file's import for this one.
func (p supplier) likeImport(f *lang.File, b *source.Binding) (c choice, ok bool) {
	c.ImportSpec = b.ImportSpec
	c.Aliased = b.Aliased && (b.Local != b.Name || b.Name == "")
	c.TypesOnly = b.TypesOnly && p.project.Language.Traits().ErasedTypes
	module := p.project.Resolve(f.Path, b.Module)
	switch {
	case module == "":
		c.Module = p.project.Rebase(f.Path, b.Module, func(name string) string {
			if name == f.Path {
				return p.now.Path
			}
			return name
		})
		return c, true
	case module == p.project.Of(p.now.Path):
		return c, false
	case b.Name == "" && b.Local == b.Module:
		return c, p.project.Resolve(p.now.Path, b.Module) == module
	}
	like := p.project.ExampleIn(p.now, module)
	if like.Module == "" || p.project.Resolve(p.now.Path, b.Module) == module && path.Dir(like.Module) != path.Dir(module) {
		like = lang.Example{Written: b.Module, Module: module}
	}
	spelling, err := p.project.Spell(p.now.Path, module, like)
	c.Module = spelling.Text
	return c, err == nil
}

// meaningOf follows an import to what it names, since one module may pass on another's names.
func (p supplier) meaningOf(f *lang.File, b *source.Binding) string {
	if module := p.project.Bound(f.Path, b.ImportSpec); module != "" {
		return module
	}
	if b.Name == "" {
		return strings.TrimPrefix(b.Module, "node:")
	}
	if s, err := p.a.Source(f.Path); err == nil {
		words := source.Words(f.Src[b.Start:b.End], b.Local)
		if targets := p.a.Meaning(attempt.SiteAt(s, b.Start+words[len(words)-1])); len(targets) > 0 && !targets[0].Outside {
			return targets[0].Path + " " + targets[0].Word()
		}
	}
	return cmp.Or(p.project.Resolve(f.Path, b.Module), b.Module) + " " + b.Name
}

func usesMember(f *lang.File, b *source.Binding, member string) bool {
	return slices.ContainsFunc(f.Scope.Uses, func(use *source.Use) bool {
		return use.Binding == b && len(use.Names) > 1 && use.Names[1].In(f.Src) == member
	})
}

// declared finds the name at the top level of the project's modules, or as a module that has the member.
func (p supplier) declared(files []*lang.File, name, member string) []choice {
	traits := p.project.Language.Traits()
	var choices []choice
	for _, f := range files {
		if offered := f.Scope.Offered[name]; offered != "" && !traits.FolderModules && p.isMeantForOthers(f, name) {
			module := p.project.Of(f.Path)
			spelling, err := p.project.Spell(p.now.Path, module, p.project.StyleFor(p.now, module))
			isType := traits.ErasedTypes && modules.AreTypes(modules.Declared(f, name))
			if err == nil {
				spec := source.ImportSpec{Module: spelling.Text, Name: offered, Local: name, TypesOnly: isType}
				choices = append(choices, choice{spec, f.Path + " " + name, true})
			}
		}
	}
	if member == "" || !traits.FolderModules && !traits.ImportsPassOn {
		return choices
	}
	for _, m := range p.a.Matches(member) {
		if m.LanguageName() != p.project.Language.Name() || attempt.ModuleName(m.Source) != name || p.a.IsTest(m.Path) {
			continue
		}
		module := p.project.Of(m.Path)
		spec, err := p.project.Whole(p.now.Path, module, p.project.StyleFor(p.now, module), source.ImportSpec{})
		if f := p.project.File(m.Path); f != nil && f.Scope.Offered[member] != "" && err == nil && spec.Local == name && module != p.project.Of(p.now.Path) {
			choices = append(choices, choice{spec, module, true})
		}
	}
	return choices
}

// isMeantForOthers is false where a name is more likely a slip than an import: a script's
// own variable, or the name of something global.
func (p supplier) isMeantForOthers(f *lang.File, name string) bool {
	decls := modules.Declared(f, name)
	if len(decls) == 0 || f.Scope.IsScript || p.project.IsGlobal(name) {
		return false
	}
	isLowerVariable := decls[0].Is(source.Variable, source.Constant) && strings.ToLower(name) == name
	return !p.project.Language.Traits().ImportsPassOn || !isLowerVariable && len(modules.Effects(f)) == 0
}

func (p supplier) standard(name, member string) []choice {
	var choices []choice
	for _, module := range p.a.Servers.StandardPackages(p.project.Language.Name(), name, member) {
		choices = append(choices, choice{source.ImportSpec{Module: module, Local: name}, module, true})
	}
	// A table of likely names counts only where the project shows nothing.
	for _, spec := range p.project.Standard(name, member) {
		choices = append(choices, choice{spec, strings.TrimSpace(spec.Module + " " + spec.Name), false})
	}
	return choices
}

// makesCycle reports whether an import would load a module that loads this one.
func (p supplier) makesCycle(spec source.ImportSpec) bool {
	own := p.project.Of(p.now.Path)
	module := cmp.Or(p.project.Bound(p.now.Path, spec), p.project.Resolve(p.now.Path, spec.Module))
	if module == "" || slices.Contains(p.project.Loads(p.now.Path), module) {
		return false
	}
	return p.project.Chain(module, own) != nil
}

func (p supplier) noteCycle(spec source.ImportSpec) {
	p.a.Note("%s was not imported from %s, since that would make a cycle of imports", spec.Local, spec.Module)
}
