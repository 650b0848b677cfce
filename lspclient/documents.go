package lspclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/lspbridge/lspbridge/lspclient/profile"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Document is one version of a file.
type Document struct {
	// Path is absolute.
	Path    string
	Content *text.Content
}

// ChangeKind is what happened to a file.
type ChangeKind int

// The kinds of change. Servers miss a new file that is reported as modified.
const (
	Created ChangeKind = iota + 1
	Modified
	Deleted
)

// Change is a write that has finished on disk.
type Change struct {
	Path string
	Kind ChangeKind
	// SameTime reports a modification that kept the file's modification time.
	SameTime bool
}

type documents struct {
	mu    sync.Mutex
	open  map[string]*openDocument
	clock int32 // orders uses, and numbers versions
	// parsed has the versions for which diagnostics came, if closing must wait for that.
	parsed sync.Map
}

type openDocument struct {
	content       *text.Content
	version, used int32
	// pinned documents stay open, because the server's copy from disk is stale.
	pinned bool
}

// Open makes doc the server's version of its file, until the file is reported
// as changed or the document is closed by [Client.Trim].
func (c *Client) Open(doc Document) error {
	c.documents.mu.Lock()
	defer c.documents.mu.Unlock()
	return c.openLocked(doc)
}

func (c *Client) openLocked(doc Document) error {
	if _, isClass := c.classes.uris.Load(doc.Path); isClass {
		return nil
	}
	d := &c.documents
	d.clock++
	if known := d.open[doc.Path]; known != nil {
		known.used = d.clock
		if known.content == doc.Content || bytes.Equal(known.content.Bytes(), doc.Content.Bytes()) {
			known.content = doc.Content
			return nil
		}
		known.content, known.version = doc.Content, d.clock
		return c.replaceText(doc.Path, d.clock, doc.Content.Wire(c.dialect))
	}
	if d.open == nil {
		d.open = map[string]*openDocument{}
	}
	d.open[doc.Path] = &openDocument{content: doc.Content, version: d.clock, used: d.clock}
	return c.notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{
			URI:        c.uriOf(doc.Path),
			LanguageID: protocol.LanguageKind(c.languageID(doc.Path)),
			Version:    d.clock,
			Text:       doc.Content.Wire(c.dialect),
		},
	})
}

// openOverlays keeps them open for the life of the server, and out of [Client.Trim]'s reach.
func (c *Client) openOverlays() error {
	var errs []error
	for _, o := range c.launch.Overlays {
		item := protocol.TextDocumentItem{URI: uri.File(o.Path), LanguageID: "json", Version: 1, Text: o.Blank}
		errs = append(errs, c.notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{TextDocument: item}))
	}
	for _, o := range c.launch.Overlays {
		errs = append(errs, c.replaceText(o.Path, 2, o.Text))
	}
	return cmp.Or(errs...)
}

func (c *Client) replaceText(path string, version int32, text string) error {
	return c.notify(protocol.MethodTextDocumentDidChange, object{
		"textDocument":   object{"uri": c.uriOf(path), "version": version},
		"contentChanges": []object{{"text": text}},
	})
}

func (c *Client) languageID(path string) string {
	if filepath.Ext(path) == "" { // a script
		return cmp.Or(c.launch.Profile.LanguageID(".js"), c.launch.Profile.Language)
	}
	return c.launch.Profile.LanguageID(filepath.ToSlash(path))
}

// CloseDocument makes the server go by the disk again for a file.
func (c *Client) CloseDocument(path string) error {
	c.documents.mu.Lock()
	defer c.documents.mu.Unlock()
	return c.closeLocked(path)
}

func (c *Client) closeLocked(path string) error {
	if c.documents.open[path] == nil {
		return nil
	}
	if c.launch.Profile.ReparsesOnlyOpened {
		c.awaitParse(path)
	}
	delete(c.documents.open, path)
	return c.notify(protocol.MethodTextDocumentDidClose, &protocol.DidCloseTextDocumentParams{TextDocument: c.identifier(path)})
}

// awaitParse keeps clangd 14 from hanging for good, as it may when a file is closed
// before its first parse. A push about the file's version shows that the parse is over.
func (c *Client) awaitParse(path string) {
	if _, isParsed := c.documents.parsed.LoadAndDelete(c.documents.open[path].version); !isParsed {
		// Only the wait matters. The watchdog ends it if the server hangs.
		_ = c.requestParse(c.life, path)
	}
}

// requestParse asks for an outline, which clangd gives only once it has parsed the file.
func (c *Client) requestParse(ctx context.Context, path string) error {
	return c.request(ctx, protocol.MethodTextDocumentDocumentSymbol, object{"textDocument": c.identifier(path)}, nil)
}

