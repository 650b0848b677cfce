// Package implicit finds what may use a symbol without naming it: the language
// itself, a decorator, a library's base class, a computed name, a dynamic import.
// No server lists these, and they are why "0 references" does not mean "unused".
package implicit

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// User is one implicit use. Its site is the evidence, or else the declaration.
type User struct {
	attempt.Site
	lang.ImplicitUse
}

// Users returns the implicit users of a symbol that has a family.
func Users(a *attempt.Attempt, sym *symbol.Symbol, family hierarchy.Family) []User {
	if sym.Site.Ignored || sym.Site.WholeFile {
		return nil
	}
	users := byConvention(a, sym)
	if len(users) == 0 {
		users = slices.Concat(byLibrary(a, sym, family), byEncoder(a, sym), bySubclassHook(a, sym), byLinker(a, sym))
	}
	return slices.Concat(users, byComputedName(a, sym), byModule(a, sym), byServiceFile(a, sym))
}

// UnderName returns the users that a symbol would get with another name.
func UnderName(a *attempt.Attempt, sym *symbol.Symbol, name string) []User {
	renamed, decl := *sym, *sym.Decl
	decl.Name, renamed.Decl = name, &decl
	users := byComputedName(a, &renamed)
	if conventions, ok := sym.Site.Language.(lang.Conventions); ok {
		if use := conventions.ImplicitUse(renamed.ForRules()); use.Reason != "" {
			users = append(users, User{sym.Site, use})
		}
	}
	return users
}

func byConvention(a *attempt.Attempt, sym *symbol.Symbol) []User {
	conventions, ok := sym.Site.Language.(lang.Conventions)
	if !ok {
		return nil
	}
	for _, at := range sym.Sites {
		declared := lang.Symbol{Decl: a.DeclAt(at), Path: at.Path, File: at.Syntax()}
		if use := conventions.ImplicitUse(declared); use.Reason != "" {
			return []User{{at, use}}
		}
	}
	return nil
}

// byLinker recognises a function or a variable that the workspace declares and never defines.
func byLinker(a *attempt.Attempt, sym *symbol.Symbol) []User {
	isDefinition := func(at attempt.Site) bool { return !a.DeclAt(at).Secondary || a.DeclAt(at).HeaderEnd > 0 }
	if !sym.Global || !sym.Is(source.Function, source.Variable) || slices.ContainsFunc(sym.Sites, isDefinition) {
		return nil
	}
	const reason = "no definition spells its name, so the linker finds it in a library or in what a macro makes"
	return []User{{sym.Site, lang.ImplicitUse{Reason: reason, ByName: true, AnyName: true}}}
}

// byServiceFile finds a file such as META-INF/services/shop.Plugin, which is named after a type or one inside it.
func byServiceFile(a *attempt.Attempt, sym *symbol.Symbol) []User {
	folder := sym.Traits().ServiceFolder
	if folder == "" || !sym.IsType() {
		return nil
	}
	fullName := strings.TrimPrefix(sym.Site.Syntax().Package+"."+sym.Qualified(), ".")
	var users []User
	for _, file := range a.Snapshot.Files {
		_, name, isService := strings.Cut("/"+file.Path, "/"+folder+"/")
		if isService && strings.HasPrefix(strings.ReplaceAll(name, "$", ".")+".", fullName+".") {
			users = append(users, User{sym.Site, lang.ImplicitUse{Reason: file.Path + " is named after it", ByName: true}})
		}
	}
	return users
}

// byLibrary finds a base or an interface outside the workspace, whose own code may call the member.
func byLibrary(a *attempt.Attempt, sym *symbol.Symbol, family hierarchy.Family) []User {
	found := func(reason string) []User { return []User{{sym.Site, lang.ImplicitUse{Reason: reason, ByName: true}}} }
	for _, at := range slices.Concat(family.Up, family.ViaSharedSubtype) {
		if at.Ignored {
			return found("a library may use it as " + a.DeclAt(at).Qualified())
		}
	}
	if !sym.Parent.IsType() || sym.Private || sym.Site.Has(source.OnSelf) || hierarchy.MethodFor(a, sym.Site.Source) != hierarchy.FromBases {
		return nil
	}
	class := sym.Site.Moved(sym.Parent.At)
	if names := hierarchy.UnresolvedBases(a, append(hierarchy.Ancestors(a, class), class)); len(names) > 0 {
		return found("the base " + names[0].Word() + " could not be resolved, and may use it")
	}
	return nil
}

// byEncoder finds a function that makes a value of a field's type, and calls an encoder.
func byEncoder(a *attempt.Attempt, field *symbol.Symbol) []User {
	calls := field.Traits().EncoderCalls
	if calls == nil || !field.Is(source.Field) || !field.Parent.IsType() || lang.IsPrivate(field.Site.Language, field.ForRules()) {
		return nil
	}
	for _, at := range a.CodeSites(field.Language(), field.Parent.Name) {
		function := a.Outline(at.Source).FunctionAround(at.Offset)
		if function == nil || at.Offset < function.HeaderEnd && isPointer(at) {
			continue
		}
		for _, name := range at.Syntax().NamesIn(function.Span) {
			if call := at.Moved(int(name.Offset)); call.Has(source.Call) && slices.Contains(calls, call.Word()) {
				return []User{{call, lang.ImplicitUse{Reason: "an encoder may read the field by reflection", ByName: true}}}
			}
		}
	}
	return nil
}

