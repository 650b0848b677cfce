package refs

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// The verdict other is a claim, and needs proof. That a server resolved a site to
// another declaration is not always proof: this file holds the exceptions.

// reconsider returns the verdict on a site that the server resolved to another
// declaration, or false if that is proof.
func (s *Search) reconsider(at, target site) (Classification, bool) {
	possible := func(reason string) (Classification, bool) {
		return Classification{Verdict: format.Possible, Reason: reason}, true
	}
	own := s.Symbol.Site
	if provider, receives := s.receivers[target]; receives {
		return s.injected(provider)
	}
	if c, ok := s.throughCopy(at, target); ok {
		return c, true
	}
	isMember := s.Symbol.IsMember() || s.Symbol.Is(source.Property)
	switch {
	case !isMember && s.isInMock(at):
		return possible(whyMock)
	case !isMember || target.WholeFile || !at.Has(source.Member) && at != target:
	case hierarchy.MayMatch(s.a, own, target):
		return possible(whyStructural)
	case hierarchy.MayFlowInto(s.a, target, own) || hierarchy.MayFlowInto(s.a, own, target):
		return possible(whyLiteral)
	case hierarchy.MayBeDouble(s.a, target, own) || hierarchy.MayBeDouble(s.a, own, target):
		return possible(whyDouble)
	case hierarchy.MayOverrideUnseen(s.a, target, own):
		return possible(whyUnlinked)
	case at.Syntax().KeysBeside(at.Offset) != nil && own.Syntax().Reflects && namesOwner(at, s.Symbol):
		return possible(whyLiteral)
	case s.hasGuessedReceiver(at), at != target && hierarchy.CanStandIn(s.a, own, target) && s.hasInferredReceiver(at):
		return possible(whyGuessed)
	}
	return Classification{}, false
}

func namesOwner(at site, member *symbol.Symbol) bool {
	return member.Owner != "" && source.Words(at.Bytes(), member.Owner) != nil
}

func (s *Search) injected(provider site) (Classification, bool) {
	switch {
	case s.Symbol.IsAmong(provider):
		return Classification{Verdict: format.Reference}, true
	case s.RelatedDecls[provider]:
		return Classification{Verdict: format.Related, Target: provider}, true
	}
	return Classification{Verdict: format.Possible, Reason: whyInjected}, !provider.Exists()
}

// isInMock reports whether a key belongs to what a test puts in place of the symbol's module.
func (s *Search) isInMock(at site) bool {
	imported, ok := at.Syntax().ImportAt(at.Offset)
	return ok && imported.Mock && at.Syntax().KeysBeside(at.Offset) != nil && hierarchy.MayImport(imported.Module, s.Symbol.Site.Source)
}

// throughCopy is for a target that may be the symbol itself, in a second copy of its module.
func (s *Search) throughCopy(at, target site) (Classification, bool) {
	own := s.Symbol.Site
	if own.Ignored || target.WholeFile || target.Source == own.Source {
		return Classification{}, false
	}
	isBuilt := s.isBuildOutput(target)
	hasSameModuleName := stem(target.Path) == stem(own.Path)
	if !isBuilt && !hasSameModuleName || s.a.DeclAt(target).Qualified() != s.Symbol.Qualified() {
		return Classification{Verdict: format.Possible, Reason: whyIgnored}, isBuilt
	}
	switch {
	case isBuilt && s.isBuiltFromOwnPackage(target), s.siblingModule(at, target.Source) == own.File:
		return Classification{Verdict: format.Reference}, true
	case isBuilt:
		return Classification{Verdict: format.Possible, Reason: whyIgnored}, true
	}
	return Classification{Verdict: format.Possible, Reason: whyVendored}, isInCopyFolder(target.Path) && !isInCopyFolder(own.Path)
}

func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

var copyFolders = []string{"vendor", "vendored", "_vendor", "third_party", "dist", "build", "out", "lib"}

func isInCopyFolder(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return folder != "lib" && slices.Contains(copyFolders, folder)
	})
}

// isBuiltFromOwnPackage reports whether an ignored file lies in an output folder
// beside the symbol's source, and nothing else there could be what it was built from.
func (s *Search) isBuiltFromOwnPackage(built site) bool {
	for folder := path.Dir(built.Path); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if !slices.Contains(copyFolders, path.Base(folder)) {
			continue
		}
		inPackage := func(file string) bool {
			return path.Dir(folder) == "." || strings.HasPrefix(file, path.Dir(folder)+"/")
		}
		hasRival := slices.ContainsFunc(symbol.DeclaredIn(s.a, s.Symbol.Language(), s.Symbol.Name), func(d symbol.Declared) bool {
			return inPackage(d.Path) && d.Rank == source.Named && d.Qualified() == s.Symbol.Qualified() && !s.Symbol.IsAmong(d.Site)
		})
		if inPackage(s.Symbol.Site.Path) && !hasRival {
			return true
		}
	}
	return false
}

// siblingModule returns the file beside a script that its import of a module's name
// really loads, or nil. A server looks in the project's root first.
func (s *Search) siblingModule(at site, module *workspace.Source) *workspace.File {
	packageFile, folder := at.Traits().PackageFile, path.Dir(at.Path)
	sibling := s.a.Snapshot.File(path.Join(folder, path.Base(module.Path)))
	if packageFile == "" || sibling == nil || sibling == module.File || s.a.Snapshot.File(path.Join(folder, packageFile)) != nil {
		return nil
	}
	if !slices.ContainsFunc(at.Syntax().Imports, func(imported source.Import) bool { return imported.Module == stem(module.Path) }) {
		return nil
	}
	return sibling
}

// moduleIsValue is true of a module whose name stands alone in code, as in "boot(plugin)".
// It is also true if nothing is known to use the symbol, as in a plugin that is loaded by name.
func (s *Search) moduleIsValue() bool {
	module := s.Symbol.Site.Source
	isUsed := false
	for at := range s.Listed {
		isUsed = isUsed || !s.Symbol.IsAmong(at)
	}
	return !isUsed || slices.ContainsFunc(hierarchy.Importers(s.a, module), func(importer *workspace.Source) bool {
		return slices.ContainsFunc(moduleNames(importer, module), func(name string) bool { return standsAlone(importer, name) })
	})
}

// moduleNames returns the names under which a file may hold a whole module.
func moduleNames(importer, module *workspace.Source) []string {
	own := attempt.ModuleName(module)
	names := []string{own}
	for _, imported := range importer.Syntax().Imports {
		if imported.Namespace != "" && hierarchy.MayImport(imported.Module, module) {
			names = append(names, imported.Namespace)
		}
	}
	for _, offset := range source.Words(importer.Bytes(), own) {
		if alias, ok := attempt.SiteAt(importer, offset).ImportAlias(); ok {
			names = append(names, alias.Word())
		}
	}
	return names
}

// standsAlone reports whether a file passes on the value of a name, and not just its members.
func standsAlone(file *workspace.Source, name string) bool {
	return slices.ContainsFunc(source.Words(file.Bytes(), name), func(offset int) bool {
		at := attempt.SiteAt(file, offset)
		isQualifier := bytes.HasPrefix(file.Bytes()[offset+len(name):], []byte("."))
		return at.IsCode() && !isQualifier && !at.Has(source.Imported|source.Declares|source.Call|source.ArgumentLabel|source.Member)
	})
}
