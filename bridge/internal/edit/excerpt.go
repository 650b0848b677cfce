package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Excerpt is top-level declarations that follow one another, as they are taken out of their file.
type Excerpt struct {
	// Lines has their comments too, and no final line break.
	Lines source.Span
	// Removal takes them out, with the blank lines on one side.
	Removal source.Edit
	// Opening and Closing make a declaration of items that leave their list. Opening goes in
	// at OpeningAt, and Closing at the end.
	Opening, Closing string
	OpeningAt        int
}

// Excerpts takes some declarations of a file with no syntax error, in order. It fails if one has no
// lines of its own.
func Excerpts(s *workspace.Source, decls []*source.Decl) ([]Excerpt, error) {
	var blocks []block
	for _, d := range decls {
		b := newBlock(attempt.SiteAt(s, d.At), d, false)
		items := itemsBeside(s, d)
		left := attempt.Keep(items, func(item *source.Decl) bool { return !slices.Contains(decls, item) })
		switch {
		case len(items) > 0 && len(left) == 0:
			b = b.wholeList()
		case slices.ContainsFunc(items, func(item *source.Decl) bool { return item.Positional }):
			return nil, fmt.Errorf("the constants around %s take their values from their position; move them together: %s", d.Name, namesOf(items))
		case b.shared:
			return nil, fmt.Errorf("%s shares its lines with other code; move it as text", d.Qualified())
		case len(items) == 0 && b.indentation() != "":
			return nil, fmt.Errorf("%s is declared inside another statement; move it as text", d.Qualified())
		}
		if len(blocks) == 0 || blocks[len(blocks)-1].end < b.end {
			blocks = append(blocks, b)
		}
	}
	var excerpts []Excerpt
	for _, b := range joinAdjacent(blocks) {
		excerpts = append(excerpts, b.excerpt())
	}
	return excerpts, nil
}

// itemsBeside returns the declarations of the list that one is in, such as Go's "var ( … )".
func itemsBeside(s *workspace.Source, d *source.Decl) []*source.Decl {
	return attempt.Keep(s.Syntax().Outline, func(item *source.Decl) bool {
		return d.List != nil && item.List != nil && item.List.Span == d.List.Span
	})
}

func namesOf(decls []*source.Decl) string {
	names := make([]string, len(decls))
	for i, d := range decls {
		names[i] = d.Name
	}
	return strings.Join(names, ",")
}

func (b block) excerpt() Excerpt {
	removal := b.deletion()
	e := Excerpt{
		Lines:     source.Span{Start: b.doc, End: b.end},
		Removal:   source.Edit{Span: source.Span{Start: removal.Start, End: removal.End}, Text: removal.Text},
		OpeningAt: b.doc,
	}
	switch list := b.decl.List; {
	case list != nil && len(b.targets) == 1:
		e.Opening, e.OpeningAt = list.Keyword+" ", b.decl.Start
	case list != nil:
		e.Opening, e.Closing = list.Keyword+" ("+b.newline(), b.newline()+")"
	}
	return e
}
