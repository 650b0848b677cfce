package query

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/format"
)

// compoundName matches a name that is no ordinary word: snake_case, camelCase or with a digit.
var compoundName = regexp.MustCompile(`[\pL\d]_+[\pL\d]|\p{Ll}\p{Lu}|\p{Lu}\p{Lu}\p{Ll}|\pL\d|^_+\pL|\$`)

func (r *renaming) chooseMentions(policy string) {
	if policy == "none" {
		return
	}
	unique := compoundName.MatchString(r.old) && !slices.ContainsFunc(r.sites(format.Other), func(at site) bool {
		_, changed := r.chosen[at]
		return !changed
	})
	for _, at := range r.sites(format.Mention) {
		if !bytes.HasPrefix(at.Bytes()[at.at:], []byte(r.old)) {
			continue
		}
		prose := at.Syntax != nil && (at.Lex().At(at.at).Class == lex.Comment || at.inDocstring()) && at.isWhole(r.old) && !at.isGlued()
		if policy == "all" || prose && (unique || r.inOwnDoc(at)) || at.isWhole(r.old) && r.namesAsCode(at) {
			r.chosen[at] = r.new
		}
	}
}

var gluedAfter = regexp.MustCompile(`^([/-]\w|\.(?:py|go|ts|js|html?|md|json|txt|ya?ml|com|org)\b|>)`)

// isGlued recognises a part of a media type, a URL, a file name or a tag.
func (s site) isGlued() bool {
	data := s.Bytes()
	before := data[bytes.LastIndexAny(data[:s.at], " \t\n`'\"(")+1 : s.at]
	if bytes.Contains(before, []byte("://")) {
		return true
	}
	if compoundName.MatchString(s.word()) && !bytes.HasPrefix(data[s.end():], []byte(".")) {
		return false
	}
	before = bytes.TrimLeft(before, "/*#")
	return len(before) > 0 && strings.ContainsRune("/-", rune(before[len(before)-1])) || string(before) == "." || gluedAfter.Match(data[s.end():])
}

// inDocstring reports whether the site is in a Python string that is a statement of its own.
func (s site) inDocstring() bool {
	span := s.Lex().At(s.at)
	if language(s.Source) != python || span.Class != lex.String {
		return false
	}
	rest, _, _ := bytes.Cut(s.Lex().Mask[span.End:], []byte("\n"))
	return site{s.Source, span.Start}.statementStart() == span.Start && len(bytes.TrimSpace(rest)) == 0
}

func (r *renaming) inOwnDoc(at site) bool {
	for _, member := range r.members {
		for _, own := range member.sites {
			if own.Source != at.Source || !member.declares(own) || member.rank == rankLocal {
				continue
			}
			e, line := r.extent(own), at.OffsetLine(at.at)
			if e.doc <= line && line < e.decorators {
				return true
			}
			if own.before() == "def" || own.before() == "class" && language(own.Source) == python {
				_, body := own.Lex().After(min(own.Lex().Find(own.at, ":")+1, len(own.Bytes())))
				if at.Lex().At(at.at).Start == body {
					return true
				}
			}
		}
	}
	return false
}

var (
	dottedPrefix = regexp.MustCompile(`(?:^|[^\w./-])((?:\w+[.:])+)$`)
	// byNameHead matches what stands before a string that is an attribute's or a type's name.
	byNameHead = regexp.MustCompile(`\b(?:patch\.object|[gs]etattr|hasattr|delattr|spyOn)\(\s*(?:[\w$]+\.)*([\w$]+)(?:\.prototype)?\s*,\s*$|\b(cast)\(\s*$`)
)

// namesAsCode recognises text that a program will resolve to the symbol.
func (r *renaming) namesAsCode(at site) bool {
	start, _ := at.LineSpan(at.OffsetLine(at.at))
	if m := dottedPrefix.FindSubmatch(at.Bytes()[max(start, at.at-300):at.at]); m != nil && r.sym.language() == python && !at.isGlued() {
		// Prose is not code, but an entry point in a project file is.
		inCode := at.Syntax != nil || slices.ContainsFunc([]string{".toml", ".cfg", ".ini"}, func(ending string) bool { return strings.HasSuffix(at.Path, ending) })
		return inCode && r.isReachedBy(strings.FieldsFunc(string(m[1]), func(r rune) bool { return r == '.' || r == ':' }))
	}
	span := at.Lex().At(at.at)
	if at.Syntax == nil || span.Class != lex.String || language(at.Source) != r.sym.language() {
		return false
	}
	whole := span.End-span.Start == len(r.old)+2
	if m := byNameHead.FindSubmatch(at.Lex().Mask[max(0, span.Start-200):span.Start]); m != nil && m[2] != nil {
		return r.sym.isType() && r.isBoundIn(at.Path)
	} else if m != nil {
		return whole && r.isReachedBy([]string{string(m[1])})
	}
	return whole && r.isBoundIn(at.Path) && site{at.Source, site{at.Source, span.Start}.statementStart()}.word() == "__all__"
}

// isBoundIn reports whether a file declares or imports the symbol under its own name.
func (r *renaming) isBoundIn(file string) bool {
	return slices.ContainsFunc(r.binders(), func(at site) bool { return at.Path == file })
}

func (r *renaming) binders() []site {
	if r.sym.owner != "" {
		return nil
	}
	return slices.DeleteFunc(r.certain(), func(at site) bool {
		_, aliased := at.alias()
		return !slices.Contains(r.sym.sites, at) && (!at.isImport() || aliased)
	})
}

// isReachedBy reports whether a dotted prefix ends at a module that binds the
// symbol, or at the class of one of its members.
func (r *renaming) isReachedBy(prefix []string) bool {
	endsWith := func(full, tail []string) bool {
		return len(tail) <= len(full) && slices.Equal(full[len(full)-len(tail):], tail)
	}
	if slices.ContainsFunc(r.binders(), func(at site) bool { return endsWith(modulePath(at.Path), prefix) }) {
		return true
	}
	for _, member := range r.members {
		if member.rank != rankNamed || member.owner == "" {
			// "pkg.user.utils.f" reaches f through a module that user imports.
			if member.owner == "" && len(prefix) > 1 && lastOf(prefix) == lastOf(modulePath(member.site.Path)) &&
				slices.ContainsFunc(r.certain(), func(at site) bool { return endsWith(modulePath(at.Path), prefix[:len(prefix)-1]) }) {
				return true
			}
			continue
		}
		owner := strings.Split(member.owner, ".")
		if !endsWith(prefix, owner) {
			continue
		}
		module := prefix[:len(prefix)-len(owner)]
		rivals := slices.ContainsFunc(r.declarationsIn(member.language(), owner[0]), func(d declared) bool {
			return d.Source != member.site.Source && d.rank == rankNamed
		})
		if len(module) > 0 && endsWith(modulePath(member.site.Path), module) || !rivals && (len(module) == 0 ||
			slices.ContainsFunc(r.codeSites(member.language(), owner[0]), func(at site) bool { return endsWith(modulePath(at.Path), module) })) {
			return true
		}
	}
	return false
}
