package query

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/format"
)

// block is the lines of a symbol's adjacent declarations in one file.
type block struct {
	site
	extent
}

// EditSymbol replaces or deletes a symbol's declaration, or inserts text beside it.
func (q *Query) EditSymbol(spec Spec, action, newText string, dryRun bool) (*format.Answer, error) {
	if empty := strings.TrimSpace(newText) == ""; empty != (action == "delete") {
		if empty {
			return nil, fmt.Errorf("%s needs text; to remove a symbol, use the action delete", action)
		}
		return nil, fmt.Errorf("delete takes no text")
	}
	a := newEditAnswer(format.EditSymbol, spec)
	sym, err := q.target(a, spec)
	if sym == nil {
		return a, err
	}
	// A replacement for all of several overloads or accessors declares as many.
	declares := len(lex.Words(lex.Scan(sym.site.Syntax, []byte(newText)).Mask, sym.name))
	blocks := q.blocks(sym, action != "replace" || spec.Place.Line == 0 && declares >= len(sym.sites))
	if action != "delete" && len(blocks) > 1 {
		blocks = narrow(blocks, spec.Place)
	}
	var hits []format.Hit
	for _, b := range blocks {
		hits = append(hits, q.placedHit(b.site, format.Declaration))
	}
	if action != "delete" && len(blocks) > 1 {
		return decline(a, hits, "%s is declared in %d places; repeat with one path:line as the symbol", sym.qualified(), len(blocks))
	}
	if slices.ContainsFunc(blocks, func(b block) bool { return b.shared }) {
		return decline(a, hits, "%s shares its lines with other code; edit it as text", sym.qualified())
	}
	if action != "replace" && renumbers(blocks[0], sym) {
		if action == "delete" {
			return decline(a, hits, "deleting %s would change the values of the constants after it; edit it as text", sym.qualified())
		}
		q.note("the constants after the new text have new values")
	}

	p := &plan{}
	for _, m := range q.matches(sym.name) {
		if language(m.Source) == sym.language() && hasCode(m) && (action == "replace" || action == "delete") && !isMinified(m.Source) {
			p.affected = append(p.affected, m.Source)
		}
	}
	if action == "delete" {
		j := q.judge(sym)
		uses := slices.DeleteFunc(j.sites(format.Reference, format.Possible, format.Related), func(at site) bool {
			// A call through an abstract method has nothing else to run.
			if base := j.rulings[at].target; j.rulings[at].verdict == format.Related {
				return j.kin[at] || slices.Contains(j.family.down, base) || !q.isAbstract(base, q.declAt(base))
			}
			return slices.ContainsFunc(blocks, func(b block) bool {
				return b.Source == at.Source && b.doc <= at.OffsetLine(at.at) && at.OffsetLine(at.at) <= b.last
			})
		})
		if len(uses) > 0 {
			return decline(a, j.hits(uses), "%s is still used, or may be (%d)", sym.qualified(), len(uses))
		} else if len(q.gaps) > 0 {
			return decline(a, nil, incompleteSearch)
		}
		if n := len(j.sites(format.Related)); n > 0 {
			q.note("%d overrides, overridden members or uses of them remain", n)
		}
	}
	for _, b := range blocks {
		p.add(b.Source, q.blockEdit(b, action, newText))
	}
	verbs := map[string]string{"replace": "replaced", "delete": "deleted", "insert_before": "inserted before", "insert_after": "inserted after"}
	a.Edit.Summary = fmt.Sprintf("%s %s %s", verbs[action], sym.kind, sym.qualified())
	return q.carryOut(a, p, dryRun)
}

// blocks can join overloads and accessors that follow one another.
func (q *Query) blocks(sym *symbol, join bool) []block {
	var blocks []block
	for _, at := range sym.sites {
		if !sym.declares(at) {
			continue
		}
		b := block{at, q.extent(at)}
		if n := len(blocks) - 1; join && n >= 0 && blocks[n].Source == at.Source && b.doc > blocks[n].last {
			if between := at.Lex().Mask[lineStart(at, blocks[n].last+1):lineStart(at, b.doc)]; len(bytes.TrimSpace(between)) == 0 {
				blocks[n].last, blocks[n].shared = b.last, blocks[n].shared || b.shared
				continue
			}
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// renumbers reports a constant whose successor takes its value from its position.
func renumbers(b block, sym *symbol) bool {
	_, end := b.LineSpan(b.last)
	next, at := b.Lex().After(end)
	if next == ")" || next == "}" || next == "" {
		return false
	}
	if sym.kind == "enum member" {
		return site{b.Source, at}.after() != "="
	}
	opener := b.Lex().Opener(b.at, lookBack)
	return language(b.Source) == golang && opener >= 0 && sym.kind == "constant" && lex.Words(b.Lex().Mask[opener:b.Lex().Find(at, "")], "iota") != nil
}

func narrow(blocks []block, place Place) []block {
	kept := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool {
		return !place.holds(b.Path) || place.Line > 0 && (place.Line < b.doc || place.Line > b.last)
	})
	if len(kept) == 0 {
		return blocks
	}
	return kept
}
