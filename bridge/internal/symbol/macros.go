package symbol

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// MacroAround returns the name of the macro whose definition holds a site.
func MacroAround(at attempt.Site) (attempt.Site, bool) {
	d := at.Syntax().Outline.Around(at.Offset, func(d *source.Decl) bool { return d.Is(source.Macro) })
	if d == nil {
		return attempt.Site{}, false
	}
	return at.Moved(d.At), true
}

// LandsNear reports whether a name in the body of a macro is pasted into the function
// of a local, where it would mean that local if the two were spelled alike.
func LandsNear(a *attempt.Attempt, at attempt.Site, local *Symbol) bool {
	if !at.Traits().TextualMacros || local.Rank != source.Local {
		return false
	}
	isFree := at.Syntax().IsIn(source.MacroBody, at.Offset) && !at.Has(source.Member|source.Parameter|source.OnlyType)
	macro, isInMacro := MacroAround(at)
	if !isFree || !isInMacro {
		return false
	}
	function := local.Site.Syntax().Outline.Around(local.Site.Offset, func(d *source.Decl) bool { return d.Callable || d.Is(source.Test) })
	if function == nil {
		return false
	}
	// One macro may reach the function through others.
	names, seen := []string{macro.Word()}, map[string]bool{macro.Word(): true}
	for i := 0; i < len(names); i++ {
		for _, use := range a.CodeSites(at.LanguageName(), names[i]) {
			if use.Source == local.Site.Source && function.Contains(use.Offset) {
				return true
			}
			if outer, ok := MacroAround(use); ok && !seen[outer.Word()] {
				names, seen[outer.Word()] = append(names, outer.Word()), true
			}
		}
	}
	return false
}
