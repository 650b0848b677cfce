package attempt

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// A grammar can lag behind its language, so an error in a syntax tree is not
// always the user's. This file lets the server decide.

// IsBroken reports whether a file has a syntax error.
func (a *Attempt) IsBroken(s *workspace.Source) bool {
	if len(s.Syntax().Errors) == 0 {
		return false
	}
	if s.Traits().ExactParser {
		return true
	}
	return once(&a.mu, a.broken, s, func() bool {
		found, ok := a.Diagnostics(s)
		return !ok || hasSyntaxError(s, found)
	})
}

func hasSyntaxError(s *workspace.Source, found []lspclient.Diagnostic) bool {
	return slices.ContainsFunc(found, func(d lspclient.Diagnostic) bool {
		return d.Severity == "error" && s.Language.IsSyntaxError(d.Code)
	})
}

// MayBeCode is [Site.IsCode], and is also true where a syntax error may have made
// code look like a string.
func (a *Attempt) MayBeCode(at Site) bool {
	return at.IsCode() || at.Syntax().Obscures(at.Bytes(), at.Offset) && a.IsBroken(at.Source)
}

// GapIfBroken records that a syntax error kept a file from being searched, and
// reports whether it did. A file that no build includes is often broken on purpose.
func (a *Attempt) GapIfBroken(s *workspace.Source) bool {
	if a.View(s).Loose || !a.IsBroken(s) {
		return false
	}
	first := SiteAt(s, s.Syntax().Errors[0].Start)
	a.Gap("a syntax error hides part of a file; repair it and ask again", first.String())
	return true
}

var drafts atomic.Int64

// ServerAccepts reports whether the server finds no syntax error in a draft of a file.
func (a *Attempt) ServerAccepts(s *workspace.Source, draft []byte) bool {
	if s.Traits().ExactParser {
		return false
	}
	// A server may be set up to stay silent, so it must also reject a broken draft.
	return !a.serverRejects(s, draft, true) && a.serverRejects(s, []byte(")]}\n"), false)
}

// serverRejects returns ifUnsure when the server cannot be asked. That is no gap,
// since the caller then keeps to the parser's verdict.
func (a *Attempt) serverRejects(s *workspace.Source, draft []byte, ifUnsure bool) bool {
	lease, err := a.server(s)
	if err != nil {
		return ifUnsure
	}
	// The document is never on disk, and lies outside the workspace so that no other answer sees it.
	name := fmt.Sprintf("lspbridge-draft-%d-%s", drafts.Add(1), path.Base(s.Path))
	doc := lspclient.Document{Path: filepath.Join(os.TempDir(), name), Content: text.New(draft)}
	found, err := lease.Diagnostics(a.ctx, doc)
	if closeErr := lease.CloseDocument(doc.Path); err != nil || closeErr != nil {
		return ifUnsure
	}
	return hasSyntaxError(s, found)
}
