package attempt

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file evens out the definitions that the servers of compiled languages give.

func (a *Attempt) evenOut(at Site, targets []Site) []Site {
	if !at.Traits().Nominal || !at.Syntax().Parsed {
		return targets
	}
	if len(targets) == 0 && at.Has(source.Imported) && at.Has(source.OnName) {
		return a.importedOverloads(at)
	}
	var even []Site
	for _, target := range withOwnName(at, inCompiledClasses(at, targets)) {
		d := target.Syntax().Outline.DeclAt(target.Offset)
		switch {
		case d != nil && d.Namesake && d.Parent.IsType() && at.Word() == d.Name:
			even = append(even, target, target.Moved(d.Parent.At))
		case !isImplicitDeclaration(target) && !isStrayDeclaration(at, target):
			even = append(even, target)
		}
	}
	return Unique(even)
}

// inCompiledClasses looks a name up in the outline where a server gives no place in a
// class's file, as jdtls may for one that it has decompiled.
func inCompiledClasses(at Site, targets []Site) []Site {
	var placed []Site
	for _, target := range targets {
		if _, isClassFile := target.Language.(lang.FileNamer); isClassFile && target.WholeFile && target.Outside {
			outline := target.Syntax().Outline
			if i := slices.IndexFunc(outline, func(d *source.Decl) bool { return d.Name == at.Word() }); i >= 0 {
				target = target.Moved(outline[i].At)
			}
		}
		placed = append(placed, target)
	}
	return placed
}

// withOwnName drops what an alias stands for, where a server gives that beside the alias.
func withOwnName(at Site, targets []Site) []Site {
	if named := Keep(targets, func(t Site) bool { return t.Word() == at.Word() }); len(named) > 0 {
		return named
	}
	return targets
}

// isImplicitDeclaration recognises how a C compiler takes the first call of an unknown
// function for its declaration.
func isImplicitDeclaration(target Site) bool {
	return target.Traits().Macros && target.Has(source.Call) && target.Has(source.InFunction) && !target.Has(source.Declares)
}

// isStrayDeclaration recognises the declaration around a name, which clangd gives where its tree
// lacks the name. Version 14 does so for the bases of a template's special case.
func isStrayDeclaration(at, target Site) bool {
	if !at.Traits().TextualMacros || at.IsKeyword() || target.Word() == at.Word() {
		return false
	}
	return at.Syntax().Outline.Around(at.Offset, func(d *source.Decl) bool { return d.Name == target.Word() }) != nil
}

// importedOverloads finds the members that an import names. jdtls gives none if there are several.
func (a *Attempt) importedOverloads(at Site) []Site {
	var found []Site
	for _, owner := range a.Targets(at.Moved(at.Syntax().NameBefore(at.Offset))) {
		for _, d := range a.Outline(owner.Source) {
			if d.Parent != nil && d.Parent.At == owner.Offset && d.Name == at.Word() && d.Static {
				found = append(found, owner.Moved(d.At))
			}
		}
	}
	return found
}
