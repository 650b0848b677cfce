package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This file keeps the first promise of every edit: it changes what was named,
// and nothing else. It trusts no planner. It parses the result, and compares
// that with the file as it was.

// verify returns a file's new content, or the reason not to write it. When the
// parser finds a new error, serverAccepts may overrule it.
func verify(before *workspace.Source, change *Change, serverAccepts func(draft []byte) bool) ([]byte, error) {
	data, err := before.Apply(change.Edits)
	if err != nil {
		return nil, err
	}
	c := comparison{Change: change, before: before, after: workspace.Draft(before.Path, before.Language, data), moves: newMoves(change.Edits)}
	if err := c.editsAreEntitled(); err != nil || before.Language == nil {
		return data, err
	}
	if err := c.noNewSyntaxError(); err != nil && (!c.after.Syntax().Parsed || !serverAccepts(data)) {
		return nil, err
	}
	if err := c.newTextStandsAlone(); err != nil {
		return nil, err
	}
	// What a damaged file seemed to declare is no measure for the repaired one.
	if change.Repairs || before.Syntax().Damaged() && !c.after.Syntax().Damaged() {
		return data, nil
	}
	return data, cmp.Or(c.declarationsStay(), c.codeStaysCode())
}

type comparison struct {
	*Change
	before, after *workspace.Source
	moves
}

func (c comparison) isTarget(d *source.Decl) bool {
	return slices.ContainsFunc(c.Targets, func(target source.Span) bool { return target.Covers(d.Span) })
}

func (c comparison) holdsTarget(d *source.Decl) bool { return slices.ContainsFunc(c.Targets, d.Covers) }

func (c comparison) wouldChange(d *source.Decl) error {
	return fmt.Errorf("the edit would also change %s (%s:%d); edit it as text", d.Qualified(), c.before.Path, c.before.OffsetLine(d.At))
}

// editsAreEntitled checks the bytes that are replaced.
func (c comparison) editsAreEntitled() error {
	for _, e := range c.Edits {
		replaced := c.before.Bytes()[e.Start:e.End]
		if c.OldName != "" {
			if !bytes.Contains(replaced, []byte(c.OldName)) {
				return fmt.Errorf("the rename would change %q, which is not the name asked for (%s:%d)", replaced, c.before.Path, c.before.OffsetLine(e.Start))
			}
			continue
		}
		for _, d := range c.before.Syntax().Outline {
			overlaps := e.Start < d.End && d.Start < e.End
			isOwnGuess := c.Repairs && slices.ContainsFunc(c.Targets, func(target source.Span) bool { return target.Contains(d.At) || d.Contains(target.Start) })
			if overlaps && !c.isTarget(d) && !c.holdsTarget(d) && !isOwnGuess {
				return c.wouldChange(d)
			}
		}
	}
	return nil
}

func (c comparison) noNewSyntaxError() error {
	before, after := c.before.Syntax(), c.after.Syntax()
	if after.Unbalanced && (c.Repairs || !before.Unbalanced) {
		return fmt.Errorf("the edit would leave a bracket or a quote of %s unclosed", c.before.Path)
	}
	if before.Parsed && !after.Parsed {
		return fmt.Errorf("%s could not be parsed after the edit", c.before.Path)
	}
	for _, e := range after.Errors {
		if c.Repairs || !c.isOldError(e) {
			return c.syntaxError(e)
		}
	}
	return nil
}

// isOldError reports whether an error of the result was there before.
func (c comparison) isOldError(e source.Span) bool {
	inNewText := slices.ContainsFunc(c.written, func(written source.Span) bool { return written.End > written.Start && written.Touches(e) })
	if inNewText && c.OldName == "" {
		return false
	}
	return slices.ContainsFunc(c.before.Syntax().Errors, func(old source.Span) bool {
		return e.Touches(source.Span{Start: c.moveEnd(old.Start), End: c.moveStart(old.End)})
	})
}

func (c comparison) syntaxError(e source.Span) error {
	line := c.after.OffsetLine(min(e.Start, max(len(c.after.Bytes())-1, 0)))
	place := fmt.Sprintf("%s:%d: %.80s", c.before.Path, line, bytes.TrimSpace(c.after.Line(line)))
	inNewText := slices.ContainsFunc(c.written, func(written source.Span) bool { return written.Contains(e.Start) })
	switch {
	case c.Repairs && !inNewText:
		return fmt.Errorf("the file has a syntax error that leaves the declaration with no sure end; edit it as text (%s)", place)
	case inNewText || c.OldName != "":
		return fmt.Errorf("the edit would leave a syntax error at %s", place)
	}
	// The parser may notice an unclosed bracket only far from its cause.
	return fmt.Errorf("the edit would leave a syntax error in %s; check the brackets and quotes of the new text", c.before.Path)
}

