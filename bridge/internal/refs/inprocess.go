package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file spares requests in a language that is type-checked in this process.

// maxIgnoredBytes is where asking the server beats reading the ignored files.
const maxIgnoredBytes = 8 << 20

// needsServerList reports whether the server must be asked for references. It need not
// be if each occurrence that its list would cover can be settled in this process.
func (s *Search) needsServerList() bool {
	sym := s.Symbol
	if !s.a.ChecksInProcess(sym.Language()) || sym.Is(source.Module, source.Package) || len(s.membersOfUnnamedTypes()) > 0 {
		return true
	}
	if s.mayBeInIgnoredFile() {
		return true
	}
	home := s.a.View(origin(sym).Source)
	sites := attempt.Keep(s.a.CodeSites(sym.Language(), sym.Name), func(at site) bool {
		return s.a.View(at.Source) == home && !cannotMean(sym, at, sym.Name)
	})
	s.a.CheckAll(attempt.SourcesOf(sites))
	return slices.ContainsFunc(sites, func(at site) bool { return !s.a.IsResolvedInProcess(at) && !s.isOutOfReach(at, nil) })
}

// mayBeInIgnoredFile is for generated code, whose uses only the server's list shows.
func (s *Search) mayBeInIgnoredFile() bool {
	room := int64(maxIgnoredBytes)
	for _, f := range s.a.Snapshot.Code() {
		if !f.Ignored || f.LanguageName() != s.Symbol.Language() {
			continue
		}
		room -= f.Size()
		if room < 0 {
			return true
		}
		if content, err := f.Load(); err != nil || source.Words(content.Bytes(), s.Symbol.Name) != nil {
			return true
		}
	}
	return false
}

// belongsToLibrary reports whether a site that the server did not list is another symbol's,
// although nobody has asked which. Listed says that the list covered the site's file.
func (s *Search) belongsToLibrary(at site, listed bool) bool {
	if !s.a.DependsOnLibrary(at) {
		return false
	}
	// A list leaves out the uses of a library's interface, and of one that only a subtype implements.
	hasUnlistedRelatives := len(s.Family.ViaSharedSubtype) > 0
	var own []site
	for relative := range s.RelatedDecls {
		if relative.Outside {
			hasUnlistedRelatives = true
		} else {
			own = append(own, relative)
		}
	}
	return listed && !hasUnlistedRelatives || s.isOutOfReach(at, own)
}

// isOutOfReach reports whether a site depends on a library, which cannot lead it to the
// symbol or to some relatives.
func (s *Search) isOutOfReach(at site, relatives []site) bool {
	sym := s.Symbol
	if sym.Site.Outside || !s.a.DependsOnLibrary(at) {
		return false
	}
	// Had a package of the workspace stood before the dot, the name would be resolved.
	if !sym.IsMember() && at.Has(source.Member) {
		return true
	}
	return !slices.ContainsFunc(slices.Concat(sym.Sites, relatives), func(declaration site) bool { return s.a.MayImport(at, declaration) })
}
