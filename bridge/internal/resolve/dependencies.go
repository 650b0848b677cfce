package resolve

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/members"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds the symbols of dependencies that no code of the workspace names.

// maxQualifiers bounds the ways in which a name can be split into a module and the rest.
const maxQualifiers = 8

// Anywhere is [Symbols], and goes on to look for a qualified name in the dependencies. If
// there is none it returns the near matches there.
func Anywhere(a *attempt.Attempt, spec Spec) (symbols []*symbol.Symbol, near []string, err error) {
	if sites := inImportedPackage(a, spec); len(sites) > 0 {
		return symbol.Join(a, sites), nil, nil
	}
	symbols, err = Symbols(a, spec)
	if len(symbols) > 0 || err != nil || len(spec.Qualifiers) == 0 || len(spec.Qualifiers) > maxQualifiers {
		return symbols, nil, err
	}
	sites, names := unnamed(a, spec)
	if len(sites) > 0 {
		return symbol.Join(a, sites), nil, nil
	}
	if len(names) == 0 {
		gapIfNotInstalled(a, spec)
	}
	return nil, nearest(spec, names), nil
}

// gapIfNotInstalled keeps a miss from passing for complete where the workspace imports
// the qualifier, and no server can follow that import.
func gapIfNotInstalled(a *attempt.Attempt, spec Spec) {
	word := spec.Qualifiers[0]
	for _, from := range viewpoints(a, spec) {
		imports := attempt.Keep(attempt.Occurrences(workspace.Match{Source: from, Offsets: source.Words(from.Bytes(), word)}), isInImport)
		if len(imports) > 0 && len(slices.Concat(attempt.Map(imports, a.Targets)...)) == 0 {
			a.Gap(word+" was not searched, since its import could not be resolved; is it installed?", imports[0].String())
		}
	}
}

// Types is [Anywhere] for what should be a type. It also knows the language's own, such as Map.
func Types(a *attempt.Attempt, spec Spec) (symbols []*symbol.Symbol, near []string, err error) {
	symbols, near, err = Anywhere(a, spec)
	if len(symbols) == 0 && err == nil && len(spec.Qualifiers) == 0 && spec.IsCapitalized() {
		sites, _ := inModules(a, spec)
		symbols = symbol.Join(a, sites)
	}
	return symbols, near, err
}

// unnamed returns the declarations that a spec means, or else the names beside it.
func unnamed(a *attempt.Attempt, spec Spec) (sites []site, names []string) {
	if len(spec.Qualifiers) == 0 {
		return inModules(a, spec)
	}
	owner, ok := spec.owner()
	if !ok {
		return nil, nil
	}
	declared := attempt.Keep(declaredInWorkspace(a, owner), func(d symbol.Declared) bool { return d.IsType() })
	owners := symbol.Join(a, symbol.SitesOf(declared))
	if len(owners) == 0 {
		owners = symbol.Join(a, inImportedPackage(a, owner))
	}
	if len(owners) == 0 {
		if sites, names = inModules(a, spec); len(sites) > 0 || len(names) > 0 && !mayBeType(owner) {
			return sites, names
		}
		owners, _ = meanings(a, owner) // Its place has been checked.
	}
	if len(owners) == 0 {
		found, _ := unnamed(a, owner)
		owners = symbol.Join(a, found)
	}
	sites, others := membersNamed(a, owners, spec.Name)
	return sites, append(names, others...)
}

func declaredInWorkspace(a *attempt.Attempt, spec Spec) []symbol.Declared {
	candidates := attempt.Keep(matchesAt(a, spec), func(m workspace.Match) bool { return mayFit(spec.Qualifiers, m) })
	found := best(spec.Qualifiers, symbol.DeclaredAmong(a, candidates, spec.Name))
	return attempt.Keep(found, func(d symbol.Declared) bool { return d.Rank == source.Named })
}

// membersNamed returns the members of some types that have a name, and the names of all.
func membersNamed(a *attempt.Attempt, types []*symbol.Symbol, name string) (sites []site, names []string) {
	for _, sym := range types {
		if members.CanHave(a, sym) && !members.IsObject(a, sym) {
			found, others := members.Named(a, sym, name)
			sites, names = append(sites, found...), append(names, others...)
		}
	}
	return sites, names
}