// newTextStandsAlone checks that no new declaration runs on into the old code after it.
func (c comparison) newTextStandsAlone() error {
	if c.OldName != "" {
		return nil
	}
	for _, written := range c.written {
		for _, d := range c.after.Syntax().Outline {
			rest := source.Span{Start: written.End, End: d.End}
			if written.Contains(d.Start) && len(c.after.Syntax().NamesIn(rest)) > 0 {
				return fmt.Errorf("the code after the new text would become part of %s; edit it as text", d.Qualified())
			}
		}
	}
	return nil
}

// declarationsStay checks that every other declaration has its extent and its parent.
func (c comparison) declarationsStay() error {
	now := map[int][]*source.Decl{}
	for _, d := range c.after.Syntax().Outline {
		now[d.At] = append(now[d.At], d)
	}
	for _, old := range c.before.Syntax().Outline {
		// Whether an import is passed on depends on other statements.
		if c.isTarget(old) || c.isReplaced(old.At) || old.Is(source.ReExport) {
			continue
		}
		if !slices.ContainsFunc(now[c.moveStart(old.At)], func(d *source.Decl) bool { return c.isSame(old, d) }) {
			return c.wouldChange(old)
		}
	}
	return nil
}

func (c comparison) isSame(old, now *source.Decl) bool {
	if (old.Parent == nil) != (now.Parent == nil) {
		return false
	}
	sameParent := old.Parent == nil || now.Parent.At == c.moveStart(old.Parent.At) || c.isReplaced(old.Parent.At)
	sameStart := now.Start == c.moveStart(old.Start)
	// A class grows or shrinks with its last member, and a rename may change a last word.
	sameEnd := now.End == c.moveEnd(old.End) || c.holdsTarget(old) && c.OldName == ""
	return sameParent && sameStart && sameEnd
}

// codeStaysCode checks that no quote or comment mark has turned old code into text, or the reverse.
func (c comparison) codeStaysCode() error {
	before, after := c.before.Syntax(), c.after.Syntax()
	changed := func(offset int) error {
		return fmt.Errorf("the edit would change how %s:%d is read; edit it as text", c.before.Path, c.before.OffsetLine(offset))
	}
	for _, name := range before.Names {
		if at := int(name.Offset); !c.isReplaced(at) && !after.IsCode(c.moveStart(at)) {
			return changed(at)
		}
	}
	for _, old := range before.Texts {
		if old.End > old.Start && !c.isReplaced(old.Start) && after.IsCode(c.moveStart(old.Start)) {
			return changed(old.Start)
		}
	}
	return nil
}

// moves maps the offsets of a file to those after some edits.
type moves struct {
	edits []text.Edit
	// written are the spans of the edits' texts in the result.
	written []source.Span
}

func sorted(edits []text.Edit) []text.Edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b text.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

func newMoves(edits []text.Edit) moves {
	m := moves{edits: sorted(edits)}
	shift := 0
	for _, e := range m.edits {
		m.written = append(m.written, source.Span{Start: e.Start + shift, End: e.Start + shift + len(e.Text)})
		shift += len(e.Text) - (e.End - e.Start)
	}
	return m
}

// firstAfter returns the index of the first edit that ends after an offset.
func (m moves) firstAfter(offset int) int {
	return sort.Search(len(m.edits), func(i int) bool { return m.edits[i].End > offset })
}

func (m moves) isReplaced(offset int) bool {
	i := m.firstAfter(offset)
	return i < len(m.edits) && m.edits[i].Start <= offset
}

// moveStart maps where something starts, which is after any text inserted there.
func (m moves) moveStart(offset int) int {
	i := m.firstAfter(offset)
	switch {
	case m.isReplaced(offset):
		return m.written[i].Start
	case i == 0:
		return offset
	}
	return m.written[i-1].End + offset - m.edits[i-1].End
}

// moveEnd maps where something ends, which is before any text inserted there.
func (m moves) moveEnd(offset int) int {
	switch {
	case offset == 0:
		return 0
	case m.isReplaced(offset - 1):
		return m.written[m.firstAfter(offset-1)].End
	}
	return m.moveStart(offset-1) + 1
}