// isPointer recognises the T of *T and *pkg.T. A parameter of such a type is seldom what gets encoded.
func isPointer(at attempt.Site) bool {
	if at.Has(source.Member) {
		at = at.Moved(at.Syntax().NameBefore(at.Offset))
	}
	return bytes.HasSuffix(at.Bytes()[:at.Offset], []byte("*"))
}

// bySubclassHook finds a base in the workspace that is told of each class that extends it.
func bySubclassHook(a *attempt.Attempt, class *symbol.Symbol) []User {
	hook := class.Traits().SubclassHook
	if hook == "" || !class.Is(source.Class) {
		return nil
	}
	bases := attempt.Keep(hierarchy.Ancestors(a, class.Site), func(base attempt.Site) bool { return !base.Ignored })
	var users []User
	for _, at := range hierarchy.MembersOf(a, bases, hook) {
		users = append(users, User{at, lang.ImplicitUse{Reason: "a base may register each class that extends it", ByName: true, AnyName: true}})
	}
	return users
}

// byComputedName finds the lookups whose fixed part fits the name, in the
// workspace and in the library bases of a member's class.
func byComputedName(a *attempt.Attempt, sym *symbol.Symbol) []User {
	if sym.Rank == source.Local || sym.Traits().NoLookupByName {
		return nil
	}
	var files []*workspace.Source
	for _, part := range nameParts(sym.Name) {
		for _, m := range a.Matches(part) {
			// A top-level symbol is looked up in its module, which the file must then name.
			mayReach := sym.IsMember() || m.Source == sym.Site.Source || source.Words(m.Bytes(), attempt.ModuleName(sym.Site.Source)) != nil
			if m.LanguageName() == sym.Language() && mayReach && isQuoted(m, part) {
				files = append(files, m.Source)
			}
		}
	}
	if sym.Parent.Is(source.Class) && hierarchy.MethodFor(a, sym.Site.Source) == hierarchy.FromBases {
		for _, base := range hierarchy.Ancestors(a, sym.Site.Moved(sym.Parent.At)) {
			files = append(files, base.Source)
		}
	}
	var users []User
	for i, s := range files {
		for _, quoted := range s.Syntax().QuotedNames {
			part := string(s.Bytes()[quoted.Start:quoted.End])
			if fits(quoted.Lookup, part, sym.Name) && slices.Index(files, s) == i {
				use := lang.ImplicitUse{Reason: "a name is put together from " + part + " and may be this one", ByName: true}
				users = append(users, User{attempt.SiteAt(s, quoted.Start), use})
			}
		}
	}
	return users
}

// isQuoted spares the parsing of a file in which a word stands only in code or in the middle of text.
func isQuoted(m workspace.Match, word string) bool {
	src := m.Bytes()
	return slices.ContainsFunc(m.Offsets, func(offset int) bool {
		end := offset + len(word)
		return offset > 0 && end < len(src) && strings.IndexByte("\"'`}", src[offset-1]) >= 0 && strings.IndexByte("\"'`{%$", src[end]) >= 0
	})
}

func fits(lookup source.Lookup, part, name string) bool {
	if !slices.Contains(nameParts(name), part) {
		return false
	}
	return lookup == source.AsPrefix && strings.HasPrefix(name, part) || lookup == source.AsSuffix && strings.HasSuffix(name, part)
}

// nameParts returns what stands before and after each break between the words of
// a name: "visit_" and "_Name" for "visit_Name", "on" and "Click" for "onClick".
func nameParts(name string) []string {
	var parts []string
	add := func(part string) {
		if len(strings.Trim(part, "_")) >= 2 && part != name {
			parts = append(parts, part)
		}
	}
	previous := '_'
	for i, r := range name {
		if r == '_' {
			add(name[:i+1])
			add(name[i:])
		} else if unicode.IsUpper(r) && unicode.IsLower(previous) {
			add(name[:i])
			add(name[i:])
		}
		previous = r
	}
	return parts
}

// byModule finds the imports that get a default export without any server saying so:
// a call of import(), or an import in a file of another language.
func byModule(a *attempt.Attempt, sym *symbol.Symbol) []User {
	if !isDefaultExport(sym) {
		return nil
	}
	var users []User
	module := sym.Site.Source
	for _, importer := range hierarchy.Importers(a, module) {
		for _, imported := range importer.Syntax().Imports {
			if !imported.Static && !imported.Mock && importer != module && hierarchy.MayImport(imported.Module, module) {
				users = append(users, User{attempt.SiteAt(importer, imported.Start), lang.ImplicitUse{Reason: "its module is loaded here, and it is the default export"}})
			}
		}
	}
	for _, m := range a.Matches(attempt.ModuleName(module)) {
		for _, at := range attempt.Occurrences(m) {
			isPath := at.Offset > 0 && at.Bytes()[at.Offset-1] == '/'
			if isPath && slices.Contains(sym.Traits().Hosts, m.LanguageName()) {
				users = append(users, User{at, lang.ImplicitUse{Reason: "its module may be imported here, and it is the default export"}})
			}
		}
	}
	return users
}

func isDefaultExport(sym *symbol.Symbol) bool {
	if sym.Traits().DefaultName == "" || sym.Owner != "" || sym.Rank != source.Named {
		return false
	}
	return sym.Name == sym.Traits().DefaultName || slices.ContainsFunc(source.Words(sym.Site.Bytes(), sym.Name), func(offset int) bool {
		return sym.Site.Moved(offset).Has(source.DefaultExport)
	})
}