// notePush records that a version of a document has been parsed.
func (c *Client) notePush(params *protocol.PublishDiagnosticsParams) {
	if version, ok := params.Version.Get(); ok && c.launch.Profile.ReparsesOnlyOpened {
		c.documents.parsed.Store(version, nil)
	}
}

// Trim closes the least recently used documents beyond limit. Closing one while
// a request is pending can shrink that request's answer.
func (c *Client) Trim(limit int) {
	d := &c.documents
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.open) <= limit {
		return
	}
	paths := slices.SortedFunc(maps.Keys(d.open), func(a, b string) int { return cmp.Compare(d.open[a].used, d.open[b].used) })
	for _, path := range paths {
		if len(d.open) > limit && !d.open[path].pinned {
			_ = c.closeLocked(path) // a server that is down has nothing open
		}
	}
}

// OpenCount returns the number of open documents.
func (c *Client) OpenCount() int {
	c.documents.mu.Lock()
	defer c.documents.mu.Unlock()
	return len(c.documents.open)
}

// FilesChanged brings the server up to date with the disk. Every request made
// after it returns sees the changes.
func (c *Client) FilesChanged(ctx context.Context, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := c.announce(changes); err != nil {
		return err
	}
	if c.launch.Profile.OnCreate != profile.NudgeByDefinition {
		return nil
	}
	nudged := map[string]bool{}
	for _, change := range changes {
		if dir := filepath.Dir(change.Path); change.Kind == Created && c.languageID(change.Path) != "" && !nudged[dir] {
			nudged[dir] = true
			// Only the loading matters: most files have no definition at their start.
			params := protocol.TextDocumentPositionParams{TextDocument: c.identifier(change.Path)}
			if err := c.request(ctx, protocol.MethodTextDocumentDefinition, &params, nil); errors.Is(err, ErrDown) || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
		}
	}
	return nil
}

func (c *Client) announce(changes []Change) error {
	d, p := &c.documents, c.launch.Profile
	d.mu.Lock()
	defer d.mu.Unlock()
	var events []protocol.FileEvent
	for _, change := range changes {
		if err := c.launch.Mirror(change.Path); err != nil {
			return err
		}
		if p.OnChange != profile.NudgeByReading || c.languageID(change.Path) == "" {
			events = append(events, protocol.FileEvent{URI: c.uriOf(change.Path), Type: protocol.FileChangeType(change.Kind)})
		}
	}
	errs := []error{c.notify(protocol.MethodWorkspaceDidChangeWatchedFiles, &protocol.DidChangeWatchedFilesParams{Changes: events})}
	errs = append(errs, c.closeOutdatedLocked())
	for _, change := range changes {
		if p.OnChange != profile.NoNudge && c.languageID(change.Path) != "" {
			errs = append(errs, c.showLocked(change.Path))
			continue
		}
		// An open document hides the disk, and gopls 0.23 and ty take an
		// unchanged modification time to mean unchanged content.
		nudge := change.SameTime || change.Kind == Created && p.OnCreate == profile.NudgeByOpening
		if d.open[change.Path] == nil && (!nudge || c.languageID(change.Path) == "") {
			continue
		}
		data, err := os.ReadFile(change.Path)
		if err != nil || change.Kind == Deleted {
			errs = append(errs, c.closeLocked(change.Path))
			continue
		}
		errs = append(errs, c.openLocked(Document{change.Path, text.New(data)}))
		d.open[change.Path].pinned = change.SameTime
	}
	return cmp.Or(errs...)
}

// CloseOutdated closes every document, if the server would not see in one that another has changed.
func (c *Client) CloseOutdated() error {
	c.documents.mu.Lock()
	defer c.documents.mu.Unlock()
	return c.closeOutdatedLocked()
}

func (c *Client) closeOutdatedLocked() error {
	if !c.launch.Profile.ReparsesOnlyOpened {
		return nil
	}
	var errs []error
	for path := range c.documents.open {
		errs = append(errs, c.closeLocked(path))
	}
	return cmp.Or(errs...)
}

// showLocked gives a changed file to a server that would read it only later. One that is gone is shown empty.
func (c *Client) showLocked(path string) error {
	data, readErr := os.ReadFile(path)
	isBrief := c.launch.Profile.OnChange == profile.NudgeByReading
	if isBrief {
		_ = c.closeLocked(path) // opening reports a server that is down
	}
	if err := c.openLocked(Document{path, text.New(data)}); err != nil {
		return err
	}
	if isBrief || readErr != nil {
		return c.closeLocked(path)
	}
	return nil
}
