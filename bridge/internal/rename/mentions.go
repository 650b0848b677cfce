package rename

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file decides which comments and strings change. Its regular expressions
// read prose, never code.

var (
	// gluedAfter matches the rest of a path, a file name, a host or a tag.
	gluedAfter = regexp.MustCompile(`^([/-]\w|\.(?:py|go|ts|js|html?|md|json|txt|ya?ml|com|org)\b|>)`)
	// dottedPrefix matches the "pkg.module." before a name.
	dottedPrefix = regexp.MustCompile(`(?:^|[^\w./-])((?:\w+[.:])+)$`)
)

func (r *renaming) chooseMentions(policy Mentions) {
	if policy == noMentions {
		return
	}
	// A distinctive name that nothing else has can only mean this symbol.
	isUnique := review.IsDistinctive(r.old) && !slices.ContainsFunc(r.Sites(format.Other), func(at site) bool {
		return r.chosen[at] == "" && r.spellsOld(at)
	})
	// A dotted path names all overloads alike.
	overloadStays := r.Symbol.Callable && r.Symbol.Overload != "" && slices.ContainsFunc(r.Sites(format.Other), func(at site) bool {
		return at.Has(source.Declares) && r.a.DeclAt(at).Callable && r.a.DeclAt(at).Qualified() == r.Symbol.Qualified()
	})
	for _, at := range attempt.Keep(r.Sites(format.Mention), r.spellsOld) {
		if path.Ext(at.Path) == ".log" {
			if policy == allMentions {
				r.a.Note("logs are not changed, since the program that writes one would lose its later lines")
			}
			continue
		}
		isAboutItself := r.inOwnDoc(at) && !review.IsPlainWord(at) && !refs.HasOtherQualifier(at, r.members)
		isProse := isDocumentation(at) && !isGlued(at) && (isUnique || isAboutItself || r.isDocLink(at))
		if policy == allMentions || at.IsWhole(r.old) && (isProse || !overloadStays && r.namesAsCode(at)) {
			r.chosen[at] = r.new
		}
	}
}

func isDocumentation(at site) bool {
	text, _ := at.Syntax().TextAt(at.Offset)
	return at.Language != nil && (text.Kind == source.Comment || text.Kind == source.Docstring)
}

// isGlued recognises a part of a media type, a URL, a file name or a tag.
func isGlued(at site) bool {
	data := at.Bytes()
	before := data[bytes.LastIndexAny(data[:at.Offset], " \t\n`'\"(")+1 : at.Offset]
	after := data[at.Offset+len(at.Word()):]
	if bytes.Contains(before, []byte("://")) {
		return true
	}
	if review.IsDistinctive(at.Word()) && !bytes.HasPrefix(after, []byte(".")) {
		return false
	}
	before = bytes.TrimLeft(before, "/*#")
	gluedBefore := bytes.HasSuffix(before, []byte("/")) || bytes.HasSuffix(before, []byte("-")) || string(before) == "."
	return gluedBefore || gluedAfter.Match(after)
}

// inOwnDoc reports whether a site is in the comment or docstring of a renamed declaration.
func (r *renaming) inOwnDoc(at site) bool {
	for _, member := range r.members {
		for _, own := range member.Declarations() {
			if own.Source != at.Source || member.Rank == source.Local {
				continue
			}
			d := r.a.DeclAt(own)
			comment := source.Span{Start: at.Syntax().DocStart(at.Bytes(), d), End: d.Start}
			if comment.Contains(at.Offset) || d.Docstring.Contains(at.Offset) {
				return true
			}
		}
	}
	return false
}

// isDocLink recognises "[Name]" in a comment of the namespace that declares the name.
func (r *renaming) isDocLink(at site) bool {
	inBrackets := bytes.HasSuffix(at.Bytes()[:at.Offset], []byte(" [")) && bytes.HasPrefix(at.Bytes()[at.Offset+len(r.old):], []byte("]"))
	isTopLevel := r.Symbol.Owner == "" && r.Symbol.Rank == source.Named
	return inBrackets && isTopLevel && symbol.Namespace(at.Source) == symbol.Namespace(r.Symbol.Site.Source)
}

