package modules

import (
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file keeps an import's comments with it.

// remarks are the comments of one import.
type remarks struct {
	// above is the one on the line above, and beside the one at the end of its line. Each may be empty.
	above, beside source.Span
}

func remarksOf(f *lang.File, b *source.Binding) remarks {
	var r remarks
	if text, ok := f.Syntax.TextAt(source.LineEnd(f.Src, b.End) - 1); ok && text.IsComment() && text.Start >= b.End {
		r.beside = source.Span{Start: text.Start, End: source.LineEnd(f.Src, b.End)}
	}
	// One above a whole statement may be about several.
	if text, ok := f.Syntax.CommentAbove(f.Src, b.Start); ok && text.Start > b.Clause.Start && len(b.Clause.Bindings) > 1 {
		r.above = source.Span{Start: text.Start, End: source.LineEnd(f.Src, text.End-1)}
	}
	return r
}

func (r remarks) removeAbove(src []byte) []source.Edit {
	if r.above.End == 0 {
		return nil
	}
	return []source.Edit{{Span: source.Span{Start: source.LineStart(src, r.above.Start), End: source.NextLine(src, r.above.End)}}}
}

// CopyRemark gives an import that is added the comment at the end of another's line, which is often meant for a linter.
func (d *Draft) CopyRemark(from *lang.File, b *source.Binding) {
	if text := remarksOf(from, b).beside.In(from.Src); text != "" {
		if d.remarks == nil {
			d.remarks = map[string]string{}
		}
		d.remarks[b.Local] = text
	}
}

// remark writes comments above and beside an import, unless it has its own. Either may be "".
func (w *writer) remark(spec source.ImportSpec, above, beside string) {
	for b := range w.now.Scope.Bindings() {
		if !isSameImport(b.ImportSpec, spec) {
			continue
		}
		src := w.now.Src
		var edits []source.Edit
		if above != "" {
			edits = append(edits, source.Insert(source.LineStart(src, b.Start), source.Indentation(src, b.Start)+above+source.Newline(src)))
		}
		if beside != "" && remarksOf(w.now, b).beside.End == 0 {
			gap := " "
			if w.project.Language.Traits().WideGap {
				gap = "  "
			}
			edits = append(edits, source.Insert(source.LineEnd(src, b.End), gap+beside))
		}
		w.apply(edits)
		return
	}
}

// moveRemarks takes those of an import that is about to be removed to the one in its place.
func (w *writer) moveRemarks(old *source.Binding, spec source.ImportSpec) {
	r, src := remarksOf(w.now, old), w.now.Src
	w.apply(r.removeAbove(src))
	w.remark(spec, r.above.In(src), r.beside.In(src))
}
