package lspclient

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Location is a range in a file, in the server's units.
type Location struct {
	Path  string
	Range text.Range
}

// TextEdit is one replacement that a server proposes.
type TextEdit struct {
	Location
	NewText string
}

// Definition returns where the name at offset is defined.
func (c *Client) Definition(ctx context.Context, doc Document, offset int) ([]Location, error) {
	if c.launch.Profile.GuessesDefinitions {
		return c.exactDefinition(ctx, doc, offset)
	}
	return c.locations(ctx, protocol.MethodTextDocumentDefinition, c.position(doc, offset))
}

// Declaration returns where the name at offset is declared, as in a C header.
func (c *Client) Declaration(ctx context.Context, doc Document, offset int) ([]Location, error) {
	return c.locations(ctx, protocol.MethodTextDocumentDeclaration, c.position(doc, offset))
}

// TypeDefinition returns where the type of the name at offset is defined.
func (c *Client) TypeDefinition(ctx context.Context, doc Document, offset int) ([]Location, error) {
	return c.locations(ctx, protocol.MethodTextDocumentTypeDefinition, c.position(doc, offset))
}

// Implementations returns what implements, or is implemented by, the name at offset.
func (c *Client) Implementations(ctx context.Context, doc Document, offset int) ([]Location, error) {
	return c.locations(ctx, protocol.MethodTextDocumentImplementation, c.position(doc, offset))
}

// References returns the uses and declarations of the name at offset. If the
// profile has NeedsOpenFiles, first open every file that could hold one.
func (c *Client) References(ctx context.Context, doc Document, offset int) ([]Location, error) {
	return c.locations(ctx, protocol.MethodTextDocumentReferences, &protocol.ReferenceParams{
		TextDocumentPositionParams: *c.position(doc, offset),
		Context:                    protocol.ReferenceContext{IncludeDeclaration: true},
	})
}

// Rename returns the server's edits for renaming the name at offset. It writes nothing.
func (c *Client) Rename(ctx context.Context, doc Document, offset int, newName string) ([]TextEdit, error) {
	var result protocol.WorkspaceEdit
	params := &protocol.RenameParams{TextDocumentPositionParams: *c.position(doc, offset), NewName: newName}
	if err := c.request(ctx, protocol.MethodTextDocumentRename, params, &result); err != nil {
		return nil, err
	}
	var edits []TextEdit
	add := func(file uri.URI, e *protocol.TextEdit) {
		edits = append(edits, TextEdit{Location{c.launch.ProjectPath(nativePaths.path(file)), toRange(e.Range)}, e.NewText})
	}
	for file, changes := range result.Changes {
		for i := range changes {
			add(file, &changes[i])
		}
	}
	for _, change := range result.DocumentChanges {
		document, ok := change.(*protocol.TextDocumentEdit)
		if !ok {
			return nil, fmt.Errorf("%s: a rename that moves files is %w", c.launch.Profile.Name, ErrUnsupported)
		}
		for _, element := range document.Edits {
			switch e := element.(type) {
			case *protocol.TextEdit:
				add(document.TextDocument.URI, e)
			case *protocol.AnnotatedTextEdit:
				add(document.TextDocument.URI, &e.TextEdit)
			}
		}
	}
	return edits, nil
}

// Raw sends any request and returns the reply as it came.
func (c *Client) Raw(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	var result jsonrpc2.RawMessage
	var sent any
	if len(params) > 0 {
		sent = jsonrpc2.RawMessage(translated(params, c.launch.Original, c.launch.Folder))
	}
	if err := c.request(ctx, method, sent, &result); err != nil {
		return nil, err
	}
	if len(result) == 0 {
		return json.RawMessage("null"), nil
	}
	return translated(result, c.launch.Folder, c.launch.Original), nil
}

// URI returns the protocol's name for an absolute path.
func URI(path string) string { return uri.File(path).String() }

func (c *Client) position(doc Document, offset int) *protocol.TextDocumentPositionParams {
	if c.launch.Profile.AsksInsideNames {
		_, size := utf8.DecodeRune(doc.Content.Bytes()[offset:])
		offset += size
	}
	p := doc.Content.OffsetPosition(offset, c.dialect)
	return &protocol.TextDocumentPositionParams{
		TextDocument: c.identifier(doc.Path),
		Position:     protocol.Position{Line: uint32(p.Line), Character: uint32(p.Character)},
	}
}

// locations flattens the result union.
func (c *Client) locations(ctx context.Context, method string, params any) ([]Location, error) {
	var result protocol.DefinitionResult
	if err := c.request(ctx, method, params, &result); err != nil {
		return nil, err
	}
	var all []protocol.Location
	switch r := result.(type) {
	case *protocol.Location:
		all = append(all, *r)
	case protocol.LocationSlice:
		all = r
	case protocol.DefinitionLinkSlice:
		for _, link := range r {
			all = append(all, protocol.Location{URI: link.TargetURI, Range: link.TargetSelectionRange})
		}
	}
	return c.toLocations(ctx, all)
}

// toLocations drops the repeats that typescript-language-server sends, and anything that is not a file.
func (c *Client) toLocations(ctx context.Context, all []protocol.Location) ([]Location, error) {
	seen := map[Location]bool{}
	found := make([]Location, 0, len(all))
	for _, l := range all {
		path, err := c.pathOf(ctx, l.URI)
		if err != nil {
			return nil, err
		}
		if location := (Location{path, toRange(l.Range)}); path != "" && !seen[location] {
			seen[location] = true
			found = append(found, location)
		}
	}
	return slices.Clip(found), nil
}

func toRange(r protocol.Range) text.Range {
	return text.Range{
		Start: text.Position{Line: int(r.Start.Line), Character: int(r.Start.Character)},
		End:   text.Position{Line: int(r.End.Line), Character: int(r.End.Character)},
	}
}
