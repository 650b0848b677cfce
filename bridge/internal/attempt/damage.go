package attempt

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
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
	if _, canOverrule := s.Language.(lang.ErrorClassifier); !canOverrule {
		return true
	}
	return once(&a.mu, a.broken, s, func() bool {
		// A macro is the likelier cause. If it hides a symbol, the missing outline leaves a gap.
		if s.Traits().Macros && a.Unavailable(s.LanguageName()) != nil {
			return false
		}
		found, ok := a.diagnostics(s, false)
		return !ok || len(syntaxErrors(s, found)) > 0
	})
}

func syntaxErrors(s *workspace.Source, found []lspclient.Diagnostic) []lspclient.Diagnostic {
	return Keep(found, func(d lspclient.Diagnostic) bool {
		return d.Severity == "error" && s.Language.(lang.ErrorClassifier).IsSyntaxError(d.Code)
	})
}

// MayBeCode is [Site.IsCode], and is also true where a syntax error may have made
// code look like a string.
func (a *Attempt) MayBeCode(at Site) bool {
	return at.IsCode() || at.Syntax().MayMisread(at.Bytes(), at.Offset) && a.IsBroken(at.Source)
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

// DraftErrors returns the syntax errors that the server finds in a draft of a file.
// It returns false if no server can tell. That is no gap, since the caller then
// keeps to the parser's verdict.
func (a *Attempt) DraftErrors(s *workspace.Source, draft []byte) ([]lspclient.Diagnostic, bool) {
	if _, canTell := s.Language.(lang.ErrorClassifier); !canTell {
		return nil, false
	}
	found, ok := a.checkDraft(s, path.Base(s.Path), draft)
	return syntaxErrors(s, found), ok
}

// DraftProblems returns the offsets of the errors in a draft that is checked under some name,
// and apart from its project. It is empty if no server can tell.
func (a *Attempt) DraftProblems(s *workspace.Source, name string, draft []byte) []int {
	found, _ := a.checkDraft(s, name, draft)
	var offsets []int
	for _, d := range found {
		if d.Severity == "error" || d.Severity == "warning" {
			offsets = append(offsets, d.Offset)
		}
	}
	return offsets
}

func (a *Attempt) checkDraft(s *workspace.Source, name string, draft []byte) ([]lspclient.Diagnostic, bool) {
	lease, err := a.server(s)
	if err != nil {
		return nil, false
	}
	if lease.Profile().ChecksInPlace {
		return a.checkInPlace(lease, s, draft)
	}
	// The document is never on disk, and lies outside the workspace so that no other answer sees it.
	name = fmt.Sprintf("lspbridge-draft-%d-%s", drafts.Add(1), name)
	doc := lspclient.Document{Path: filepath.Join(os.TempDir(), name), Content: text.New(draft)}
	found, err := lease.Diagnostics(a.ctx, doc)
	closeErr := lease.CloseDocument(doc.Path)
	return found, err == nil && closeErr == nil
}

// checkInPlace shows the server a draft as the file itself.
func (a *Attempt) checkInPlace(lease *servers.Lease, s *workspace.Source, draft []byte) (found []lspclient.Diagnostic, ok bool) {
	doc := lspclient.Document{Path: s.Abs(), Content: text.New(draft)}
	var checkErr error
	err := lease.Rewind(a.ctx, []servers.Earlier{{Path: doc.Path, Content: doc.Content, Now: s}}, func() {
		found, checkErr = lease.Diagnostics(a.ctx, doc)
	})
	return found, err == nil && checkErr == nil
}