// mayBeType is false of a name that is more likely a module's, such as "os".
func mayBeType(spec Spec) bool {
	return len(spec.Qualifiers) > 0 || strings.ToLower(spec.Name) != spec.Name
}

// IsCapitalized reports whether the last name begins as those of most types do.
func (s Spec) IsCapitalized() bool {
	first, _ := utf8.DecodeRuneInString(s.Name)
	return unicode.IsUpper(first)
}

// qualifier is all that is written before the last name.
func (s Spec) qualifier() string { return strings.TrimSuffix(s.written(), "."+s.Name) }

// owner returns the spec without its last name.
func (s Spec) owner() (Spec, bool) {
	owner, err := ParseSpec(s.qualifier())
	owner.Place, owner.servedOnly = s.Place, true
	return owner, err == nil && len(s.Qualifiers) > 0 && len(owner.Qualifiers) < maxQualifiers && len(owner.written()) < len(s.written())
}

// written returns the name with dots, or as it was typed if it begins with an import path.
func (s Spec) written() string {
	text := strings.TrimSuffix(strings.Trim(s.Text, "`'\""), "()")
	if strings.Contains(text, "/") && strings.HasSuffix(text, "."+s.Name) && !strings.ContainsAny(text, " (") && !fileThenName.MatchString(text) {
		return text
	}
	return strings.Join(append(slices.Clip(s.Qualifiers), s.Name), ".")
}

// inModules tries each language of the workspace, the likeliest first.
func inModules(a *attempt.Attempt, spec Spec) (sites []site, names []string) {
	var private []site
	for _, from := range viewpoints(a, spec) {
		var others []string
		if prober, ok := from.Language.(lang.Prober); ok {
			sites, others = byProbe(a, from, prober, spec)
		} else if len(spec.Qualifiers) > 0 {
			sites, others = inPackages(a, from, spec.qualifier(), spec.Name)
			for module, importer := range importersOf(a, spec) {
				_, more := inPackages(a, importer, module, spec.Name)
				others = append(others, more...)
			}
		}
		if slices.ContainsFunc(sites, isPublic(a)) {
			return sites, nil
		}
		private, names = append(private, sites...), append(names, others...)
	}
	return private, names
}

// byProbe asks a server what the name would mean at the end of a file.
func byProbe(a *attempt.Attempt, from *workspace.Source, prober lang.Prober, spec Spec) (sites []site, names []string) {
	probe := prober.NameProbe(from.Path, from.Bytes(), spec.written())
	var inStubs []site
	a.Show(from, probe, func(shown *attempt.Shown) {
		for i := 0; i < len(probe.Names) && len(sites) == 0; i++ {
			sites = shown.Targets(probe.Names[i])
			if len(sites) > 0 && from.Traits().Stubs {
				inStubs = shown.Declaration(probe.Names[i])
			}
		}
		for i := 0; i < len(probe.Names) && len(sites)+len(names) == 0 && len(spec.Qualifiers) > 0; i++ {
			if probe.Src[probe.Names[i]-1] == '.' {
				names = shown.Completions(probe.Names[i])
			}
		}
	})
	// A stub may declare a class that the source makes at run time, as typing's does.
	isType := func(at site) bool { return a.DeclAt(at).IsType() }
	if !slices.ContainsFunc(sites, isType) && slices.ContainsFunc(inStubs, isType) {
		sites = inStubs
	}
	for _, at := range sites {
		a.NoteDeclaringFile(at.Source)
	}
	return sites, names
}

// nearest returns the names that are most like a spec's, qualified as it is.
func nearest(spec Spec, names []string) []string {
	distances := map[string]int{}
	for _, name := range names {
		if d, isNear := distance(spec.Name, name); isNear {
			distances[name] = d
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { _, isNear := distances[name]; return !isNear })
	slices.SortFunc(names, func(x, y string) int { return cmp.Or(distances[x]-distances[y], strings.Compare(x, y)) })
	names = slices.Compact(names)
	names = names[:min(len(names), maxSuggestions)]
	for i, name := range names {
		names[i] = strings.TrimSuffix(spec.written(), spec.Name) + name
	}
	return names
}
