package changes

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file finds what still spells a name that the change removed.

// mostAsked bounds the occurrences of one name that a server is asked about.
const mostAsked = 300

func (r *reviewer) leftovers() (hits []format.Hit) {
	seen := map[site]bool{}
	for _, c := range r.symbols {
		var sites []site
		switch {
		case c.old == nil || c.old.decl().Is(source.Test) || c.old.decl().Constructs || c.old.decl().Implicit:
		case c.now == nil && !c.isImplied:
			r.checkUsersOfOwner(c.old)
			sites = r.leftoversOf(c.old)
		case c.now != nil && c.hasNewHome() && c.old.decl().Owner == "":
			sites = r.oldPathsOf(c)
		}
		for _, at := range sites {
			if !seen[at] {
				seen[at], hits = true, append(hits, r.leftoverHit(at, c.old.name))
			}
		}
	}
	slices.SortStableFunc(hits, func(x, y format.Hit) int { return strings.Compare(string(y.Verdict), string(x.Verdict)) })
	return hits
}

func (r *reviewer) leftoverHit(at site, name string) format.Hit {
	var h format.Hit
	if at.IsCode() {
		h = r.a.PlacedHit(at, format.Possible)
	} else {
		h = r.a.Hit(at, format.Mention)
	}
	h.Target = name
	if at.Language != nil && (at.IsCode() || isInString(at)) {
		r.stale = append(r.stale, at)
	}
	return h
}

func isInString(at site) bool {
	text, _ := at.Syntax().TextAt(at.Offset)
	return text.Kind == source.String
}

func (r *reviewer) leftoversOf(gone *version) (found []site) {
	d, language := gone.decl(), gone.file.LanguageName()
	hasNamesake := slices.ContainsFunc(symbol.DeclaredIn(r.a, language, d.Name), func(other symbol.Declared) bool { return other.Rank == source.Named })
	var inCode []site
	for _, m := range r.a.MatchesEverywhere(d.Name) {
		for _, at := range attempt.Occurrences(m) {
			switch {
			case !at.IsWhole(d.Name):
			case !at.IsCode() && mayMean(at, gone, hasNamesake):
				found = append(found, at)
			case at.IsCode() && at.LanguageName() == language && mayHaveUsed(at, gone):
				inCode = append(inCode, at)
			}
		}
	}
	if len(inCode) > mostAsked {
		r.a.Gap("a removed name is too common to look at each of its occurrences", gone.name)
		inCode = attempt.Keep(inCode, func(at site) bool { return namesHome(at, gone) })
		inCode = inCode[:min(len(inCode), mostAsked)]
	}
	r.a.CheckAll(attempt.SourcesOf(inCode))
	isDangling := attempt.Map(inCode, func(at site) bool {
		targets, answered := r.a.Definition(at)
		return answered && len(targets) == 0
	})
	for i, at := range inCode {
		// A member of an object of unknown type is as likely to be the namesake, or a library's.
		isTelling := !hasNamesake && review.IsDistinctive(d.Name) || !at.Has(source.Member) || namesHome(at, gone)
		if isDangling[i] && isTelling {
			found = append(found, at)
		}
		// One that leads to an inherited member now may have the wrong arguments for that.
		if isDangling[i] || namesHome(at, gone) {
			r.mustCheck = append(r.mustCheck, at.Path)
		}
	}
	return attempt.Unique(found)
}

// mayHaveUsed goes by syntax alone.
func mayHaveUsed(at site, gone *version) bool {
	d := gone.decl()
	if !at.Language.CanSee(at.Use(), symbolForRules(gone)) || at.Has(source.Declares) && !at.Has(source.Shorthand|source.Member|source.Key) {
		return false
	}
	if d.IsMember() {
		return at.Has(source.Member|source.Key|source.ArgumentLabel|source.Shorthand) || !d.Callable && at.Traits().FolderModules
	}
	return !at.Has(source.OnSelf | source.ArgumentLabel)
}

// namesHome reports whether a site's file is that of a symbol, or spells the name of its type or module.
func namesHome(at site, v *version) bool {
	return at.Path == v.file.Path || source.Words(at.Bytes(), homeOf(v)) != nil
}

func homeOf(v *version) string {
	if owner := v.decl().Owner; owner != "" {
		return attempt.Last(strings.Split(owner, "."))
	}
	return attempt.ModuleName(v.file)
}

// mayMean reports whether a word in a comment, a string or a document reads as a symbol's name.
func mayMean(at site, v *version, hasNamesake bool) bool {
	if qualifierOf(at) == homeOf(v) {
		return true
	}
	if at.Language != nil {
		if quoted, isQuoted := at.Syntax().QuotedNameAt(at.Offset); isQuoted && quoted.Lookup != source.AsKey {
			return !hasNamesake || at.Path == v.file.Path && quoted.Lookup == source.AsExport
		}
	}
	isMarked := review.IsMarkedAsCode(at) && qualifierOf(at) == "" && (at.Language == nil || namesHome(at, v))
	return !hasNamesake && (review.IsDistinctive(at.Word()) || isMarked)
}

// qualifierOf returns the "a" of "a.name" or "a:name" in a text, or "".
func qualifierOf(at site) string {
	src := at.Bytes()
	if at.Offset < 2 || !strings.ContainsRune(".:#", rune(src[at.Offset-1])) {
		return ""
	}
	start, _ := source.NameAt(src, at.Offset-2)
	return string(src[min(start, at.Offset-1) : at.Offset-1])
}

// oldPathsOf finds the texts that give a moved symbol with its old module, unless that still offers it.
func (r *reviewer) oldPathsOf(c *symbolChange) (found []site) {
	name, module := c.old.decl().Name, homeOf(c.old)
	isStillOffered := slices.ContainsFunc(r.a.CodeSites(c.old.file.LanguageName(), name), func(at site) bool {
		return at.Path == c.old.file.Path && at.Has(source.Imported)
	})
	if module == homeOf(c.now) || isStillOffered {
		return nil
	}
	for _, m := range r.a.MatchesEverywhere(name) {
		found = append(found, attempt.Keep(attempt.Occurrences(m), func(at site) bool { return !at.IsCode() && qualifierOf(at) == module })...)
	}
	return found
}
