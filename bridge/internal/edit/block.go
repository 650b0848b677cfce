package edit

import (
	"bytes"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// block is the lines of a declaration, or of several that follow one another.
//
//	// What it does.   ← doc
//	@decorator         ← start
//	function f() {
//	}                  ← end
type block struct {
	attempt.Site
	decl *source.Decl
	// targets are the declarations' own extents.
	targets []source.Span
	// doc and start are the starts of lines, and end is the end of one.
	doc, start, end int
	// shared means that the lines hold other code as well.
	shared bool
	// repairs means that the end was told from indentation alone.
	repairs bool
	// unsure means that there is no telling where it ends.
	unsure bool
}

// newBlock is told whether the file has a syntax error, which only a server may know.
func newBlock(at attempt.Site, d *source.Decl, broken bool) block {
	src, syntax := at.Bytes(), at.Syntax()
	b := block{Site: at, decl: d, doc: source.LineStart(src, syntax.DocStart(src, d)), start: source.LineStart(src, d.Start)}
	if isUnderHeading(at, d) {
		b.doc = b.start
	}
	span := d.Span
	b.end = source.LineEnd(src, max(d.End, d.CommentsEnd))
	if broken {
		span.End = b.checkEnd()
	}
	b.targets = []source.Span{span}
	b.shared = d.Shared || syntax.SharesLines(src, span)
	return b
}

// isUnderHeading reports whether the comment above an item of a group is about the next items too.
func isUnderHeading(at attempt.Site, d *source.Decl) bool {
	src, syntax := at.Bytes(), at.Syntax()
	if d.List == nil || d.List.Keyword == "" {
		return false
	}
	comment, hasComment := syntax.CommentAbove(src, d.Start)
	if !hasComment || comment.Kind != source.Comment || source.Words(src[syntax.DocStart(src, d):d.Start], d.Name) != nil {
		return false
	}
	next := source.NextLine(src, d.End)
	return slices.ContainsFunc(itemsBeside(at.Source, d), func(item *source.Decl) bool { return source.LineStart(src, item.Start) == next })
}

// checkEnd is for a file with a syntax error, where the parser may have run on past
// a declaration's end or stopped short of it. That end stands only if indentation
// agrees. If the error is the declaration's own, the indentation's end is taken,
// as a repair. It returns the end of the declaration's code.
func (b *block) checkEnd() int {
	src, syntax := b.Bytes(), b.Syntax()
	indented, sure := syntax.IndentedEnd(src, b.decl.Head)
	// An error on the very next line may be the rest of this declaration.
	next := syntax.NextCode(src, indented)
	errorFollows := next < len(src) && slices.ContainsFunc(syntax.Errors, func(e source.Span) bool { return indented < e.Start && e.Start <= next })
	if indented == source.LineEnd(src, b.decl.End) && !errorFollows {
		return b.decl.End
	}
	whole := source.Span{Start: b.decl.Start, End: max(indented, b.decl.End)}
	hasOwnError := syntax.ErrorIn(whole) || errorFollows || syntax.Unbalanced
	b.end, b.repairs, b.unsure = indented, true, !sure || !hasOwnError
	return indented
}

// joinAdjacent makes one block of overloads or accessors with only blank lines between them.
func joinAdjacent(blocks []block) []block {
	var joined []block
	for _, b := range blocks {
		last := len(joined) - 1
		if last < 0 || !joined[last].isFollowedBy(b) {
			joined = append(joined, b)
			continue
		}
		first := &joined[last]
		first.end = b.end
		first.targets = append(first.targets, b.targets...)
		first.shared = first.shared || b.shared
		first.repairs = first.repairs || b.repairs
		first.unsure = first.unsure || b.unsure
	}
	return joined
}

func (b block) isFollowedBy(next block) bool {
	if b.Source != next.Source || next.doc <= b.end {
		return false
	}
	between := b.Syntax().Mask(b.Bytes(), source.Span{Start: b.end, End: next.doc})
	return len(bytes.TrimSpace(between)) == 0
}

func (b block) holds(at attempt.Site) bool {
	return b.Source == at.Source && b.doc <= at.Offset && at.Offset <= b.end
}

func (b block) holdsLine(line int) bool {
	return b.OffsetLine(b.doc) <= line && line <= b.OffsetLine(b.end)
}

// codeEnd is where the last declaration ends, before any separator or comment.
func (b block) codeEnd() int { return b.targets[len(b.targets)-1].End }

func (b block) indentation() string { return source.Indentation(b.Bytes(), b.decl.Head) }

// newline returns the line break that the file uses here.
func (b block) newline() string {
	src := b.Bytes()
	if bytes.HasPrefix(src[b.end:], []byte("\r\n")) || b.end == len(src) && bytes.Contains(src, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
