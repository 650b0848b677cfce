package resolve

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// fit is how well a declaration matches the qualifiers of a name.
type fit int

const (
	noFit fit = iota
	// looseFit skips some names, as a package's re-export does.
	looseFit
	exactFit
)

func fitOf(qualifiers []string, d symbol.Declared) fit {
	if len(qualifiers) == 0 {
		return exactFit
	}
	full := attempt.ModulePath(d.Source)
	if d.Owner != "" {
		full = append(full, strings.Split(d.Owner, ".")...)
	}
	if EndsWith(full, qualifiers) {
		return exactFit
	}
	last := attempt.Last(qualifiers)
	if d.Owner != "" && attempt.Last(full) != last { // A member needs its owner.
		return noFit
	}
	// The last two names are the folder and the package.
	if d.Owner == "" && d.Traits().FixedQualifiers && !slices.Contains(full[max(len(full)-2, 0):], last) {
		return noFit
	}
	for _, qualifier := range qualifiers {
		i := slices.Index(full, qualifier)
		if i < 0 {
			return noFit
		}
		full = full[i+1:]
	}
	return looseFit
}

// mayFit is false of a file in which no declaration has the last qualifier. It does not parse the file.
func mayFit(qualifiers []string, m workspace.Match) bool {
	last := attempt.Last(qualifiers)
	return last == "" || strings.Contains(m.Path, last) || source.Words(m.Bytes(), last) != nil
}

// EndsWith reports whether the last of some names are those of tail.
func EndsWith(names, tail []string) bool {
	return len(tail) <= len(names) && slices.Equal(names[len(names)-len(tail):], tail)
}

// best keeps, of the declarations that fit, those of the best rank, and of those the best fit.
func best(qualifiers []string, all []symbol.Declared) []symbol.Declared {
	score := func(d symbol.Declared) int {
		fit := fitOf(qualifiers, d)
		if fit == noFit {
			return 0
		}
		return int(fit) + 10*int(source.Local-d.Rank)
	}
	top := 1
	for _, d := range all {
		top = max(top, score(d))
	}
	return withoutNamesakes(attempt.Keep(all, func(d symbol.Declared) bool { return score(d) == top }))
}

// withoutNamesakes takes the name of a class to mean the class, and then its constructors.
func withoutNamesakes(all []symbol.Declared) []symbol.Declared {
	if slices.ContainsFunc(all, func(d symbol.Declared) bool { return d.IsType() }) {
		return attempt.Keep(all, func(d symbol.Declared) bool { return !d.Namesake })
	}
	return prefer(all, func(d symbol.Declared) bool { return !d.Is(source.Destructor) })
}
