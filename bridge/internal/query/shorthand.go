package query

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// In TypeScript a name can pass through an object's key, as in "{f}", and keep
// resolving to the symbol. A rename keeps such keys, so what lies beyond them
// must keep the old name too.

// unproposed returns the certain sites that the servers' renames left out and
// that hold the symbol's own name: those beyond a re-export or in another project.
func (r *renaming) unproposed() []site {
	certain := r.certain()
	if r.sym.language() != typescript {
		return certain
	}
	reexported := false
	for _, proposal := range r.proposed {
		reexported = reexported || proposal == r.new+" as "+r.old
	}
	imports := map[string]bool{}
	for _, at := range certain {
		imports[at.Path] = imports[at.Path] || at.isImport() && slices.Contains([]string{"import", "export"}, site{at.Source, at.statementStart()}.word())
	}
	return slices.DeleteFunc(certain, func(at site) bool {
		receiver, dotted := at.receiver()
		switch {
		case r.rulings[at].verdict == format.Declaration:
			return false
		case r.sym.isMember() || r.sym.rank == rankIncidental:
			return !r.kin[at] && (!dotted || !r.listed[at])
		case dotted:
			namespace := regexp.MustCompile(`\*\s*as\s+` + regexp.QuoteMeta(receiver) + `\b`)
			return (!reexported || !r.listed[at]) && !namespace.Match(at.Lex().Mask)
		}
		return !imports[at.Path] && (!reexported || !r.listed[at])
	})
}

func (s site) mayBeShorthand() bool {
	opener := s.Lex().Opener(s.at, lookBack)
	return opener >= 0 && s.Lex().Mask[opener] == '{' && (s.before() == "{" || s.before() == ",") &&
		(s.after() == "}" || s.after() == "," || s.after() == "=") && !s.isImport()
}

// restoreShorthand writes "{a}" for "{a: a}", so that renaming back undoes a rename.
func (r *renaming) restoreShorthand(at site, e *text.Edit) {
	mask, pair := at.Lex().Mask, site{at.Source, at.at}
	if from := at.at - len(r.new+": "); from >= 0 && string(mask[from:at.at]) == r.new+": " {
		pair.at = from
	} else if !strings.HasPrefix(string(mask[e.End:min(len(mask), e.End+len(r.new)+2)]), ": "+r.new) {
		return
	}
	end := pair.at + len(r.old+": "+r.new)
	next, nextAt := at.Lex().After(end)
	opener := at.Lex().Opener(pair.at, lookBack)
	if opener >= 0 && mask[opener] == '{' && (pair.before() == "{" || pair.before() == ",") && nextAt >= end && (next == "}" || next == "," || next == "=") &&
		!r.sym.isType() && r.rulings[at].verdict != format.Declaration {
		e.Start, e.End = pair.at, end
	}
}
