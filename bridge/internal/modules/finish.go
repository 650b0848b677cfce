package modules

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This file carries out a draft. It parses the file again after each step, so that
// each import is fitted among those that the steps before have left.

type writer struct {
	project  *Project
	old, now *lang.File
	// steps are the edits that have been made, in order.
	steps [][]source.Edit
	err   error
}

// Finish returns the file's new content, without the imports that the changes have left unused.
func (p *Project) Finish(d *Draft) ([]byte, error) {
	start := *d.File
	start.Path, start.Model = d.Path, cmp.Or(d.File.Model, d.File)
	w := &writer{project: p, old: d.File, now: &start}
	w.apply(d.edits)
	for _, c := range d.changes {
		if c.old != nil {
			w.replace(c)
		}
	}
	for _, c := range d.changes {
		if c.old == nil {
			w.add(*c.spec, c.near)
			w.remark(*c.spec, "", d.remarks[c.spec.Local])
		}
	}
	for _, name := range d.withdrawn {
		w.withdraw(name)
	}
	for _, o := range d.offers {
		w.apply(p.Offer(w.now, o.name, o.wasListed))
	}
	for dropped := len(w.steps) > 0; dropped && w.err == nil; {
		dropped = w.dropOneUnused(d)
	}
	w.foldLongLists(start.Model)
	w.apply(p.Complete(w.now, start.Model))
	return w.now.Src, w.err
}

// Apply returns content with some edits made.
func Apply(src []byte, edits []source.Edit) ([]byte, error) {
	plain := make([]text.Edit, len(edits))
	for i, e := range edits {
		plain[i] = text.Edit{Start: e.Start, End: e.End, Text: e.Text}
	}
	return text.New(src).Apply(plain)
}

func (w *writer) apply(edits []source.Edit) {
	if w.err != nil || len(edits) == 0 {
		return
	}
	src, err := Apply(w.now.Src, edits)
	if err != nil {
		w.err = fmt.Errorf("%s: %w", w.now.Path, err)
		return
	}
	next := w.project.Parse(w.now.Path, src)
	if next == nil {
		w.err = fmt.Errorf("%s could not be parsed after the edit", w.now.Path)
		return
	}
	next.Model = w.now.Model
	w.now, w.steps = next, append(w.steps, edits)
}

// follow returns where an offset of the old file is now.
func (w *writer) follow(offset int) int {
	for _, edits := range w.steps {
		shift := 0
		for _, e := range edits {
			if e.End <= offset {
				shift += len(e.Text) - (e.End - e.Start)
			} else if e.Start < offset {
				shift -= offset - e.Start
			}
		}
		offset += shift
	}
	return offset
}

// binding returns what an import of the old file is now, or nil if it has gone.
func (w *writer) binding(old *source.Binding) *source.Binding {
	at := w.follow(old.Start)
	for b := range w.now.Scope.Bindings() {
		if b.Start == at {
			return b
		}
	}
	return nil
}

// clause returns what a clause of the old file is now, or else nil.
func (w *writer) clause(old *source.Clause) *source.Clause {
	if old == nil {
		return nil
	}
	at := w.follow(old.Start)
	if i := slices.IndexFunc(w.now.Scope.Clauses, func(c *source.Clause) bool { return c.Contains(at) }); i >= 0 {
		return w.now.Scope.Clauses[i]
	}
	return nil
}

// replace keeps the place of an import that stands alone, and so its comments and the order of loading.
func (w *writer) replace(change importChange) {
	old := w.binding(change.old)
	if old == nil {
		return
	}
	if spec := change.spec; spec != nil && !w.has(*spec, old.Clause, old) {
		if len(old.Clause.Bindings) == 1 && !w.canJoin(*spec, old.Clause) {
			w.apply([]source.Edit{{Span: old.Clause.Span, Text: w.project.ImportText(w.now, *spec)}})
			return
		}
		w.add(*spec, change.old.Clause)
		if old = w.binding(change.old); old != nil {
			w.moveRemarks(old, *spec)
			old = w.binding(change.old)
		}
	}
	if old != nil {
		w.apply(w.project.RemoveImport(w.now, old))
	}
}

// canJoin reports whether a clause beside another lists names from the same module.
func (w *writer) canJoin(spec source.ImportSpec, own *source.Clause) bool {
	return spec.Name != "" && slices.ContainsFunc(w.now.Scope.Clauses, func(c *source.Clause) bool {
		return c != own && c.Run == own.Run && c.Module == spec.Module && c.TypesOnly == own.TypesOnly && len(c.Bindings) > 0
	})
}

// has reports whether the file has an import, other than except, that holds wherever near does.
func (w *writer) has(spec source.ImportSpec, near *source.Clause, except *source.Binding) bool {
	for b := range w.now.Scope.Bindings() {
		isInReach := !b.Clause.Lazy && !b.Clause.Conditional || near != nil && b.Clause.Run == near.Run
		if b != except && isInReach && isSameImport(b.ImportSpec, spec) && (spec.TypesOnly || !b.TypesOnly) {
			return true
		}
	}
	return false
}

func (w *writer) add(spec source.ImportSpec, near *source.Clause) {
	const mostSteps = 3
	for step := 0; w.err == nil && !w.has(spec, w.clause(near), nil); step++ {
		if step == mostSteps {
			w.err = fmt.Errorf("%s has no place for an import of %s", w.now.Path, spec.Module)
		}
		w.apply(w.project.AddImport(w.now, spec, w.clause(near)))
	}
}

// foldLongLists gives a line to each name of an import that has grown longer than any line that the file had.
func (w *writer) foldLongLists(model *lang.File) {
	const leastWidth = 80
	width := leastWidth
	for line := range bytes.Lines(bytes.TrimPrefix(model.Src, []byte(source.BOM))) {
		if !bytes.Contains(line, []byte("://")) { // No formatter breaks a URL.
			width = max(width, utf8.RuneCount(bytes.TrimRight(line, "\r\n")))
		}
	}
	var edits []source.Edit
	for _, c := range w.now.Scope.Clauses {
		line := source.Span{Start: source.LineStart(w.now.Src, c.Start), End: source.LineEnd(w.now.Src, c.Start)}
		isNew := !bytes.Contains(w.old.Src, w.now.Src[line.Start:line.End])
		if len(c.Bindings) > 1 && c.End == line.End && utf8.RuneCountInString(line.In(w.now.Src)) > width && isNew {
			edits = append(edits, w.project.Fold(w.now, c)...)
		}
	}
	w.apply(edits)
}

func (w *writer) withdraw(name string) {
	for _, use := range w.now.Scope.Uses {
		if use.Entries != nil && use.Names[0].In(w.now.Src) == name {
			w.apply(w.project.Withdraw(w.now, use))
			return
		}
	}
}

// dropOneUnused leaves alone an import that was unused before, since it may be there for its effect.
func (w *writer) dropOneUnused(d *Draft) bool {
	for b := range w.now.Scope.Bindings() {
		if b.Kept || w.now.Scope.IsUsed(b) || !wasUsed(d.File.Scope, b) || d.IsNeeded != nil && d.IsNeeded(b) {
			continue
		}
		w.apply(append(w.project.RemoveImport(w.now, b), remarksOf(w.now, b).removeAbove(w.now.Src)...))
		return true
	}
	return false
}

func wasUsed(before *source.Scope, now *source.Binding) bool {
	for b := range before.Bindings() {
		if b.Local == now.Local && b.Clause.Lazy == now.Clause.Lazy && before.IsUsed(b) {
			return true
		}
	}
	return false
}