// namesAsCode recognises text that a program will resolve to the symbol.
func (r *renaming) namesAsCode(at site) bool {
	if prefix := prefixOf(at); prefix != nil && r.Symbol.Traits().DottedPaths {
		// Prose is not code, but an entry point in a project file is.
		isLookedUp := at.Language != nil || slices.Contains(r.Symbol.Traits().PathConfigs, path.Ext(at.Path))
		return isLookedUp && r.isReachedBy(prefix)
	}
	quoted, ok := at.Syntax().QuotedNameAt(at.Offset)
	if !ok || at.LanguageName() != r.Symbol.Language() {
		return false
	}
	isWholeString := quoted.End-quoted.Start == len(r.old)
	switch quoted.Lookup {
	case source.AsType:
		return r.Symbol.IsType() && r.isBoundIn(at.Path)
	case source.AsOwnName:
		return slices.ContainsFunc(r.Symbol.Sites, func(own site) bool { return own.Source == at.Source && r.a.DeclAt(own).Contains(at.Offset) })
	case source.AsMember:
		return isWholeString && r.isReachedBy([]string{quoted.Owner})
	}
	return quoted.Lookup == source.AsExport && isWholeString && r.isBoundIn(at.Path)
}

// prefixOf returns the names before a site in a dotted path, or nil.
func prefixOf(at site) []string {
	const longest = 300
	start, _ := at.LineSpan(at.LineNumber())
	m := dottedPrefix.FindSubmatch(at.Bytes()[max(start, at.Offset-longest):at.Offset])
	if m == nil || isGlued(at) {
		return nil
	}
	return strings.FieldsFunc(string(m[1]), func(r rune) bool { return r == '.' || r == ':' })
}

// isBoundIn reports whether a file declares or imports the symbol under the old name.
func (r *renaming) isBoundIn(file string) bool {
	return slices.ContainsFunc(r.binders(), func(at site) bool { return at.Path == file })
}

func (r *renaming) binders() []site {
	if r.Symbol.Owner != "" {
		return nil
	}
	return attempt.Keep(r.certain(), func(at site) bool {
		_, aliased := at.ImportAlias()
		return r.Symbol.IsAmong(at) || at.Has(source.Imported) && !aliased
	})
}

func anyInModule(sites []site, module []string) bool {
	return slices.ContainsFunc(sites, func(at site) bool { return resolve.EndsWith(attempt.ModulePath(at.Source), module) })
}

// isReachedBy reports whether a dotted prefix ends at a module that binds the
// symbol, or at the class of one of its members.
func (r *renaming) isReachedBy(prefix []string) bool {
	return anyInModule(r.binders(), prefix) || slices.ContainsFunc(r.members, func(member *symbol.Symbol) bool {
		if member.Owner != "" {
			return member.Rank == source.Named && r.leadsToOwner(prefix, member)
		}
		// "pkg.user.utils.f" reaches f through a module that user imports.
		last := len(prefix) - 1
		return last > 0 && prefix[last] == attempt.ModuleName(member.Site.Source) && anyInModule(r.certain(), prefix[:last])
	})
}

func (r *renaming) leadsToOwner(prefix []string, member *symbol.Symbol) bool {
	owner := strings.Split(member.Owner, ".")
	if !resolve.EndsWith(prefix, owner) {
		return false
	}
	module := prefix[:len(prefix)-len(owner)]
	if len(module) > 0 && anyInModule([]site{member.Site}, module) {
		return true
	}
	// Any other module will do that uses the class, if no second class has its name.
	hasRival := slices.ContainsFunc(symbol.DeclaredIn(r.a, member.Language(), owner[0]), func(d symbol.Declared) bool {
		return d.Source != member.Site.Source && d.Rank == source.Named
	})
	return !hasRival && (len(module) == 0 || anyInModule(r.a.CodeSites(member.Language(), owner[0]), module))
}
