// Package autoimport gives edited code the imports that it needs, where there is one
// choice only, and drops those that the edit has left unused.
package autoimport

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// mostNames bounds the names that are looked up for one edit, since each takes a search.
const mostNames = 40

type supplier struct {
	a       *attempt.Attempt
	project *modules.Project
	// old and now are the file before and after the edit.
	old, now *lang.File
}

// Result is a file's content with its imports put right, and what a reader should know of that.
type Result struct {
	Content []byte
	Notes   []string
}

// Amend takes the edits to a file and the content that they give, which it returns if it cannot do better.
func Amend(a *attempt.Attempt, s *workspace.Source, edits []source.Edit, content []byte) Result {
	unchanged := Result{Content: content}
	project := modules.Open(a, s.Language)
	if project == nil {
		return unchanged
	}
	p := supplier{a: a, project: project, old: project.File(s.Path), now: project.Parse(s.Path, content)}
	if p.old == nil || p.now == nil || p.now.Scope.Obstacle != "" || p.old.Syntax.Damaged() || p.now.Syntax.Damaged() {
		return unchanged
	}
	d := &modules.Draft{File: p.old, Path: s.Path, IsNeeded: func(b *source.Binding) bool {
		return b.Clause.Lazy || project.IsNeeded(a, p.now, b)
	}}
	d.Edit(edits...)
	p.promote(d)
	notes := p.addMissing(d, p.missing(s))
	amended, err := project.Finish(d)
	result := project.Parse(s.Path, amended)
	if err != nil || result == nil || result.Syntax.Damaged() {
		return unchanged // The check for new errors names what is missing.
	}
	changes := describe(p.now, result)
	if len(changes) == 0 {
		return Result{content, notes}
	}
	return Result{amended, append(changes, notes...)}
}

// promote makes a real import of one that was for types only, if the new code runs it.
func (p supplier) promote(d *modules.Draft) {
	runs := func(f *lang.File, name string) bool {
		return slices.ContainsFunc(f.Scope.Uses, func(use *source.Use) bool {
			return use.Binding != nil && use.Binding.TypesOnly && use.Binding.Local == name && !use.InType && use.Entries == nil
		})
	}
	for b := range p.old.Scope.Bindings() {
		spec := b.ImportSpec
		spec.TypesOnly = false
		isOnlyImport := len(p.old.Scope.TopBindings(b.Root())) == 1 && p.old.Scope.Offered[b.Root()] == ""
		if b.TypesOnly && isOnlyImport && !runs(p.old, b.Local) && runs(p.now, b.Local) {
			if p.makesCycle(spec) {
				p.noteCycle(spec)
				continue
			}
			d.Remove(b)
			d.Add(spec, nil)
		}
	}
}

func (p supplier) addMissing(d *modules.Draft, missing map[string][]*source.Use) (notes []string) {
	names := slices.Sorted(maps.Keys(missing))
	for _, name := range names[:min(len(names), mostNames)] {
		switch choices := p.choices(name, missing[name]); {
		case len(choices) == 1:
			d.Add(choices[0], nil)
		case len(choices) > 1:
			var sources []string
			for _, choice := range choices {
				sources = append(sources, choice.Module)
			}
			notes = append(notes, fmt.Sprintf("%s was not imported, since it may come from any of: %s", name, strings.Join(sources, ", ")))
		}
	}
	return notes
}

// missing returns the uses of each name that the edit has brought in, and that nothing binds.
func (p supplier) missing(s *workspace.Source) map[string][]*source.Use {
	isOld := map[string]bool{}
	for _, use := range p.old.Scope.Uses {
		name := use.Names[0].In(p.old.Src)
		isOld[name] = isOld[name] || use.Binding == nil
	}
	missing := map[string][]*source.Use{}
	for _, use := range p.now.Scope.Uses {
		name := use.Names[0].In(p.now.Src)
		mayBeImport := len(use.Names) > 1 || !p.project.Language.Traits().FolderModules
		if use.Binding == nil && mayBeImport && !use.Writes && !isOld[name] && !p.isDeclared(name) {
			missing[name] = append(missing[name], use)
		}
	}
	if checkedName := p.project.CheckedName(s.Path); checkedName != "" && len(missing) > 0 {
		// Only a server knows the names that are built in.
		problems := p.a.DraftProblems(s, checkedName, p.now.Src)
		maps.DeleteFunc(missing, func(_ string, uses []*source.Use) bool {
			return !slices.ContainsFunc(uses, func(use *source.Use) bool { return slices.Contains(problems, use.Start()) })
		})
	}
	return missing
}

// isDeclared errs towards true for a name that an import of all of a module's names may give.
func (p supplier) isDeclared(name string) bool {
	files := attempt.Keep(p.project.Members(p.now.Path), func(f *lang.File) bool { return f.Path != p.now.Path })
	for _, c := range p.now.Scope.Clauses {
		if !c.Wildcard || c.Passes || p.project.Language.Traits().FolderModules {
			continue
		}
		f := p.project.File(p.project.Resolve(p.now.Path, c.Module))
		if f == nil || len(f.Scope.TopBindings(name)) > 0 || slices.ContainsFunc(f.Scope.Clauses, func(c *source.Clause) bool { return c.Wildcard }) {
			return true
		}
		files = append(files, f)
	}
	return slices.ContainsFunc(append(files, p.now), func(f *lang.File) bool {
		return f.Scope.Offered[name] != "" || len(modules.Declared(f, name)) > 0
	})
}

// describe names the imports that were added and removed.
func describe(before, after *lang.File) []string {
	var notes []string
	if added := onlyIn(after, before); len(added) > 0 {
		notes = append(notes, "imports added: "+strings.Join(added, ", "))
	}
	if removed := onlyIn(before, after); len(removed) > 0 {
		notes = append(notes, "imports removed, as nothing uses them now: "+strings.Join(removed, ", "))
	}
	return notes
}

func onlyIn(f, other *lang.File) []string {
	var names []string
	for b := range f.Scope.Bindings() {
		isInOther := slices.ContainsFunc(slices.Collect(other.Scope.Bindings()), func(o *source.Binding) bool { return o.ImportSpec == b.ImportSpec && o.Clause.Lazy == b.Clause.Lazy })
		switch {
		case isInOther:
		case b.Name == "":
			names = append(names, b.Module)
		default:
			names = append(names, b.Local+" from "+b.Module)
		}
	}
	return names
}
