package edit

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/lspclient"
)

// This file finds the syntax errors that an edit would add. A parser can be wrong
// both ways, so the server has the last word where it can tell.

// serverCheck returns a server's syntax errors in a draft, or false if it cannot tell.
type serverCheck func(draft []byte) ([]lspclient.Diagnostic, bool)

// serverAccepts reports whether the server overrules the parser's objection.
func (c comparison) serverAccepts(check serverCheck) bool {
	if canTell, objection := c.serverObjection(check); objection != nil || !canTell {
		return false
	}
	// A server may be set up to stay silent, so it must also reject nonsense.
	found, _ := check([]byte(")]}\n"))
	return len(found) > 0
}

// serverObjection returns a syntax error that the server finds only after the edit,
// or after a repair any at all.
func (c comparison) serverObjection(check serverCheck) (canTell bool, objection error) {
	after, canTell := check(c.after.Bytes())
	var before []lspclient.Diagnostic
	if canTell && len(after) > 0 && !c.Repairs {
		before, canTell = check(c.before.Bytes())
	}
	if !canTell {
		return false, nil
	}
	for _, d := range after {
		isOld := slices.ContainsFunc(before, func(old lspclient.Diagnostic) bool {
			return old.Message == d.Message && !c.isReplaced(old.Offset) && c.moveStart(old.Offset) == d.Offset
		})
		if !isOld {
			return true, fmt.Errorf("the edit would leave a syntax error at %s:%d: %s", c.before.Path, c.after.OffsetLine(d.Offset), d.Message)
		}
	}
	return true, nil
}

// parserObjection returns the first syntax error that the edit adds, or nil.
func (c comparison) parserObjection() error {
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
