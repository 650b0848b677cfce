package bridge

import (
	"context"

	"github.com/lspbridge/lspbridge/format"
)

// This file gives each edit a method, as methods.go does for the other questions.

// MentionPolicy says which comments and strings [Bridge.Rename] also rewrites.
type MentionPolicy string

const (
	// MentionsAuto rewrites those that plainly mean the symbol, such as its own
	// doc comment. It is the default.
	MentionsAuto MentionPolicy = "auto"
	// MentionsAll rewrites every mention, in any file.
	MentionsAll MentionPolicy = "all"
	// MentionsNone rewrites no mention.
	MentionsNone MentionPolicy = "none"
)

// RenameParams are the parameters of [Bridge.Rename].
type RenameParams struct {
	// Symbol and Path are as in [ReferencesParams].
	Symbol   string
	Path     string
	NewName  string
	Mentions MentionPolicy
	// Also names places of the review list to change too, as "path:line" or
	// "path:line:column", or holds [AlsoReview]. There may be [MaxAlso] of them.
	Also []string
	// Force renames despite an incomplete search.
	Force bool
	// DryRun returns a diff, and writes nothing.
	DryRun bool
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p RenameParams) Request() Request {
	return p.addTo(Request{
		Op:       format.Rename,
		Symbol:   p.Symbol,
		Path:     p.Path,
		NewName:  p.NewName,
		Mentions: string(p.Mentions),
		Also:     p.Also,
		Force:    p.Force,
		DryRun:   p.DryRun,
	})
}

// Rename renames a symbol everywhere, all or nothing. Declining is no error:
// the reason is then in the answer's Edit.Declined.
func (b *Bridge) Rename(ctx context.Context, p RenameParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// EditAction says what [Bridge.EditSymbol] does with a declaration.
type EditAction string

const (
	// ActionReplace puts the text in place of the declaration. It is the default.
	ActionReplace EditAction = "replace"
	// ActionInsertBefore puts the text above the declaration.
	ActionInsertBefore EditAction = "insert_before"
	// ActionInsertAfter puts the text below the declaration.
	ActionInsertAfter EditAction = "insert_after"
	// ActionDelete removes the declaration, unless it may still be in use.
	ActionDelete EditAction = "delete"
)

// EditSymbolParams are the parameters of [Bridge.EditSymbol].
type EditSymbolParams struct {
	// Symbol and Path are as in [ReferencesParams].
	Symbol string
	Path   string
	Action EditAction
	// Text is the new source, at most [MaxEditText] bytes. Deleting takes none.
	Text string
	// Force deletes despite a review list or an incomplete search.
	Force bool
	// DryRun returns a diff, and writes nothing.
	DryRun bool
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p EditSymbolParams) Request() Request {
	return p.addTo(Request{
		Op:     format.EditSymbol,
		Symbol: p.Symbol,
		Path:   p.Path,
		Action: string(p.Action),
		Text:   p.Text,
		Force:  p.Force,
		DryRun: p.DryRun,
	})
}

// EditSymbol replaces or deletes a declaration, or inserts text beside it.
// Declining is no error: the reason is then in the answer's Edit.Declined.
func (b *Bridge) EditSymbol(ctx context.Context, p EditSymbolParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// MoveParams are the parameters of [Bridge.Move].
type MoveParams struct {
	// Source is a file, a folder, or top-level symbols of one file with commas between them.
	Source string
	// Destination is the new path, or the file that gets the symbols. A folder takes a file
	// or another folder in, as with mv.
	Destination string
	// Path is a file or folder that says which symbol is meant.
	Path string
	// Force moves despite an incomplete search, and despite what only may go wrong.
	Force bool
	// DryRun returns a diff, and writes nothing.
	DryRun bool
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p MoveParams) Request() Request {
	return p.addTo(Request{
		Op:          format.Move,
		Source:      p.Source,
		Destination: p.Destination,
		Path:        p.Path,
		Force:       p.Force,
		DryRun:      p.DryRun,
	})
}

// Move moves code and updates the imports on every side, all or nothing. Declining is
// no error: the reason is then in the answer's Edit.Declined.
func (b *Bridge) Move(ctx context.Context, p MoveParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// UndoParams are the parameters of [Bridge.Undo].
type UndoParams struct {
	// Path chooses another workspace than the default. It is that workspace's
	// folder, or a file or folder in which its last edit changed something.
	Path string
	// DryRun returns a diff, and writes nothing.
	DryRun bool
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p UndoParams) Request() Request {
	return p.addTo(Request{Op: format.Undo, Path: p.Path, DryRun: p.DryRun})
}

// Undo restores the files of the workspace's last edit, all or nothing. Repeated,
// it goes further back. It declines if one of the files has changed since.
func (b *Bridge) Undo(ctx context.Context, p UndoParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}
