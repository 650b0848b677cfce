package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file recognises a second copy of a symbol's module: built, vendored, or its declarations.

// twinMembers returns the members of the symbol's name in a file that describes the same
// module as the symbol's own does, as a file of declarations describes a script.
func (s *Search) twinMembers() []site {
	return attempt.Remember(s.a, twinKey{s.Symbol.Site}, func() []site {
		own := s.Symbol.Site
		if !own.Traits().DuckTyped || s.Symbol.Owner == "" || s.Symbol.Rank == source.Local {
			return nil
		}
		return attempt.Keep(s.a.CodeSites(own.LanguageName(), s.Symbol.Name), func(at site) bool {
			isTwin := at.Source != own.Source && path.Dir(at.Path) == path.Dir(own.Path) && symbol.Namespace(at.Source) == symbol.Namespace(own.Source)
			isMember := at.Has(source.Member) && at.Has(source.Write) || at.Has(source.Declares) && s.a.DeclAt(at).Owner != "" && s.a.DeclAt(at).Rank == source.Named
			return isTwin && isMember && !s.Symbol.IsAmong(at)
		})
	})
}

type twinKey struct{ symbol site }

// throughTwin is for a target that may be the symbol under another owner: the two files
// need not call a class by the same name. It is sure if neither has a rival.
func (s *Search) throughTwin(target site) (Classification, bool) {
	twins := s.twinMembers()
	own := s.Symbol.Site
	isJoined := slices.ContainsFunc(s.Symbol.Sites, func(at site) bool { return at.Source != own.Source })
	if isJoined || !slices.Contains(twins, target) {
		return Classification{}, false
	}
	isRival := func(d *source.Decl) bool {
		return d.Name == s.Symbol.Name && d.Rank == source.Named && d.Owner != "" && d.Owner != s.Symbol.Owner
	}
	hasRival := slices.ContainsFunc(s.a.Outline(own.Source), isRival) || slices.ContainsFunc(twins, func(twin site) bool {
		return s.a.DeclAt(twin).Owner != s.a.DeclAt(target).Owner
	})
	if hasRival {
		return Classification{Verdict: format.Possible, Reason: whyTwin}, true
	}
	return Classification{Verdict: format.Reference}, true
}

// mayDescribe reports whether a member in the workspace's declarations may be the type of a
// member in a script. Nothing ties the two: they may differ in folder, file and owner.
func (s *Search) mayDescribe(declaration, script site) bool {
	language, ok := script.Language.(lang.LooselyChecked)
	if !ok || !language.OnlyDeclares(declaration.Path) || !language.MayGoUnchecked(script.Path, script.Bytes()) {
		return false
	}
	isOwnCode := func(at site) bool { return !at.Outside && !at.Ignored }
	isJoined := slices.ContainsFunc(s.Symbol.Sites, func(at site) bool { return at.Source != s.Symbol.Site.Source })
	return isOwnCode(declaration) && isOwnCode(script) && !isJoined
}

// isDescribedBy reports whether a variable in a file of declarations takes its type from the symbol,
// as each does that a tool for automatic imports writes: const f: typeof import("./lib")["f"].
func (s *Search) isDescribedBy(target site) bool {
	language, ok := target.Language.(lang.LooselyChecked)
	if !ok || target.WholeFile || target.Outside || !language.OnlyDeclares(target.Path) {
		return false
	}
	d := s.a.DeclAt(target)
	namesModule := func(imported source.Import) bool {
		return d.Contains(imported.Start) && hierarchy.MayImport(imported.Module, s.Symbol.Site.Source)
	}
	return d.Is(source.Variable, source.Property) && slices.ContainsFunc(target.Syntax().Imports, namesModule)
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
