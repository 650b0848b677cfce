package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This file keeps the first promise of every edit: it changes what was named,
// and nothing else. It parses the result, and compares that with the file as it was.

// verify returns a file's new content, or the reason not to write it.
func verify(before *workspace.Source, change *Change, server serverCheck) ([]byte, error) {
	data, err := before.Apply(change.Edits)
	if err != nil {
		return nil, err
	}
	c := comparison{Change: change, before: before, after: workspace.Draft(before.Path, before.Language, data), moves: newMoves(change.Edits)}
	if err := cmp.Or(c.keepsEncoding(), c.replacesOnlyTargets()); err != nil || before.Language == nil {
		return data, err
	}
	parserObjection := c.parserObjection()
	if parserObjection != nil && !c.serverAccepts(server) {
		return nil, parserObjection
	}
	if err := cmp.Or(c.newTextStandsAlone(), c.newStatementsStandAlone(), c.declarationsStay(), c.codeStaysCode()); err != nil {
		return nil, err
	}
	// A grammar lets some errors pass. One name in place of another makes none.
	if parserObjection == nil && c.OldName == "" {
		_, objection := c.serverObjection(server)
		return data, objection
	}
	return data, nil
}

// trustedEnd returns how far the old file's syntax is a measure for the new one.
// What a damaged file seemed to hold from its first error on is not, once that is repaired.
func (c comparison) trustedEnd() int {
	before := c.before.Syntax()
	switch {
	case !c.Repairs && (!before.Damaged() || c.after.Syntax().Damaged()):
		return len(c.before.Bytes())
	case len(before.Errors) > 0:
		return min(before.Errors[0].Start, c.edits[0].Start)
	}
	return c.edits[0].Start
}

func (c comparison) keepsEncoding() error {
	isBeyondASCII := func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }
	if !c.before.ValidUTF8() && slices.ContainsFunc(c.edits, func(e text.Edit) bool { return strings.ContainsFunc(e.Text, isBeyondASCII) }) {
		return fmt.Errorf("%s is not saved as UTF-8, so it can take only ASCII text", c.before.Path)
	}
	return nil
}

type comparison struct {
	*Change
	before, after *workspace.Source
	moves
}

// isTarget reports whether a declaration is a target or lies in one. In a repair
// only its start can be trusted.
func (c comparison) isTarget(d *source.Decl) bool {
	return slices.ContainsFunc(c.Targets, func(target source.Span) bool { return target.Covers(d.Span) || c.Repairs && target.Contains(d.Start) })
}

func (c comparison) holdsTarget(d *source.Decl) bool {
	return slices.ContainsFunc(c.Targets, func(target source.Span) bool { return d.Covers(target) || c.Repairs && d.Contains(target.Start) })
}

func (c comparison) wouldChange(d *source.Decl) error {
	return fmt.Errorf("the edit would also change %s (%s:%d); edit it as text", d.Qualified(), c.before.Path, c.before.OffsetLine(d.At))
}

// replacesOnlyTargets checks the bytes that are replaced.
func (c comparison) replacesOnlyTargets() error {
	for _, e := range c.Edits {
		replaced := c.before.Bytes()[e.Start:e.End]
		if c.OldName != "" {
			spelling, _ := c.before.Syntax().SpellingAround(e.Start)
			if !bytes.Contains(replaced, []byte(c.OldName)) && spelling.Name != c.OldName {
				return fmt.Errorf("the rename would change %q, which is not the name asked for (%s:%d)", replaced, c.before.Path, c.before.OffsetLine(e.Start))
			}
			continue
		}
		for _, d := range c.before.Syntax().Outline {
			overlaps := e.Start < d.End && d.Start < e.End
			if overlaps && !c.isTarget(d) && !c.holdsTarget(d) {
				return c.wouldChange(d)
			}
		}
	}
	return nil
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

// newStatementsStandAlone checks that no new statement is read as the rest of the line above.
func (c comparison) newStatementsStandAlone() error {
	if c.OldName != "" {
		return nil
	}
	after, path := c.after.Syntax(), c.before.Path
	if templated, ok := c.before.Language.(lang.Templated); ok {
		path = templated.ScriptPath(path)
	}
	for i, e := range c.edits {
		alone := workspace.Draft(path, c.before.Language, []byte(e.Text)).Syntax()
		if alone.Damaged() {
			continue // It is a member or a part of a statement.
		}
		for _, offset := range alone.LooseStatements {
			at := c.written[i].Start + offset
			// A field such as "[key] = 1" reads as a statement when it is alone.
			isDeclaration := slices.ContainsFunc(after.Outline, func(d *source.Decl) bool { return d.Start == at })
			if !isDeclaration && !slices.Contains(after.LooseStatements, at) {
				return fmt.Errorf("the new text would become part of the statement above it, in %s; begin it with a semicolon", c.before.Path)
			}
		}
	}
	return nil
}

// declarationsStay checks that every other declaration has its extent and its parent.
// The target of an insertion may gain a decorator or a comment, but no code at its end.
func (c comparison) declarationsStay() error {
	now := map[int][]*source.Decl{}
	for _, d := range c.after.Syntax().Outline {
		now[d.At] = append(now[d.At], d)
	}
	trustedEnd := c.trustedEnd()
	onlyInserts := !slices.ContainsFunc(c.edits, func(e text.Edit) bool { return e.End > e.Start })
	for _, old := range c.before.Syntax().Outline {
		candidates := now[c.moveStart(old.At)]
		if onlyInserts && c.isTarget(old) && slices.ContainsFunc(candidates, func(d *source.Decl) bool { return c.gainsCode(old, d) }) {
			return c.wouldChange(old)
		}
		// Whether an import is passed on depends on other statements.
		if old.End > trustedEnd || c.isTarget(old) || c.isReplaced(old.At) || old.Is(source.ReExport) {
			continue
		}
		if !slices.ContainsFunc(candidates, func(d *source.Decl) bool { return c.isSame(old, d) }) {
			return c.wouldChange(old)
		}
	}
	return nil
}

// gainsCode reports whether a declaration now goes on past its old end.
func (c comparison) gainsCode(old, now *source.Decl) bool {
	gained := source.Span{Start: c.moveEnd(old.End), End: now.End}
	return gained.End > gained.Start && len(c.after.Syntax().NamesIn(gained)) > 0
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

// codeStaysCode checks that no quote or comment mark has turned old code into text,
// or the reverse, and that no two statements have become one.
func (c comparison) codeStaysCode() error {
	before, after := c.before.Syntax(), c.after.Syntax()
	changed := func(offset int) error {
		return fmt.Errorf("the edit would change how %s:%d is read; edit it as text", c.before.Path, c.before.OffsetLine(offset))
	}
	trusted := source.Span{End: c.trustedEnd()}
	for _, at := range before.LooseStatements {
		if trusted.Contains(at) && !c.isReplaced(at) && !slices.Contains(after.LooseStatements, c.moveStart(at)) {
			return changed(at)
		}
	}
	for _, name := range before.NamesIn(trusted) {
		if at := int(name.Offset); !c.isReplaced(at) && !after.IsCode(c.moveStart(at)) {
			return changed(at)
		}
	}
	for _, old := range before.TextsIn(trusted) {
		if old.End > old.Start && !c.isReplaced(old.Start) && after.IsCode(c.moveStart(old.Start)) {
			return changed(old.Start)
		}
	}
	return nil
}
